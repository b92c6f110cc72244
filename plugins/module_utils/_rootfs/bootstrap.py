# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Root filesystems from Debian's packages, and the controller's cache of what is built from them."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._common.host import find_program, search_path
from .toolbox_archive import read_member

if TYPE_CHECKING:
    from collections.abc import Callable

    from ansible.module_utils.basic import AnsibleModule

# The Debian release before each release.
PREDECESSORS = {"bookworm": "bullseye", "trixie": "bookworm", "forky": "trixie"}
DOCUMENTATION_PATHS = ("/usr/share/doc/*", "/usr/share/info/*", "/usr/share/locale/*", "/usr/share/man/*")
WITHOUT_DOCUMENTATION = (
    *(f"--dpkgopt=path-exclude={pattern}" for pattern in DOCUMENTATION_PATHS),
    # The licences must be distributed with the programs.
    "--dpkgopt=path-include=/usr/share/doc/*/copyright",
)
# The module options that Bootstrap and BuildCache read. The doc fragment `bootstrap` describes them.
ARGUMENTS = {
    "architecture": {"type": "str", "required": True},
    "cache_dir": {"type": "path", "required": True},
    "suite": {"type": "str", "required": True},
    "mirror": {"type": "str", "required": True},
    "keyring": {"type": "path", "default": "/usr/share/keyrings/debian-archive-keyring.gpg"},
}
# Takes the place of a chroot that is not GNU's. That of uutils 0.0.30, which Debian 13 has, cannot enter any directory.
CHROOT = """\
#!/bin/sh
root=$1
shift
exec unshare --root="$root" "$@"
"""


class BuildError(Exception):
    """A build failed. The message continues a sentence such as "Cannot build the toolbox core: "."""


class Bootstrap:
    """Runs mmdebstrap and the other programs of a build, with their temporary files in the directory `scratch`."""

    def __init__(self, module: AnsibleModule, scratch: Path) -> None:
        self.module = module
        self.params: dict[str, Any] = module.params
        self.scratch = scratch
        self.keyring = Path(self.params["keyring"])

    def mmdebstrap(self, target: Path, *options: str) -> None:
        """Make a root filesystem: a tar if target's name ends in .tar, or else a new directory."""
        suite = self.params["suite"]
        try:
            self._mmdebstrap(suite, target, *options)
        except BuildError as error:
            if "NO_PUBKEY" not in str(error) or suite not in PREDECESSORS:
                raise
            self._take_keys_from(PREDECESSORS[suite])
            # mmdebstrap needs an empty directory. It got as far as apt, so all that is in there is its own.
            if target.is_dir():
                shutil.rmtree(target)
            self._mmdebstrap(suite, target, *options)

    def extract(self, package: str, *paths: str) -> bytes:
        """Download a Debian package, and return the content of its file that has one of these paths."""
        archive = self.scratch / f"{package}.tar"
        self.mmdebstrap(archive, "--variant=extract", f"--include={package}")
        return read_package_file(archive, package, *paths)

    def run(self, *command: str) -> str:
        """Run a program of the build, and return its output. Raises BuildError if it fails."""
        # One fixed time for every file, so that the same packages give the same archive.
        environment = {"SOURCE_DATE_EPOCH": "1735689600", "TMPDIR": str(self.scratch), "PATH": self._search_path}
        code, output, errors = self.module.run_command(
            list(command), environ_update=environment, expand_user_and_vars=False, umask=0o022
        )
        if code != 0:
            ending = "\n".join((output + errors).splitlines()[-20:])
            raise BuildError(f"`{' '.join(command[:3])}` failed.\n{ending}")
        return str(output)

    @cached_property
    def _search_path(self) -> str:
        """The PATH for the programs of a build, on which `chroot` works."""
        __, version, __ = self.module.run_command([find_program("chroot"), "--version"])
        if "GNU" in version:
            return search_path()
        directory = self.scratch / "bin"
        directory.mkdir()
        (directory / "chroot").write_text(CHROOT)
        (directory / "chroot").chmod(0o755)
        return f"{directory}:{search_path()}"

    def _take_keys_from(self, predecessor: str) -> None:
        """Switch to the archive keyring that the previous Debian release ships.

        An old controller lacks the keys that sign the wanted release. The previous release is signed with older keys,
        and its keyring package has the newer ones.
        """
        package = "debian-archive-keyring"
        archive = self.scratch / f"{package}.tar"
        self._mmdebstrap(predecessor, archive, "--variant=extract", f"--include={package}")
        keys = read_package_file(
            archive, package, *(f"usr/share/keyrings/{package}.{ending}" for ending in ("gpg", "pgp"))
        )
        self.keyring = self.scratch / "keyring.gpg"
        self.keyring.write_bytes(keys)
        self.keyring.chmod(0o644)

    def _mmdebstrap(self, suite: str, target: Path, *options: str) -> None:
        self.run(
            # As root, mmdebstrap makes every mount of its namespace private, which would break the user's containers.
            *("unshare", "--mount", self.module.get_bin_path("mmdebstrap", required=True)),
            f"--architectures={self.params['architecture']}",
            f"--keyring={self.keyring}",
            "--components=main,non-free",
            *options,
            suite,
            str(target),
            self.params["mirror"],
        )


