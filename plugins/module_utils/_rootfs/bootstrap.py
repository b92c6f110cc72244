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
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .toolbox_archive import read_member

if TYPE_CHECKING:
    from collections.abc import Callable

    from ansible.module_utils.basic import AnsibleModule

PREDECESSORS = {"bookworm": "bullseye", "trixie": "bookworm", "forky": "trixie"}
LEFT_OUT = ("/usr/share/doc/*", "/usr/share/info/*", "/usr/share/locale/*", "/usr/share/man/*")
WITHOUT_DOCUMENTATION = (
    *(f"--dpkgopt=path-exclude={pattern}" for pattern in LEFT_OUT),
    # The licences travel with the programs.
    "--dpkgopt=path-include=/usr/share/doc/*/copyright",
)
# The options of a module that Bootstrap and Cache read.
ARGUMENTS = {
    "architecture": {"type": "str", "required": True},
    "cache_dir": {"type": "path", "required": True},
    "suite": {"type": "str", "required": True},
    "mirror": {"type": "str", "required": True},
    "keyring": {"type": "path", "default": "/usr/share/keyrings/debian-archive-keyring.gpg"},
}


class BuildError(Exception):
    """Why something cannot be built."""


class Bootstrap:
    """Runs mmdebstrap, and the other programs of a build, with their temporary files in scratch."""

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
            # mmdebstrap got as far as apt, so it found the directory empty, and wants it so again.
            if target.is_dir():
                shutil.rmtree(target)
            self._mmdebstrap(suite, target, *options)

    def extract(self, package: str, *paths: str) -> bytes:
        """One file of a package, which has one of these paths."""
        archive = self.scratch / f"{package}.tar"
        self.mmdebstrap(archive, "--variant=extract", f"--include={package}")
        return file_of(archive, package, *paths)

    def run(self, *command: str) -> str:
        # One fixed time for every file, so that the same packages give the same archive.
        environment = {"SOURCE_DATE_EPOCH": "1735689600", "TMPDIR": str(self.scratch)}
        code, output, errors = self.module.run_command(
            list(command), environ_update=environment, expand_user_and_vars=False, umask=0o022
        )
        if code != 0:
            ending = "\n".join((output + errors).splitlines()[-20:])
            raise BuildError(f"`{' '.join(command[:3])}` failed.\n{ending}")
        return str(output)

    def _take_keys_from(self, predecessor: str) -> None:
        """An old controller lacks the suite's keys. The release before it is signed by older ones, and has them."""
        package = "debian-archive-keyring"
        archive = self.scratch / f"{package}.tar"
        self._mmdebstrap(predecessor, archive, "--variant=extract", f"--include={package}")
        keys = file_of(archive, package, *(f"usr/share/keyrings/{package}.{ending}" for ending in ("gpg", "pgp")))
        self.keyring = self.scratch / "keyring.gpg"
        self.keyring.write_bytes(keys)
        self.keyring.chmod(0o644)

    def _mmdebstrap(self, suite: str, target: Path, *options: str) -> None:
        self.run(
            # As root it makes every mount of its namespace private, which would break the user's own containers.
            *("unshare", "--mount", self.module.get_bin_path("mmdebstrap", required=True)),
            f"--architectures={self.params['architecture']}",
            f"--keyring={self.keyring}",
            "--components=main,non-free",
            *options,
            suite,
            str(target),
            self.params["mirror"],
        )


def file_of(archive: Path, package: str, *paths: str) -> bytes:
    content = read_member(archive, *paths)
    if content is None:
        raise BuildError(f"the package {package} has no /{paths[0]}.")
    return content


class Cache:
    """What one recipe gave: files in cache_dir, and an entry, a text from which their names follow."""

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
        """The entry, if all its files are there."""
        entry = self.index.read_text() if self.index.is_file() else ""
        return entry if entry and all(path.is_file() for path in self.files_of(entry)) else None

    def provide(self, build: Callable[[Bootstrap], str]) -> tuple[bool, str | None]:
        """Whether the cache lacked the entry, and the entry, which check mode does not build.

        build runs alone in the cache's directory. It puts the files in their places, and returns the entry.
        """
        entry = self.find()
        if entry or self.module.check_mode:
            return entry is None, entry
        lock = os.open(self.directory, os.O_RDONLY)
        try:
            # Hosts of one architecture ask at the same time. The first builds; the others wait and find it.
            fcntl.flock(lock, fcntl.LOCK_EX)
            entry = self.find()
            return entry is None, entry or self._fill(build)
        finally:
            os.close(lock)

    def _fill(self, build: Callable[[Bootstrap], str]) -> str:
        with tempfile.TemporaryDirectory(prefix="layercost-build-", dir="/var/tmp") as scratch:
            # apt downloads as an unprivileged user.
            Path(scratch).chmod(0o755)
            entry = build(Bootstrap(self.module, Path(scratch)))
        self.index.write_text(entry)
        owner = self.directory.stat()
        for path in (*self.files_of(entry), self.index):
            os.chown(path, owner.st_uid, owner.st_gid)
        return entry
