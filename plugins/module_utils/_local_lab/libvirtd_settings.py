# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The paths of a private libvirtd, and the content of its configuration files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

RUN_ROOT = Path("/run/layercost-libvirt")
KVM_DEVICE = Path("/dev/kvm")
# The id that Debian and Ubuntu reserve for the user and the group libvirt-qemu.
QEMU_ID = 64055
# libvirt's paths are compiled in, so a directory of the lab is mounted over each of the following.
SYSTEM_RUN_DIR = Path("/run/libvirt")
# Maps a subdirectory of the daemon's `data_root` to the path that it is mounted on.
PERSISTENT_DIRS = {
    "etc": Path("/etc/libvirt"),
    "lib": Path("/var/lib/libvirt"),
    "log": Path("/var/log/libvirt"),
    "cache": Path("/var/cache/libvirt"),
}

# This script runs in a new mount namespace: it mounts the lab's directories, and then runs the daemon.
# A new /sys shows the lab host's network interfaces, and hides /sys/fs/cgroup from libvirt.
# /etc/passwd and /etc/group are replaced because libvirt looks up the accounts libvirt-qemu and kvm before it reads
# qemu.conf. Only the package of the system's libvirt daemon makes those accounts, and the lab does not install it.
MOUNT_SCRIPT = f"""
run=$1 data=$2; shift 2
mount --bind "$run" {SYSTEM_RUN_DIR}
{"; ".join(f'mount --bind "$data/{name}" {path}' for name, path in PERSISTENT_DIRS.items())}
umount --lazy /sys
mount -t sysfs sysfs /sys
for file in passwd group; do mount --bind "$run/lab-$file" "/etc/$file"; done
exec "$@"
"""

# Only root may use the sockets. The log level 3 is that of warnings and errors.
LIBVIRTD_CONF = """\
unix_sock_ro_perms = "0700"
unix_sock_rw_perms = "0700"
auth_unix_ro = "none"
auth_unix_rw = "none"
log_outputs = "3:stderr"
"""

# AppArmor and cgroups are off. They are shared by the whole machine, so they would clash with the user's own libvirt.
# A plus sign marks a numeric id. `namespaces = []` keeps QEMU in the daemon's own mount namespace.
QEMU_CONF = """\
user = "+{user}"
group = "+{group}"
security_driver = "none"
cgroup_controllers = []
namespaces = []
"""


def with_accounts(table: str, rows: list[str]) -> str:
    """The text of /etc/passwd or /etc/group (`table`), plus each of `rows` whose name it lacks."""
    lines = table.splitlines()
    names = {line.partition(":")[0] for line in lines}
    return "\n".join([*lines, *(row for row in rows if row.partition(":")[0] not in names), ""])


def qemu_group() -> int:
    """The id of the group that QEMU runs as: the group of /dev/kvm, or QEMU_ID if that is root or there is no KVM."""
    if KVM_DEVICE.exists() and KVM_DEVICE.stat().st_gid != 0:
        return KVM_DEVICE.stat().st_gid
    return QEMU_ID


class LibvirtdSettings(NamedTuple):
    """What identifies one private libvirtd, and the paths and files that follow from that."""

    netns: str
    data_dir: Path

    @property
    def run_dir(self) -> Path:
        return RUN_ROOT / self.netns

    @property
    def data_root(self) -> Path:
        """This daemon's own directory inside `data_dir`, which it shares with the rest of the lab."""
        return self.data_dir / f"layercost-libvirt-{self.netns}"

    @property
    def data_dir_record(self) -> Path:
        """The file that records which data directory the daemon was started with, so that a change is noticed."""
        return self.run_dir / "lab-data-dir"

    @property
    def uri(self) -> str:
        return f"qemu+unix:///system?socket={self.run_dir}/libvirt-sock"

    def files(self) -> dict[Path, str]:
        """The text of each configuration file, by its path. The caller restarts the daemon if a file differs."""
        return {
            self.data_dir_record: str(self.data_dir),
            self.data_root / "etc/libvirtd.conf": LIBVIRTD_CONF,
            self.data_root / "etc/qemu.conf": QEMU_CONF.format(user=QEMU_ID, group=qemu_group()),
        }

    def accounts(self) -> dict[Path, str]:
        """The text of the daemon's own copies of /etc/passwd and /etc/group, by their paths."""
        rows = {
            "passwd": [f"libvirt-qemu:x:{QEMU_ID}:{QEMU_ID}::/var/lib/libvirt:/usr/sbin/nologin"],
            "group": [f"libvirt-qemu:x:{QEMU_ID}:", f"kvm:x:{qemu_group()}:"],
        }
        return {
            self.run_dir / f"lab-{name}": with_accounts(Path("/etc", name).read_text(), rows[name]) for name in rows
        }

    def is_mounted_in(self, mount_table: str) -> bool:
        """Whether a process with this /proc/PID/mountinfo has this daemon's run directory on /run/libvirt."""
        # mountinfo gives the source relative to /run, and appends //deleted once that directory is removed.
        source = re.escape(f"/{RUN_ROOT.name}/{self.netns}")
        return re.search(f"{source}(//deleted)? {SYSTEM_RUN_DIR} ", mount_table) is not None
