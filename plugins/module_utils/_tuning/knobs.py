# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The kernel's settings that host_tuning changes. Each is made of parts, such as one file for each CPU policy."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from .._common.host import Host, HostError, find_program

CPUS = "/sys/devices/system/cpu"
# What is swapped in must leave some memory for the kernel to work with.
USABLE_MEMORY = 0.9


class Knob(ABC):
    def __init__(self, host: Host, root: Path) -> None:
        self.host = host
        self.root = root

    @abstractmethod
    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        """Each part's present and wanted value. Changes nothing, and refuses what the host cannot do."""

    @abstractmethod
    def write(self, values: dict[str, Any]) -> None:
        """Give the parts these values, and read them back."""

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def is_gone(self, part: str) -> bool:
        if not self.path(part).exists():
            self.host.warn(f"{part} no longer exists, so it cannot be restored.")
        return not self.path(part).exists()


class FileKnob(Knob):
    """A setting whose parts are files of sysfs."""

    def read(self, part: str) -> str:
        """A file that lists its choices has the present one in brackets."""
        text = self.path(part).read_text().strip()
        chosen = re.search(r"\[(.+)\]", text)
        return chosen[1] if chosen else text

    def write(self, values: dict[str, Any]) -> None:
        problems = []
        for part, value in values.items():
            try:
                if not self.is_gone(part) and self.read(part) != value and self.host.will(f"set {part} to {value}"):
                    self.path(part).write_text(f"{value}\n")
                    if self.read(part) != value:
                        problems.append(f"{part} was set to {value}, and reads {self.read(part)}.")
            except OSError as error:
                problems.append(f"Cannot set {part} to {value}: {error.strerror}.")
        if problems:
            raise HostError(" ".join(problems))

    def policies(self) -> list[str]:
        """A policy whose CPUs are all offline cannot even be read."""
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
    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        policies = self.policies()
        if not policies:
            raise HostError(f"This host has no CPU governor: {CPUS}/cpufreq holds no policy, as in most VMs.")
        for policy in policies:
            offered = self.read(f"{policy}/scaling_available_governors").split()
            if wanted not in offered:
                raise HostError(f"{policy} does not offer the governor '{wanted}'. It offers: {', '.join(offered)}.")
        return {part: (self.read(part), wanted) for part in (f"{policy}/scaling_governor" for policy in policies)}


class Turbo(FileKnob):
    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        no_turbo, boost = f"{CPUS}/intel_pstate/no_turbo", f"{CPUS}/cpufreq/boost"
        for part, value in ((no_turbo, not wanted), (boost, wanted)):
            if self.path(part).exists():
                return {part: (self.read(part), str(int(value)))}
        raise HostError(f"This host has no switch for turbo: it lacks both {no_turbo} and {boost}.")


class HugePages(FileKnob):
    def plan(self, wanted: Any) -> dict[str, tuple[Any, Any]]:
        part = "/sys/kernel/mm/transparent_hugepage/enabled"
        if not self.path(part).exists():
            raise HostError(f"This host has no transparent huge pages: it lacks {part}.")
        return {part: (self.read(part), wanted)}


class Swap(Knob):
    """Its parts are the swap areas, and their values are priorities, or None for off."""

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
        # A negative priority cannot be asked for: the kernel counts them down as areas are turned on.
        # So the highest goes on first and off last, which keeps their order after a crash too.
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
        is_wanted = priority is not None
        if (area in self._areas()) == is_wanted or self.is_gone(area):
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
        try:
            self.host.run("swapon", *(["-p", str(priority)] if priority >= 0 else []), area)
        except HostError:
            if not (re.fullmatch(r"/dev/zram\d+", area) and find_program("systemctl")):
                raise
            # systemd takes its zram device apart when the swap on it goes off.
            self.host.run("systemctl", "start", f"dev-{Path(area).name}.swap")

    def _areas(self) -> dict[str, tuple[int, int]]:
        """The KiB in use and the priority of each. A kernel without swap has no table."""
        table = self.path("/proc/swaps")
        rows = [line.split() for line in table.read_bytes().splitlines()[1:]] if table.exists() else []
        return {_unescaped(row[0]): (int(row[-2]), int(row[-1])) for row in rows}


def _unescaped(name: bytes) -> str:
    return os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), name))


KNOBS: dict[str, type[Knob]] = {"governor": Governor, "turbo": Turbo, "huge_pages": HugePages, "swap": Swap}
