"""Assemble the scripts that run in a guest from the functions in shell/.

Some of these scripts are part of a guest's first-boot config, and a guest whose config changes is made anew. So any
change to the code in shell/, even of a name, can remake every user's guests. Comments are free to change, because lines
that start with "# " are left out.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from pathlib import Path

from .guest import GuestSettings

SHELL = Path(__file__).parent / "shell"
DATA_LABEL = "layercost-data"
DATA_DIR = "/var/lib/layercost"

# A guest's clock stands still while it is paused. These services would step it afterwards, in the middle of a trial.
TIME_SERVICES = ("chrony", "chronyd", "ntp", "ntpd", "ntpsec", "openntpd", "systemd-timesyncd")
# These services would start jobs in the background, during a trial.
PERIODIC_SERVICES = ("anacron", "atd", "cron", "crond", "cronie", "unattended-upgrades", "yum-cron")
# The calls that finish an ordinary Linux guest. They need the libraries settle, boot_menu and check.
SETTLE = ("stop_snapd", "settle", "skip_boot_menu", "check_data_disk", "check_quiet", "start_docker", "sync")


def script(libraries: Iterable[str], *calls: str) -> str:
    """A script of shell/common.sh, the files in shell/ that `libraries` name, and then the `calls`."""
    values = {"label": DATA_LABEL, "data": DATA_DIR, "noisy": " ".join(TIME_SERVICES + PERIODIC_SERVICES)}
    lines = ["set -eu", *(f"{name}={shlex.quote(value)}" for name, value in values.items())]
    for name in ("common", *libraries):
        text = (SHELL / f"{name}.sh").read_text()
        lines += [line for line in text.splitlines() if line and not line.lstrip().startswith("# ")]
    return "\n".join([*lines, *calls, ""])


def script_for(guest: GuestSettings, libraries: Iterable[str], *calls: str) -> str:
    """Like `script`, but a guest in a cloud gets the functions that do without a data disk."""
    if guest.hypervisor.is_cloud:
        return script([*libraries, "cloud"], *calls)
    return script(libraries, *calls)


def script_with_data_disk(guest: GuestSettings, libraries: Iterable[str], *calls: str) -> str:
    """Like `script_for`, but it first formats the data disk if the guest gets that blank."""
    if guest.hypervisor.formats_data_disk or guest.hypervisor.is_cloud:
        return script_for(guest, libraries, *calls)
    return script(["blank_disk", *libraries], "format_data_disk", *calls)
