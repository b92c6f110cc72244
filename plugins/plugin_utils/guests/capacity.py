"""Compares a host's guests, as its hypervisor reports them, with the host's memory and with the plan."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..model.guest_layout import with_pinning
from ..model.guest_sizes import Capacity
from ..model.needs import HostNeeds
from ..model.plan import Guest, Host
from ..model.topology import Core
from ..providers import GuestState, HostState, provider_for


@dataclass(frozen=True)
class HostCapacity:
    """How some guests fit in their host's memory. `state` is what the host's hypervisor has reported."""

    host: Host
    guests: Sequence[Host]
    state: HostState

    @property
    def capacity(self) -> Capacity:
        """The CPUs and memory that the host has for guests."""
        return Capacity(
            self.host.name,
            self.state.cpus,
            self.state.online,
            self.state.memory,
            self.host.hypervisor_or_fail.memory_reserve,
        )

    def completed(self, guests: Mapping[str, Guest], together: Sequence[Collection[str]]) -> dict[str, Guest]:
        """Return guests with the sizes and the pinning that their inventory leaves open."""
        sized = self.capacity.sized(guests, together)
        # Isolated CPUs are someone else's, unless guest_pinning names them.
        allowed = set(self.state.cpus)
        cores = [Core(core.node, tuple(sorted(allowed.intersection(core.cpus)))) for core in self.state.cores]
        return with_pinning(sized, together, [core for core in cores if core.cpus])

    def state_of(self, guest: Host) -> GuestState | None:
        """Return what the hypervisor has reported of a guest, or None if the guest does not exist."""
        return self.state.details.get(guest.guest_or_fail.domain)

    def waves(self) -> list[list[Host]]:
        """Return the existing guests in waves: groups that each fit in the host's memory together."""
        by_name = {guest.name: guest for guest in self.guests}
        return [[by_name[name] for name in wave] for wave in self.capacity.waves(self._sizes())]

    def idle_state(self, needs: HostNeeds) -> str:
        """Return what becomes of the existing guests that a trial does not use. `needs` are the host's own."""
        return idle_state(self.host, self.capacity, self._sizes().values(), needs)

    def default_sizes(self) -> set[int]:
        """Return the memory sizes of the existing guests whose inventory sets none.

        Such a size depends on the experiment that made the guest, so they can differ.
        """
        return {
            self._sizes()[guest.name]
            for guest in self.guests
            if self.state_of(guest) and not guest.guest_or_fail.memory
        }

    def has_mismatched_pinning(self, together: Iterable[Collection[str]]) -> bool:
        """Whether the lab has pinned only some of the guests, or two of one group of `together` to the same CPU.

        One experiment's provisioning does neither. A later one that takes only some of the guests can move those.
        """
        existing = {guest.name: found for guest in self.guests if (found := self.state_of(guest))}
        cpus = {name: set(found.settings.get("pinning") or ()) for name, found in existing.items()}
        planned = {guest.name: guest.guest_or_fail for guest in self.guests}
        left_to_lab = {name for name in existing if planned[name].is_tuned and not planned[name].pinning}
        if len({bool(cpus[name]) for name in left_to_lab}) > 1:
            return True
        pairs = (pair for group in together for pair in itertools.permutations(existing.keys() & group, 2))
        return any(one in left_to_lab and cpus[one] & cpus[other] for one, other in pairs)

    def _sizes(self) -> dict[str, int]:
        """Return the memory of each existing guest."""
        return {guest.name: found.settings["memory"] for guest in self.guests if (found := self.state_of(guest))}


def idle_state(host: Host, capacity: Capacity, sizes: Iterable[int], needs: HostNeeds) -> str:
    """Return what becomes of guests with these amounts of memory while a trial does not use them: "paused" or "saved".

    They are paused if the hypervisor can do that, and all fit beside a trial on the host itself, whose `needs` these
    are. Files that such a trial reads from its page cache take memory too. run.json stores this as `parking`.
    """
    fits = capacity.holds(sizes, needs.memory + needs.data)
    return "paused" if fits and provider_for(host).can_pause else "saved"


def differences(wanted: Guest, found: GuestState) -> dict[str, tuple[Any, Any]]:
    """Return each setting of a guest that is not as wanted, with the wanted and the actual value.

    If the inventory leaves the CPUs, the memory or a tuned guest's pinning unset, any is accepted.
    """
    chosen_by_lab = ("cpus", "memory", "pinning") if wanted.is_tuned else ("cpus", "memory")
    settings = {name: value for name, value in asdict(wanted).items() if value or name not in chosen_by_lab}
    settings |= settings.pop("options")
    return {
        name: (value, found.settings[name])
        for name, value in settings.items()
        if name in found.settings and found.settings[name] != value
    }
