# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_image_build
short_description: (Internal) Build a guest image from Debian's packages, unless the cache has it
description:
  - Makes a qcow2 disk, a kernel and an initrd for direct kernel boot. The disk is one ext4 filesystem with the label
    C(layercost-root) and at least 1 GiB free, and has no partition table or boot loader.
  - The kernel is Debian's or that of O(kernel_archive), with only the modules that a guest with Docker needs.
    It is not installed as a package, so an upgrade in the guest cannot part it from its modules.
  - The initrd loads the drivers of disks and NICs, mounts the disk at C(/sysroot), reads the image's
    C(/etc/initrd-hook.sh) into its BusyBox shell if there is one, and starts C(/sbin/init).
  - The image has no ssh host keys or machine id, and nothing of the controller's name, resolver, proxy or mirror.
  - Building needs root, C(mmdebstrap), C(mke2fs) and C(qemu-img).
    Check mode needs none of them, and tells whether the cache has the image.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.bootstrap
  - layercost.lab.internal
options:
  name:
    description: The image's name, with which its files' names begin.
    type: str
    required: true
  architecture:
    description: The guest's architecture, as C(uname -m) or Debian names it. The default is the controller's.
    type: str
    choices: [aarch64, amd64, arm64, x86_64]
  packages:
    description: The packages that the image holds.
    type: list
    elements: str
    required: true
  variant:
    description:
      - V(apt) installs O(packages) on a minimal Debian.
      - V(extract) only unpacks them and their dependencies, which is much faster. The recipe does all the setting up.
    type: str
    choices: [apt, extract]
    default: apt
  kernel_archive:
    description:
      - A kernel from M(layercost.lab.host_kernel), in place of Debian's. Its modules may need the program C(zstd).
      - Its name must change with its content, since only the name is part of the cache's key.
    type: path
  kernel_modules:
    description: More modules to keep, as patterns of their paths without the ending, such as V(fs/xfs/*).
    type: list
    elements: str
    default: []
  files:
    description: Files to write once the packages are there.
    type: list
    elements: dict
    default: []
    suboptions:
      path:
        description: The absolute path in the image.
        type: str
        required: true
      content:
        description: The file's text.
        type: str
      src:
        description: A file on the controller to copy, in place of O(files[].content).
        type: path
      executable:
        description: Whether it is a program.
        type: bool
        default: false
  files_dir:
    description: Where a relative O(files[].src) is looked for.
    type: path
    default: .
  commands:
    description: Scripts for the image's C(/bin/sh -e). They run last, inside the image, with no network.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Build a guest that shows a login prompt
  layercost.lab.guest_image_build:
    name: plain
    cache_dir: ~/.cache/layercost
    suite: trixie
    mirror: http://deb.debian.org/debian
    packages: [systemd-sysv, udev]
    files:
      - path: /etc/issue
        content: "A guest of the lab\n"
    commands:
      - systemctl mask apt-daily.timer
  become: true
"""

RETURN = r"""
disk:
  description: The disk's C(path), C(sha256) and C(format).
  returned: unless check mode found that it would be built
  type: dict
kernel:
  description: The kernel's C(path) and C(sha256).
  returned: unless check mode found that it would be built
  type: dict
initrd:
  description: The initrd's C(path) and C(sha256).
  returned: unless check mode found that it would be built
  type: dict
kernel_args:
  description: The arguments that name the root filesystem and the serial console.
  returned: success
  type: str
"""

import hashlib
import os
import platform
import re
import shutil
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._rootfs.bootstrap import ARGUMENTS, WITHOUT_DOCUMENTATION, Bootstrap, BuildCache, BuildError
from ..module_utils._rootfs.guest_image_tree import ImageTree
from ..module_utils._rootfs.guest_initrd import EARLY_MODULES, INIT, LATE_MODULES, KernelModules, initrd

# Part of the cache key. Raise it when a change here makes the same recipe give another image.
LAYOUT = 1
LABEL = "layercost-root"
ARCHITECTURES = {"aarch64": "arm64", "amd64": "amd64", "arm64": "arm64", "x86_64": "amd64"}
CONSOLES = {"amd64": "ttyS0", "arm64": "ttyAMA0"}
FILE_ENDINGS = {"disk": "qcow2", "kernel": "kernel", "initrd": "initrd"}
# The options that are part of the cache key.
RECIPE_OPTIONS = ("architecture", "suite", "packages", "variant", "kernel_modules", "commands")
# The Debian package of each program that a build needs.
TOOLS = {"mmdebstrap": "mmdebstrap", "mke2fs": "e2fsprogs", "qemu-img": "qemu-utils"}

# Downloads the kernel and BusyBox. It is a hook of mmdebstrap, so that it can use that apt, which has verified the
# mirror's lists. The name of the kernel's package is read from the metapackage that depends on it.
DOWNLOAD_HOOK = """
export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
kernel=$(apt-cache depends linux-image-{architecture} | sed -n 's/^ *Depends: \\(linux-image-.*\\)/\\1/p')
cd "$1/.." && apt-get download {kernel} busybox-static
"""


class GuestImageBuilder:
    """Builds one guest image. `files` has the path, content and mode of each file to add to it."""

    def __init__(self, bootstrap: Bootstrap, files: list[tuple[str, bytes, int]]) -> None:
        self.bootstrap = bootstrap
        self.params = bootstrap.params
        self.scratch = bootstrap.scratch
        self.files = files
        self.tree = ImageTree(self.scratch / "root")

    def build(self) -> dict[str, Path]:
        """Build the image in the scratch directory, and return the paths of its `disk`, `kernel` and `initrd`."""
        self.tools = {name: self._find_tool(name) for name in TOOLS}
        kernel_package = "" if self.params["kernel_archive"] else '"$kernel"'
        self.bootstrap.mmdebstrap(
            self.tree.root,
            f"--variant={self.params['variant']}",
            *(f"--include={package}" for package in ("base-files", "dash", "kmod", *self.params["packages"])),
            *WITHOUT_DOCUMENTATION,
            f"--extract-hook={DOWNLOAD_HOOK.format(architecture=self.params['architecture'], kernel=kernel_package)}",
        )
        self.tree.remove_builder_traces()
        kernel, ramdisk = self._install_kernel()
        for path, content, mode in self.files:
            self.tree.write(path, content, mode)
        for command in self.params["commands"]:
            self._run_in_image(command)
        self._run_in_image("test -x /sbin/init || { echo 'The image has no /sbin/init, so it cannot boot.'; exit 1; }")
        return {"disk": self._make_disk(), "kernel": kernel, "initrd": ramdisk}

    def _find_tool(self, name: str) -> str:
        path = self.bootstrap.module.get_bin_path(name)
        if not path:
            raise BuildError(f"the controller has no {name}. Install the package {TOOLS[name]}.")
        return str(path)

    def _install_kernel(self) -> tuple[Path, Path]:
        """Put the modules in the image, and return the kernel and the initrd."""
        unpacked = self.scratch / "boot"
        for package in self.scratch.glob("*.deb"):
            self.bootstrap.run("dpkg-deb", "--extract", str(package), str(unpacked))
        if self.params["kernel_archive"]:
            self._unpack_kernel(self.params["kernel_archive"], unpacked)
        modules = KernelModules(find_one(unpacked, "**/lib/modules/*"))
        for pattern in self.params["kernel_modules"]:
            if not modules.matching(pattern):
                raise BuildError(f"no kernel module matches '{pattern}'.")
        release = modules.directory.name
        early = modules.select(EARLY_MODULES)
        lists = {path.name: path.read_bytes() for path in modules.directory.glob("modules.*")}
        indexes = self._add_modules(release, {**lists, **early})
        self._add_modules(release, modules.select([*LATE_MODULES, *self.params["kernel_modules"]]))
        ramdisk = self.scratch / "initrd"
        ramdisk.write_bytes(initrd(find_one(unpacked, "**/bin/busybox").read_bytes(), release, {**early, **indexes}))
        return find_one(unpacked, "boot/vmlinuz-*"), ramdisk

    def _unpack_kernel(self, archive: str, directory: Path) -> None:
        """Unpack a host's kernel, and decompress the modules that KernelModules cannot read."""
        self.bootstrap.run("tar", "--extract", "--no-same-owner", f"--file={archive}", f"--directory={directory}")
        for ending, program in (("zst", "zstd"), ("gz", "gzip")):
            if files := [str(path) for path in directory.rglob(f"*.ko.{ending}")]:
                self.bootstrap.run(program, "--decompress", "--quiet", *files)
                for path in files:
                    Path(path).unlink(missing_ok=True)

    def _add_modules(self, release: str, files: dict[str, bytes]) -> dict[str, bytes]:
        """Add kernel modules to the image. Returns the indexes of all its modules so far, for BusyBox's modprobe."""
        modules_dir = f"usr/lib/modules/{release}"
        for path, content in files.items():
            self.tree.write(f"{modules_dir}/{path}", content)
        self._run_in_image(f"depmod {release}")
        return {name: (self.tree.root / modules_dir / name).read_bytes() for name in ("modules.alias", "modules.dep")}

    def _run_in_image(self, script: str) -> None:
        """Run a shell script with the image as its root, and with no network."""
        try:
            self.bootstrap.run(
                # The script does not see our environment, and nothing that it starts outlives it.
                *("env", "--ignore-environment", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root"),
                *("unshare", "--net", "--pid", "--fork", "--mount-proc", f"--root={self.tree.root}", "--wd=/"),
                *("/bin/sh", "-ec", script),
            )
        except BuildError as error:
            output = str(error).partition("\n")[2]
            raise BuildError(f"this command failed in the image: {script}\n{output}") from error

    def _make_disk(self) -> Path:
        """Pack the image's directory into a qcow2 disk with one ext4 filesystem, and return its path."""
        raw = self.scratch / "disk.raw"
        disk = self.scratch / "disk.qcow2"
        self.bootstrap.run(
            *(self.tools["mke2fs"], "-q", "-t", "ext4", "-L", LABEL, "-d", str(self.tree.root)),
            # With lazy initialization, the guest would write these tables in the background, during a benchmark.
            *("-E", "lazy_itable_init=0,lazy_journal_init=0"),
            *(str(raw), f"{self.tree.size() // 2**20 + 1280}M"),
        )
        self.bootstrap.run(self.tools["qemu-img"], "convert", "-f", "raw", "-O", "qcow2", str(raw), str(disk))
        return disk


def find_one(directory: Path, pattern: str) -> Path:
    """The one path in the directory that matches the pattern. Raises BuildError if there is none, or several."""
    found = list(directory.glob(pattern))
    if len(found) != 1:
        raise BuildError(f"the packages of the kernel and BusyBox have {len(found)} of {pattern}, and not one.")
    return found[0]


def read_file(file: dict[str, Any], directory: str) -> tuple[str, bytes, int]:
    """The path in the image, the content and the mode of one item of the option `files`."""
    path = file["path"]
    if not path.startswith("/") or path.endswith("/") or ".." in path.split("/"):
        raise BuildError(f"'{path}' must be a file's absolute path, without '..'.")
    try:
        content = file["content"].encode() if file["src"] is None else Path(directory, file["src"]).read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read {file['src']}: {error.strerror}.") from error
    return path, content, 0o755 if file["executable"] else 0o644


def provide(module: AnsibleModule) -> dict[str, Any]:
    """Find the image in the cache or build it, and return the module's result."""
    params = module.params
    name = params["name"]
    directory = Path(params["cache_dir"])
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise BuildError("its name must be lower-case letters, digits and underscores.")
    machine = params["architecture"] or platform.machine()
    if machine not in ARCHITECTURES:
        raise BuildError(f"there are no guests for {machine}, only for x86_64 and aarch64.")
    params["architecture"] = ARCHITECTURES[machine]
    if not module.check_mode and not directory.is_dir():
        raise BuildError(f"the cache directory {directory} does not exist.")
    files = [read_file(file, params["files_dir"]) for file in params["files"]]

    def paths(entry: str) -> list[Path]:
        """The cached files of an entry, which is the digests of the disk, the kernel and the initrd."""
        digests = entry.split()
        return [
            directory / f"{name}-{digests[index][:16]}.{ending}" for index, ending in enumerate(FILE_ENDINGS.values())
        ]

    def build(bootstrap: Bootstrap) -> str:
        if os.geteuid() != 0:
            raise BuildError("the cache does not have it, and building needs root.")
        built = GuestImageBuilder(bootstrap, files).build()
        entry = " ".join(module.sha256(str(built[part])) for part in FILE_ENDINGS)
        for part, target in zip(FILE_ENDINGS, paths(entry)):  # noqa: B905 (Python 3.8)
            # The cache can be on another filesystem, where a move is not atomic.
            partial = Path(shutil.move(str(built[part]), directory / ".partial"))
            partial.chmod(0o644)
            partial.replace(target)
        return entry

    recipe = [LAYOUT, INIT, EARLY_MODULES, LATE_MODULES, *(params[key] for key in RECIPE_OPTIONS)]
    recipe += [(path, hashlib.sha256(content).hexdigest(), mode) for path, content, mode in files]
    if params["kernel_archive"]:
        recipe.append(Path(params["kernel_archive"]).name)
    changed, entry = BuildCache(module, f"{name}-image", recipe, paths).provide(build)
    console = CONSOLES[params["architecture"]]
    result: dict[str, Any] = {"changed": changed, "kernel_args": f"root=LABEL={LABEL} rw console={console}"}
    if entry:
        for index, part in enumerate(FILE_ENDINGS):
            result[part] = {"path": str(paths(entry)[index]), "sha256": entry.split()[index]}
        result["disk"]["format"] = "qcow2"
    return result


def main() -> None:
    file = {
        "path": {"type": "str", "required": True},
        "content": {"type": "str"},
        "src": {"type": "path"},
        "executable": {"type": "bool", "default": False},
    }
    sources = [("content", "src")]
    module = AnsibleModule(
        argument_spec={
            **ARGUMENTS,
            "name": {"type": "str", "required": True},
            "architecture": {"type": "str", "choices": list(ARCHITECTURES)},
            "packages": {"type": "list", "elements": "str", "required": True},
            "variant": {"type": "str", "choices": ["apt", "extract"], "default": "apt"},
            "kernel_archive": {"type": "path"},
            "kernel_modules": {"type": "list", "elements": "str", "default": []},
            "files": {
                "type": "list",
                "elements": "dict",
                "default": [],
                "options": file,
                "mutually_exclusive": sources,
                "required_one_of": sources,
            },
            "files_dir": {"type": "path", "default": "."},
            "commands": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    )
    # Whatever the controller's umask is, the image's directories must be open to its users.
    os.umask(0o022)
    try:
        module.exit_json(**provide(module))
    except (BuildError, OSError) as error:
        module.fail_json(msg=f"Cannot build the guest image {module.params['name']}: {error}")


if __name__ == "__main__":
    main()
