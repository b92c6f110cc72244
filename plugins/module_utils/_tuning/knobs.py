# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The kernel's settings that host_tuning changes.

Each setting is a Knob. A knob has one or more parts that hold a value each: the governor, for example, has one sysfs
file for each CPU frequency policy.
"""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from .._common.host import HostError, ManagedHost, find_program

CPUS = "/sys/devices/system/cpu"
# Swap is turned off only if its content fits in this share of the available memory. The rest is left for the kernel.
USABLE_MEMORY = 0.9


class Knob(ABC):
    """One setting of the kernel. `root` is the directory that holds the host's sys and proc."""

    def __init__(self, host: ManagedHost, root: Path) -> None:
        self.host = host
        self.root = root

    @abstractmethod
    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        """The present and the wanted value of each part.

        Changes nothing, and raises HostError if the host cannot comply.
        """

    @abstractmethod
    def write(self, values: dict[str, Any]) -> None:
        """Give the parts these values and read them back. Tries every part, and then raises HostError if any failed."""

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def warn_if_gone(self, part: str) -> bool:
        """Return whether the part's file no longer exists, and warn if so."""
        if self.path(part).exists():
            return False
        self.host.warn(f"{part} no longer exists, so it cannot be restored.")
        return True


class FileKnob(Knob):
    """A setting whose parts are files of sysfs or procfs."""

    def read(self, part: str) -> str:
        """The value in a sysfs file. A file that lists all its choices has the present one in brackets."""
        text = self.path(part).read_text().strip()
        chosen = re.search(r"\[(.+)\]", text)
        return chosen[1] if chosen else text

    def write(self, values: dict[str, Any]) -> None:
        problems = []
        for part, value in values.items():
            try:
                if (
                    not self.warn_if_gone(part)
                    and self.read(part) != value
                    and self.host.will(f"set {part} to {value}")
                ):
                    self.path(part).write_text(f"{value}\n")
                    if self.read(part) != value:
                        problems.append(f"{part} was set to {value}, and reads {self.read(part)}.")
            except OSError as error:
                problems.append(f"Cannot set {part} to {value}: {error.strerror}.")
        if problems:
            raise HostError(" ".join(problems))

    def active_policies(self) -> list[str]:
        """The directories of the CPU frequency policies that have a CPU online. The others cannot even be read."""
        found = []
        for directory in sorted(self.path(f"{CPUS}/cpufreq").glob("policy*")):
            try:
                is_active = bool((directory / "affected_cpus").read_text().strip())
            except OSError:
                is_active = False
            if is_active:
                found.append(f"{CPUS}/cpufreq/{directory.name}")
        return found


class Governor(FileKnob):
    """The CPU frequency governor of every policy."""

    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        policies = self.active_policies()
        if not policies:
            raise HostError(f"This host has no CPU governor: {CPUS}/cpufreq holds no policy, as in most VMs.")
        for policy in policies:
            offered = self.read(f"{policy}/scaling_available_governors").split()
            if wanted not in offered:
                raise HostError(f"{policy} does not offer the governor '{wanted}'. It offers: {', '.join(offered)}.")
        parts = [f"{policy}/scaling_governor" for policy in policies]
        return {part: (self.read(part), wanted) for part in parts}


class Turbo(FileKnob):
    """Whether CPUs may exceed their base frequency. intel_pstate has its own switch, with the opposite sense."""

    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        no_turbo = f"{CPUS}/intel_pstate/no_turbo"
        boost = f"{CPUS}/cpufreq/boost"
        for part, value in ((no_turbo, not wanted), (boost, wanted)):
            if self.path(part).exists():
                return {part: (self.read(part), str(int(value)))}
        raise HostError(f"This host has no switch for turbo: it lacks both {no_turbo} and {boost}.")


class HugePages(FileKnob):
    """When processes get transparent huge pages."""

    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        part = "/sys/kernel/mm/transparent_hugepage/enabled"
        if not self.path(part).exists():
            raise HostError(f"This host has no transparent huge pages: it lacks {part}.")
        return {part: (self.read(part), wanted)}


