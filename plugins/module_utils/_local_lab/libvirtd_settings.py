# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Where a private libvirtd keeps its files, and what they say."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

RUN_ROOT = Path("/run/layercost-libvirt")
KVM_DEVICE = Path("/dev/kvm")
# The id that Debian and Ubuntu reserve for the user and the group libvirt-qemu.
QEMU_ID = 64055
# libvirt's paths are compiled in, so each of these is covered with a directory of the lab.
SYSTEM_RUN_DIR = Path("/run/libvirt")
KEPT = {
    "etc": Path("/etc/libvirt"),
    "lib": Path("/var/lib/libvirt"),
    "log": Path("/var/log/libvirt"),
    "cache": Path("/var/cache/libvirt"),
}

# Runs in a new mount namespace. A new sysfs shows the lab host's interfaces, and has no cgroups below it.
# libvirt looks up its built-in accounts before it reads qemu.conf, and only the system daemon's package makes them.
ENTER = f"""
run=$1 data=$2; shift 2
mount --bind "$run" {SYSTEM_RUN_DIR}
{"; ".join(f'mount --bind "$data/{name}" {path}' for name, path in KEPT.items())}
umount --lazy /sys
mount -t sysfs sysfs /sys
for file in passwd group; do mount --bind "$run/lab-$file" "/etc/$file"; done
exec "$@"
"""

LIBVIRTD_CONF = """\
unix_sock_ro_perms = "0700"
unix_sock_rw_perms = "0700"
auth_unix_ro = "none"
auth_unix_rw = "none"
log_outputs = "3:stderr"
"""

# AppArmor's profiles and the cgroups belong to the machine, where they would meet those of the user's own libvirt.
QEMU_CONF = """\
user = "+{user}"
group = "+{group}"
security_driver = "none"
cgroup_controllers = []
namespaces = []
"""


def with_accounts(table: str, rows: list[str]) -> str:
    """The text of /etc/passwd or /etc/group, with those of the rows whose names it lacks."""
    lines = table.splitlines()
    names = {line.partition(":")[0] for line in lines}
    return "\n".join([*lines, *(row for row in rows if row.partition(":")[0] not in names), ""])


def qemu_group() -> int:
    """The group that may open /dev/kvm, unless that is root's."""
    return (KVM_DEVICE.stat().st_gid if KVM_DEVICE.exists() else 0) or QEMU_ID


class Settings(NamedTuple):
    netns: str
    data_dir: Path

    @property
    def run_dir(self) -> Path:
        return RUN_ROOT / self.netns

    @property
    def data_root(self) -> Path:
        return self.data_dir / f"layercost-libvirt-{self.netns}"

    @property
    def data_dir_record(self) -> Path:
        return self.run_dir / "lab-data-dir"

    @property
    def uri(self) -> str:
        return f"qemu+unix:///system?socket={self.run_dir}/libvirt-sock"

    def files(self) -> dict[Path, str]:
        return {
            self.data_dir_record: str(self.data_dir),
            self.data_root / "etc/libvirtd.conf": LIBVIRTD_CONF,
            self.data_root / "etc/qemu.conf": QEMU_CONF.format(user=QEMU_ID, group=qemu_group()),
        }

    def accounts(self) -> dict[Path, str]:
        rows = {
            "passwd": [f"libvirt-qemu:x:{QEMU_ID}:{QEMU_ID}::/var/lib/libvirt:/usr/sbin/nologin"],
            "group": [f"libvirt-qemu:x:{QEMU_ID}:", f"kvm:x:{qemu_group()}:"],
        }
        return {
            self.run_dir / f"lab-{name}": with_accounts(Path("/etc", name).read_text(), rows[name]) for name in rows
        }

    def is_mounted_in(self, mount_table: str) -> bool:
        """Whether a process with this mountinfo has the run directory in place of the system's."""
        source = re.escape(f"/{RUN_ROOT.name}/{self.netns}")
        return re.search(f"{source}(//deleted)? {SYSTEM_RUN_DIR} ", mount_table) is not None
