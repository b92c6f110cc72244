# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: toolbox_build
short_description: Build a toolbox, unless the cache has it
description:
  - Makes a root filesystem from Debian's packages with C(mmdebstrap), or from a container image.
  - Adds a static BusyBox at C(/.layercost/busybox), which is all that a trial runs outside the toolbox.
  - Building needs root. Check mode does not, and tells whether the cache has the toolbox.
author: The layercost.lab maintainers
version_added: 0.1.0
attributes:
  check_mode:
    description: Can run in check mode and predict whether it would change anything.
    support: full
options:
  family:
    description: The toolbox's family, such as V(core).
    type: str
    required: true
  architecture:
    description: Debian's name of the architecture, such as V(amd64).
    type: str
    required: true
  cache_dir:
    description: An existing directory. The files written there get its owner.
    type: path
    required: true
  suite:
    description: The Debian release.
    type: str
    required: true
  mirror:
    description: The URL of a Debian mirror.
    type: str
    required: true
  keyring:
    description:
      - The keys that O(mirror) is checked with.
      - If they are too old for O(suite), they check the release before it, whose keyring is then used.
    type: path
    default: /usr/share/keyrings/debian-archive-keyring.gpg
  packages:
    description: The packages that the toolbox holds.
    type: list
    elements: str
    default: []
  build_packages:
    description: Packages that are there only while O(programs) are compiled.
    type: list
    elements: str
    default: []
  programs:
    description: C programs to compile into C(/usr/local/bin), with the toolbox's own compiler.
    type: list
    elements: dict
    default: []
    suboptions:
      name:
        description: The program's name.
        type: str
        required: true
      source:
        description: Its source text.
        type: str
        required: true
      flags:
        description: Arguments for C(gcc).
        type: list
        elements: str
        default: []
  image:
    description: The id of a local container image to use in place of packages and programs.
    type: str
  docker_host:
    description: The daemon that has O(image).
    type: str
    default: unix:///var/run/docker.sock
"""

EXAMPLES = r"""
- name: Build a toolbox with fio
  layercost.lab.toolbox_build:
    family: disk
    architecture: amd64
    cache_dir: ~/.cache/layercost
    suite: trixie
    mirror: http://deb.debian.org/debian
    packages: [fio]
  become: true
"""

RETURN = r"""
archive:
  description: The toolbox's tar file.
  returned: unless check mode found that it would be built
  type: str
sha256:
  description: The archive's digest, whose first 16 digits name the toolbox.
  returned: unless check mode found that it would be built
  type: str
"""

import fcntl
import hashlib
import json
import os
import re
import shlex
import tempfile
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.toolbox_archive import package_versions, read_member, write_toolbox

# Raise this when the same recipe must give another toolbox, so that caches notice.
LAYOUT = 1
PREDECESSORS = {"bookworm": "bullseye", "trixie": "bookworm", "forky": "trixie"}
LEFT_OUT = ("/usr/share/doc/*", "/usr/share/info/*", "/usr/share/locale/*", "/usr/share/man/*")
RECIPE = ("family", "architecture", "suite", "packages", "build_packages", "programs", "image")


class BuildError(Exception):
    """Why the toolbox cannot be built."""


class Builder:
    def __init__(self, module: AnsibleModule, scratch: Path) -> None:
        self.module = module
        self.params: dict[str, Any] = module.params
        self.scratch = scratch
        self.keyring = Path(self.params["keyring"])

    def build(self, target: Path) -> str:
        busybox = self._busybox()
        root = self.scratch / "root.tar"
        manifest = {"family": self.params["family"], "architecture": self.params["architecture"]}
        if self.params["image"]:
            environment = self._export_image(root)
            manifest["image"] = self.params["image"]
        else:
            environment = ""
            self._bootstrap(root)
            manifest["debian"] = self.params["suite"]
            manifest["packages"] = package_versions(root, ["libc6", *self.params["packages"]])
        additions = {
            ".layercost/busybox": busybox,
            ".layercost/environment": environment.encode(),
            ".layercost/manifest.json": json.dumps(manifest, sort_keys=True).encode(),
            "etc/hosts": b"127.0.0.1 localhost\n::1 localhost\n",
        }
        return write_toolbox(root, target, additions)

    def _bootstrap(self, target: Path) -> None:
        packages, build_packages = self.params["packages"], self.params["build_packages"]
        hooks = []
        for program in self.params["programs"]:
            source = self.scratch / f"{program['name']}.c"
            source.write_text(program["source"] + "\n")
            output = f"/usr/local/bin/{program['name']}"
            compile_it = shlex.join(["gcc", "-o", output, "-x", "c", "-", *program["flags"]])
            hooks.append(f'chroot "$1" {compile_it} < {shlex.quote(str(source))}')
        if build_packages:
            hooks.append(f'chroot "$1" apt-get --yes --autoremove purge {shlex.join(build_packages)}')
        self._mmdebstrap(
            self.params["suite"],
            target,
            "--variant=apt",
            *(f"--include={package}" for package in packages + build_packages),
            *(f"--dpkgopt=path-exclude={pattern}" for pattern in LEFT_OUT),
            # The licences travel with the programs.
            "--dpkgopt=path-include=/usr/share/doc/*/copyright",
            *(f"--customize-hook={hook}" for hook in hooks),
        )

    def _busybox(self) -> bytes:
        suite, paths = self.params["suite"], ("usr/bin/busybox", "bin/busybox")
        try:
            return self._extract(suite, "busybox-static", *paths)
        except BuildError as error:
            if "NO_PUBKEY" not in str(error) or suite not in PREDECESSORS:
                raise
        # An old controller lacks the suite's keys. The release before it is signed by older ones, and has them.
        names = (f"usr/share/keyrings/debian-archive-keyring.{ending}" for ending in ("gpg", "pgp"))
        keys = self._extract(PREDECESSORS[suite], "debian-archive-keyring", *names)
        self.keyring = self.scratch / "keyring.gpg"
        self.keyring.write_bytes(keys)
        self.keyring.chmod(0o644)
        return self._extract(suite, "busybox-static", *paths)

    def _extract(self, suite: str, package: str, *paths: str) -> bytes:
        """One file of a package, which has one of these paths."""
        archive = self.scratch / f"{package}.tar"
        self._mmdebstrap(suite, archive, "--variant=extract", f"--include={package}")
        content = read_member(archive, *paths)
        if content is None:
            raise BuildError(f"the package {package} has no /{paths[0]}.")
        return content

    def _mmdebstrap(self, suite: str, target: Path, *options: str) -> None:
        self._run(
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

    def _export_image(self, target: Path) -> str:
        """Write the image's files, and return its environment as shell."""
        docker = (self.module.get_bin_path("docker", required=True), "--host", self.params["docker_host"])
        image = json.loads(self._run(*docker, "image", "inspect", self.params["image"]))[0]
        wanted = {"armhf": "arm", "ppc64el": "ppc64le"}.get(self.params["architecture"], self.params["architecture"])
        if image["Architecture"] != wanted:
            raise BuildError(f"the image is for {image['Architecture']}, and the target is {wanted}.")
        container = self._run(*docker, "create", "--label=layercost.lab=toolbox", image["Id"], "true").strip()
        try:
            self._run(*docker, "export", "--output", str(target), container)
        finally:
            self._run(*docker, "rm", "--volumes", container)
        settings = (image.get("Config") or {}).get("Env") or []
        return "".join(f"export {shlex.quote(text)}\n" for text in settings if re.match(r"[A-Za-z_]\w*=", text))

    def _run(self, *command: str) -> str:
        # One fixed time for every file, so that the same packages give the same archive.
        environment = {"SOURCE_DATE_EPOCH": "1735689600", "TMPDIR": str(self.scratch)}
        code, output, errors = self.module.run_command(
            list(command), environ_update=environment, expand_user_and_vars=False, umask=0o022
        )
        if code != 0:
            ending = "\n".join((output + errors).splitlines()[-20:])
            raise BuildError(f"`{' '.join(command[:3])}` failed.\n{ending}")
        return str(output)