class BridgeNetfilter(FileKnob):
    """Whether IPv4 traffic that is only bridged passes the host's firewall. Without br_netfilter, it does not."""

    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        if wanted:
            raise HostError("bridge_netfilter can only be turned off. Leave the setting out to keep the host's own.")
        part = "/proc/sys/net/bridge/bridge-nf-call-iptables"
        return {part: (self.read(part), "0")} if self.path(part).exists() else {}


class Swap(Knob):
    """The host's swap. Each swap area is a part, whose value is its priority, or None if it is off."""

    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        if wanted:
            raise HostError("Swap can only be turned off. Leave the setting out to keep the host's own.")
        areas = self._areas()
        if not areas:
            return {}
        for program in ("swapoff", "swapon"):
            if find_program(program) is None:
                raise HostError(f"This host lacks the program {program}.")
        for area in areas:
            if not self.path(area).exists():
                raise HostError(f"The swap area {area} is not there by that name, so it could not be turned on again.")
        swapped = sum(used for used, _priority in areas.values())
        found = re.search(r"^MemAvailable:\s*(\d+)", self.path("/proc/meminfo").read_text(), re.MULTILINE)
        available = int(found[1]) if found else 0
        if swapped > available * USABLE_MEMORY:
            raise HostError(
                f"Swap holds {swapped // 1024} MiB, and only {available // 1024} MiB of memory are available. "
                "Turning it off could kill processes: end some first."
            )
        return {area: (priority, None) for area, (_used, priority) in areas.items()}

    def write(self, values: dict[str, Any]) -> None:
        problems = []
        # swapon cannot set a negative priority: the kernel hands them out in falling order as areas are turned on. So
        # the area with the highest is turned on first and off last, which keeps the order even after a crash.
        on = sorted((area for area in values if values[area] is not None), key=values.__getitem__, reverse=True)
        areas = self._areas()
        off = sorted((area for area in areas if values.get(area, 0) is None), key=lambda area: areas[area][1])
        for area in on + off:
            try:
                self._set(area, values[area])
            except HostError as error:
                problems.append(str(error))
        if problems:
            raise HostError(" ".join(problems))

    def _set(self, area: str, priority: int | None) -> None:
        """Turn an area on with this priority, or off for None, and check the outcome."""
        is_wanted = priority is not None
        if (area in self._areas()) == is_wanted or self.warn_if_gone(area):
            return
        if not self.host.will(f"turn {'on' if is_wanted else 'off'} the swap area {area}"):
            return
        if priority is None:
            self.host.run("swapoff", area)
        else:
            self._turn_on(area, priority)
        now = self._areas().get(area)
        if (now is not None) != is_wanted:
            raise HostError(f"The swap area {area} is still {'off' if is_wanted else 'on'}.")
        if now and priority is not None and priority >= 0 and now[1] != priority:
            raise HostError(f"The swap area {area} has the priority {now[1]}, and had {priority}.")

    def _turn_on(self, area: str, priority: int) -> None:
        options = ["-p", str(priority)] if priority >= 0 else []
        try:
            self.host.run("swapon", *options, area)
        except HostError:
            if not (re.fullmatch(r"/dev/zram\d+", area) and find_program("systemctl")):
                raise
            # systemd destroys its zram device when the swap on it is turned off, so systemd must set it up again.
            self.host.run("systemctl", "start", f"dev-{Path(area).name}.swap")

    def _areas(self) -> dict[str, tuple[int, int]]:
        """The KiB in use and the priority of each active swap area. A kernel without swap has no /proc/swaps."""
        table = self.path("/proc/swaps")
        rows = [line.split() for line in table.read_bytes().splitlines()[1:]] if table.exists() else []
        return {_unescaped(row[0]): (int(row[-2]), int(row[-1])) for row in rows}


def _unescaped(name: bytes) -> str:
    """A path from /proc/swaps, where the kernel writes white space and backslashes as octal escapes."""
    return os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), name))


KNOBS: dict[str, type[Knob]] = {
    "governor": Governor,
    "turbo": Turbo,
    "huge_pages": HugePages,
    "swap": Swap,
    "bridge_netfilter": BridgeNetfilter,
}
