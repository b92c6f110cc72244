"""The checks of guests that the lab has yet to make, from their settings and their host's size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ..common.errors import LabError
from ..common.prose import counted
from ..engine.hosts import requirements
from ..engine.hosts.host_flags import system_flags
from ..guests.capacity import idle_state
from ..model.guest_sizes import Capacity
from ..model.manifest import Environment
from ..model.needs import DiskUse, HostNeeds
from ..model.plan import Guest, Host, Plan
from ..model.problems import Problem
from ..plan.guest_needs import guest_disk, saved_bytes
from .findings import Findings


class PlannedGuests:
    """The lab's guests under one hypervisor. `host` is as it is while they run, and `capacity` what it has for them."""

    def __init__(
        self, host: Host, guests: Sequence[Host], capacity: Capacity, plan: Plan, needs: Mapping[str, HostNeeds]
    ) -> None:
        self._host = host
        self._guests = guests
        self._capacity = capacity
        self._plan = plan
        self._needs = needs
        self._problems: list[Problem] = []
        # The guests with their CPUs and memory. It is empty if they do not fit.
        self.sized: dict[str, Guest] = {}
        # Pinning is checked with the CPUs, so that both mistakes are found at once.
        unpinned = {guest.name: replace(guest.guest_or_fail, pinning=[]) for guest in guests}
        try:
            self.sized = capacity.sized(unpinned, needs[host.name].together)
        except LabError as error:
            self._problems.append(Problem.of_error(host.name, "memory", error))

    def environments(self, accelerator: str) -> dict[str, dict[str, Any]]:
        """Return what the flags need of each guest's environment, as a run will observe it."""
        shared = {"host": self._host.name, "is_allocated": True, "is_on_hosts_disk": True, "parking": self._parking()}
        return {
            name: {"platform": accelerator, "cpus": guest.cpus, "memory": guest.memory, "guest": asdict(guest) | shared}
            for name, guest in self.sized.items()
        }

    def findings(self, environments: Mapping[str, Environment]) -> Findings:
        """Return the guests' problems and flags, given their environments."""
        found = Findings(list(self._problems))
        for guest in self._guests:
            found.problems += self._cpu_problems(guest)
            if environment := environments.get(guest.name):
                found.problems += requirements.memory_problems(guest, self._needs[guest.name], environment)
                for stack in self._plan.stacks_on(guest.name):
                    found.problems += requirements.cpu_problems(stack, guest, environment)
                found.flags += system_flags(guest, self._needs[guest.name], environment)
        return found

    def disk_uses(
        self, pool: Mapping[str, Any], present: Mapping[str, int], save_directory: Mapping[str, Any], saved: int
    ) -> list[DiskUse]:
        """Return what the guests will write to their host's disks.

        `present` maps each domain that exists to the bytes that it takes in `pool`, and `saved` is the bytes that are
        in `save_directory` already.
        """
        disks = 0
        for guest in (host.guest_or_fail for host in self._guests):
            # A little is allowed for a filesystem that does not count all that it has set aside.
            if present.get(guest.domain, 0) < guest.disk_size * 0.99:
                disks += guest_disk(guest) - present.get(guest.domain, 0)
        uses = [DiskUse(pool, disks, "guests' disks", "lower guest_disk_size, or move layercost_data_dir")]
        if self._parking() == "saved":
            size = max(saved_bytes(self.sized.values()) - saved, 0)
            uses.append(
                DiskUse(save_directory, size, "saved guests", "lower guest_memory until all guests fit at once")
            )
        return uses

    def _parking(self) -> str:
        sizes = (guest.memory or 0 for guest in self.sized.values())
        return idle_state(self._host, self._capacity, sizes, self._needs[self._host.name])

    def _cpu_problems(self, host: Host) -> Iterator[Problem]:
        guest, online = host.guest_or_fail, self._capacity.online
        if missing := sorted(set(guest.pinning) - set(online)):
            cause = f"Its guest_pinning names CPU {missing[0]}, which {self._host.name} does not have."
            yield Problem(host.name, "cpus", cause, "Choose other CPUs.")
        elif online and (guest.cpus or 0) > len(online):
            cause = f"Its guest_cpus is {guest.cpus}, and {self._host.name} has {counted(len(online), 'CPU')}."
            yield Problem(host.name, "cpus", cause, "Lower that, or remove it.")