def archive_path(cache: Path, family: str, sha256: str) -> Path:
    return cache / f"{family}-{sha256[:16]}.tar"


def exit_if_cached(module: AnsibleModule, index: Path) -> None:
    sha256 = index.read_text() if index.is_file() else ""
    archive = archive_path(index.parent, module.params["family"], sha256)
    if archive.is_file():
        module.exit_json(changed=False, archive=str(archive), sha256=sha256)


def main() -> None:
    program = {
        "name": {"type": "str", "required": True},
        "source": {"type": "str", "required": True},
        "flags": {"type": "list", "elements": "str", "default": []},
    }
    module = AnsibleModule(
        argument_spec={
            "family": {"type": "str", "required": True},
            "architecture": {"type": "str", "required": True},
            "cache_dir": {"type": "path", "required": True},
            "suite": {"type": "str", "required": True},
            "mirror": {"type": "str", "required": True},
            "keyring": {"type": "path", "default": "/usr/share/keyrings/debian-archive-keyring.gpg"},
            "packages": {"type": "list", "elements": "str", "default": []},
            "build_packages": {"type": "list", "elements": "str", "default": []},
            "programs": {"type": "list", "elements": "dict", "default": [], "options": program},
            "image": {"type": "str"},
            "docker_host": {"type": "str", "default": "unix:///var/run/docker.sock"},
        },
        supports_check_mode=True,
    )
    cache, family = Path(module.params["cache_dir"]), module.params["family"]
    if not re.fullmatch(r"[a-z][a-z0-9_]*", family):
        module.fail_json(msg=f"The family '{family}' must be lower-case letters, digits and underscores.")
    recipe = json.dumps([LAYOUT, *(module.params[key] for key in RECIPE)], sort_keys=True)
    index = cache / f"{family}-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.recipe"
    exit_if_cached(module, index)
    if module.check_mode:
        module.exit_json(changed=True)

    # Hosts of one architecture ask at the same time. The first builds; the others wait and find it.
    fcntl.flock(os.open(cache, os.O_RDONLY), fcntl.LOCK_EX)
    exit_if_cached(module, index)
    with tempfile.TemporaryDirectory(prefix="layercost-toolbox-", dir="/var/tmp") as scratch:
        # apt downloads as an unprivileged user.
        Path(scratch).chmod(0o755)
        partial = cache / ".partial.tar"
        try:
            sha256 = Builder(module, Path(scratch)).build(partial)
        except BuildError as error:
            module.fail_json(msg=f"Cannot build the toolbox {family}: {error}")
    archive = partial.replace(archive_path(cache, family, sha256))
    index.write_text(sha256)
    for path in (archive, index):
        os.chown(path, cache.stat().st_uid, cache.stat().st_gid)
    module.exit_json(changed=True, archive=str(archive), sha256=sha256)


if __name__ == "__main__":
    main()
