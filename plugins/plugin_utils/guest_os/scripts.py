"""The scripts that run in a guest, put together from the functions in shell/."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from pathlib import Path

from .guest import GuestSettings

SHELL = Path(__file__).parent / "shell"
DATA_LABEL = "layercost-data"
DATA_DIR = "/var/lib/layercost"

# A guest's clock stands still while it is paused. These would step it afterwards, in the middle of a trial.
TIME_SERVICES = ("chrony", "chronyd", "ntp", "ntpd", "ntpsec", "openntpd", "systemd-timesyncd")
PERIODIC_SERVICES = ("anacron", "atd", "cron", "crond", "cronie", "unattended-upgrades", "yum-cron")
# How an ordinary Linux is finished, with the libraries settle and check.
SETTLE = ("stop_snapd", "settle", "check_data_disk", "check_quiet", "start_docker", "sync")


def script(libraries: Iterable[str], *calls: str) -> str:
    values = {"label": DATA_LABEL, "data": DATA_DIR, "noisy": " ".join(TIME_SERVICES + PERIODIC_SERVICES)}
    lines = ["set -eu", *(f"{name}={shlex.quote(value)}" for name, value in values.items())]
    for name in ("common", *libraries):
        text = (SHELL / f"{name}.sh").read_text()
        lines += [line for line in text.splitlines() if line and not line.lstrip().startswith("# ")]
    return "\n".join([*lines, *calls, ""])


def script_with_data_disk(guest: GuestSettings, libraries: Iterable[str], *calls: str) -> str:
    """A script that may count on the data disk's filesystem."""
    if guest.hypervisor.formats_data_disk:
        return script(libraries, *calls)
    return script(["blank_disk", *libraries], "format_data_disk", *calls)
