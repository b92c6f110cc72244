# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""A guest image's kernel modules, and the small initrd that finds its root filesystem."""

from __future__ import annotations

import lzma
import re
import stat
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from .bootstrap import BuildError

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from pathlib import Path

# The modules of the initrd, as patterns of paths under kernel/ without the ending. A module that an architecture lacks,
# or has built in, simply matches nothing.
EARLY_MODULES = (
    *("crypto/crc32c_generic", "fs/ext4/ext4"),
    *("*/ahci", "*/ata_piix", "*/sd_mod", "*/virtio_blk", "*/virtio_mmio", "*/virtio_pci", "*/virtio_scsi"),
    *("*/e1000", "*/e1000e", "*/8139cp", "*/vmxnet3", "*/virtio_net", "*/virtio-rng"),
    *("*/hv_netvsc", "*/hv_storvsc", "*/vmw_pvscsi", "*/xen-blkfront", "*/xen-netfront"),
)
# The further modules of the root filesystem, most of them for Docker.
LATE_MODULES = (
    *("drivers/acpi/button", "*/evdev", "*/gpio_keys", "*/qemu_fw_cfg", "*/sr_mod", "drivers/block/loop"),
    *("drivers/net/dummy", "drivers/net/ipvlan/ipvlan", "drivers/net/macvlan", "drivers/net/tun"),
    *("drivers/net/veth", "drivers/net/vxlan/vxlan"),
    *("fs/autofs/*", "fs/binfmt_misc", "fs/fat/*", "fs/fuse/fuse", "fs/isofs/*", "fs/overlayfs/*"),
    *("fs/nls/nls_ascii", "fs/nls/nls_cp437", "fs/nls/nls_utf8"),
    *("net/bridge/br*", "net/ipv[46]/netfilter/*", "net/netfilter/n*", "net/netfilter/x*", "net/*_diag"),
    *("net/sched/sch_fq*", "net/sched/sch_htb", "net/sched/sch_netem", "net/sched/sch_tbf", "net/xfrm/xfrm_user"),
)

INIT = """\
#!/initrd/sh
/initrd/busybox --install -s /initrd
export PATH=/initrd
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
modprobe -qa crc32c_generic ext4
root=$(tr ' ' '\\n' </proc/cmdline | sed -n 's/^root=//p' | tail -n 1)

# A driver can bring a bus with more devices on it, and disks appear in their own time.
for attempt in $(seq 100); do
    sort -u /sys/bus/*/devices/*/modalias | xargs modprobe -qa
    device=$(findfs "$root" 2>/dev/null) && break
    [ "$attempt" -lt 3 ] || sleep 0.2
done
if [ -z "$device" ] || ! mount -t ext4 "$device" /sysroot; then
    echo "initrd: cannot mount the root filesystem '$root'. The disks are:"
    cat /proc/partitions
    poweroff -f
fi

[ ! -f /sysroot/etc/initrd-hook.sh ] || . /sysroot/etc/initrd-hook.sh
for directory in dev proc sys; do
    mount -o move /$directory /sysroot/$directory
done
PATH=/usr/sbin:/usr/bin exec /initrd/switch_root /sysroot /sbin/init
"""


def module_name(path: str) -> str:
    """The name by which the kernel knows the module at this path."""
    return path.rpartition("/")[2].replace("-", "_")


class KernelModules:
    """The modules of an unpacked kernel package."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        kernel = directory / "kernel"
        self.files = {str(path.relative_to(kernel)).partition(".ko")[0]: path for path in kernel.rglob("*.ko*")}
        self.paths = {module_name(path): path for path in self.files}

    def matching(self, pattern: str) -> list[str]:
        """The paths of the modules that match a pattern, below kernel/ and without the ending."""
        return [path for path in self.files if fnmatchcase(path, pattern)]

    def select(self, patterns: Iterable[str]) -> dict[str, bytes]:
        """The content of the matching modules and of their dependencies, by path.

        They are decompressed, because an emulated guest loads them much faster that way.
        """
        wanted = [path for pattern in patterns for path in self.matching(pattern)]
        found: dict[str, bytes] = {}
        while wanted:
            path = wanted.pop()
            if path not in found:
                found[path] = self._read(path)
                wanted += self._dependencies(path, found[path])
        return {f"kernel/{path}.ko": content for path, content in found.items()}

    def _read(self, path: str) -> bytes:
        file = self.files[path]
        if file.suffix not in (".ko", ".xz"):
            raise BuildError(f"the kernel module {file.name} is compressed in an unknown way.")
        return lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()

    def _dependencies(self, path: str, content: bytes) -> list[str]:
        """The paths of the modules that a module names in its `depends` field."""
        field = re.search(rb"\0depends=([\w,-]+)\0", content)
        names = [module_name(name) for name in field[1].decode().split(",")] if field else []
        for name in names:
            if name not in self.paths:
                raise BuildError(f"the kernel module {path} needs {name}, which the kernel's package lacks.")
        return [self.paths[name] for name in names]


def initrd(busybox: bytes, release: str, modules: Mapping[str, bytes]) -> bytes:
    """An uncompressed cpio archive with BusyBox, the script INIT, and `modules` in /lib/modules/RELEASE."""
    entries = {f"lib/modules/{release}/{path}": (stat.S_IFREG | 0o644, content) for path, content in modules.items()}
    entries["init"] = (stat.S_IFREG | 0o755, INIT.encode())
    entries["initrd/busybox"] = (stat.S_IFREG | 0o755, busybox)
    entries["initrd/sh"] = (stat.S_IFLNK | 0o777, b"busybox")
    parents = {path[:end] for path in entries for end, letter in enumerate(path) if letter == "/"}
    for directory in {*parents, "dev", "proc", "sys", "sysroot"}:
        entries[directory] = (stat.S_IFDIR | 0o755, b"")
    members = [*sorted(entries.items()), ("TRAILER!!!", (0, b""))]
    return b"".join(_cpio_member(number, path, *entry) for number, (path, entry) in enumerate(members, 1))


def _cpio_member(inode: int, path: str, mode: int, content: bytes) -> bytes:
    """One file of a cpio archive: its header and its content, each padded to a multiple of four bytes."""
    name = path.encode() + b"\0"
    # The format "newc": inode, mode, owner, group, links, time, size, four device numbers, name's size, checksum.
    fields = (inode, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(name), 0)
    header = b"070701" + b"".join(b"%08X" % field for field in fields) + name
    return b"".join(part + b"\0" * (-len(part) % 4) for part in (header, content))