def read_package_file(archive: Path, package: str, *paths: str) -> bytes:
    """The content of the file with one of these paths in a package's tar. Raises BuildError if there is none."""
    content = read_member(archive, *paths)
    if content is None:
        raise BuildError(f"the package {package} has no /{paths[0]}.")
    return content


class BuildCache:
    """The controller's cache of what was built from one recipe.

    A recipe is any JSON value that holds all the inputs of a build. An index file, named after the recipe's hash, holds
    the entry: a text, such as a digest, from which `files_of` derives the paths of the built files.
    """

    def __init__(self, module: AnsibleModule, name: str, recipe: Any, files_of: Callable[[str], list[Path]]) -> None:
        self.module = module
        self.directory = Path(module.params["cache_dir"])
        if not self.directory.is_absolute() or not self.directory.name:
            raise BuildError(
                f"the cache must be an absolute path other than /, and not {module.params['cache_dir']!r}."
            )
        key = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
        self.index = self.directory / f"{name}-{key[:16]}.recipe"
        self.files_of = files_of

    def find(self) -> str | None:
        """The recipe's entry, or None if it was never built or one of its files is gone."""
        entry = self.index.read_text() if self.index.is_file() else ""
        return entry if entry and all(path.is_file() for path in self.files_of(entry)) else None

    def provide(self, build: Callable[[Bootstrap], str]) -> tuple[bool, str | None]:
        """Build the recipe unless it is cached. Returns whether it was missing, and its entry.

        Check mode builds nothing, so a missing entry stays None. `build` runs while the cache's directory is locked. It
        must put the files in their places, and return the entry.
        """
        entry = self.find()
        if entry or self.module.check_mode:
            return entry is None, entry
        lock = os.open(self.directory, os.O_RDONLY)
        try:
            # Hosts of one architecture ask at the same time. The first builds; the others wait and find it.
            fcntl.flock(lock, fcntl.LOCK_EX)
            entry = self.find()
            if entry:
                return False, entry
            return True, self._build_and_store(build)
        finally:
            os.close(lock)

    def _build_and_store(self, build: Callable[[Bootstrap], str]) -> str:
        """Run the build, write the index file, and give the new files to the owner of the cache's directory."""
        with tempfile.TemporaryDirectory(prefix="layercost-build-", dir="/var/tmp") as scratch:
            # apt downloads as an unprivileged user.
            Path(scratch).chmod(0o755)
            entry = build(Bootstrap(self.module, Path(scratch)))
        self.index.write_text(entry)
        owner = self.directory.stat()
        for path in (*self.files_of(entry), self.index):
            os.chown(path, owner.st_uid, owner.st_gid)
        return entry
