"""A host's guests as they were found there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..model.guest_sizes import Capacity
from ..model.plan import Guest, Host
from ..providers import GuestState, HostState, provider_for


@dataclass(frozen=True)
class HostCapacity:
    host: Host
    guests: Sequence[Host]
    state: HostState

    @property
    def capacity(self) -> Capacity:
        return Capacity(
            self.host.name,
            self.state.cpus,
            self.state.online,
            self.state.memory,
            self.host.hypervisor_or_fail.memory_reserve,
        )

    def found(self, guest: Host) -> GuestState | None:
        return self.state.found.get(guest.guest_or_fail.domain)

    def waves(self) -> list[list[Host]]:
        """Of the guests that exist."""
        by_name = {guest.name: guest for guest in self.guests}
        return [[by_name[name] for name in wave] for wave in self.capacity.waves(self._sizes())]

    def idle_state(self, beside: int) -> str:
        """What becomes of guests outside a trial, where a trial on the host itself needs this much memory."""
        fits = self.capacity.holds(self._sizes().values(), beside)
        return "paused" if fits and provider_for(self.host).can_pause else "saved"

    def default_sizes(self) -> set[int]:
        """The memory of those whose size was left to the host, which depends on the experiment that made them."""
        return {
            self._sizes()[guest.name] for guest in self.guests if self.found(guest) and not guest.guest_or_fail.memory
        }

    def _sizes(self) -> dict[str, int]:
        return {guest.name: found.settings["memory"] for guest in self.guests if (found := self.found(guest))}


def differences(wanted: Guest, found: GuestState) -> dict[str, tuple[Any, Any]]:
    """Each setting that is not as wanted, with both values. A size that is left to the host fits any."""
    settings = {name: value for name, value in asdict(wanted).items() if value or name not in ("cpus", "memory")}
    settings |= settings.pop("options")
    return {
        name: (value, found.settings[name])
        for name, value in settings.items()
        if name in found.settings and found.settings[name] != value
    }
