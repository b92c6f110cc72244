"""How large each guest is, and which of them fit in their host's memory together."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from ..common.errors import LabError
from ..common.units import approximate_size
from .plan import Guest

# Default sizes are multiples of this, so that they survive a new kernel's slightly different total.
STEP = 256 << 20
# With less than this, a host cannot even run the hypervisor.
LEAST_RESERVE = 512 << 20
# A rough allowance for a guest's image, its system disk, and the checkpoint of both disks.
GUEST_SYSTEM_BYTES = 2 << 30


def footprint(memory: int) -> int:
    """Return the bytes of its host's memory that a guest of this size takes.

    That includes the hypervisor's process and page tables. `fits` in providers/libvirt/trial.sh has the same formula.
    """
    return round(memory * 1.01) + (128 << 20)


@dataclass(frozen=True)
class Capacity:
    """The CPUs and memory that a host has for its guests."""

    host: str
    # The CPUs that the host's own processes run on, and all that are online: a guest may be pinned to isolated ones.
    cpus: list[int]
    online: list[int]
    # It is 0 for a cloud, which sets memory aside for each guest that it accepts. Such guests have their sizes.
    memory: int
    # The bytes that the user keeps for the host itself, or None for the default.
    reserve: int | None

    @property
    def for_guests(self) -> int:
        """The bytes of memory that are left for guests. By default the host keeps 5%, and at least 1.25 GiB."""
        return self.memory - (self.reserve or max(5 << 28, round(self.memory * 0.05)))

    def holds(self, sizes: Iterable[int], beside: int = 0) -> bool:
        """Whether guests with these amounts of memory fit at the same time, with `beside` bytes in other use."""
        return not self.memory or sum(map(footprint, sizes)) + beside <= self.for_guests

    def sized(self, guests: Mapping[str, Guest], together: Iterable[Collection[str]]) -> dict[str, Guest]:
        """Return the guests with their CPUs and memory filled in. Raises LabError if they do not fit the host.

        `together` has the groups of guests that must run at the same time. All guests without a size get the same one,
        or they could not be compared.
        """
        if not self.memory:
            return dict(guests)
        groups = [[name] for name in guests] + [[name for name in group if name in guests] for group in together]
        share = min((self._share([guests[name] for name in group]) for group in groups), default=self.memory)
        sized = {name: self._with_size(guest, max(share, STEP)) for name, guest in guests.items()}
        for group in groups:
            self._check_memory({name: sized[name].memory or 0 for name in group})
        for name, guest in guests.items():
            if missing := sorted(set(guest.pinning) - set(self.online)):
                raise LabError(f"The guest_pinning of {name} names CPU {missing[0]}, which {self.host} does not have.")
        return sized

    def waves(self, sizes: Mapping[str, int]) -> list[list[str]]:
        """Divide guests, given with their memory, into groups that each fit in the host, and so can boot at once."""
        waves: list[list[str]] = []
        for name, size in sizes.items():
            wave = next((wave for wave in waves if self.holds([size, *(sizes[other] for other in wave)])), None)
            if wave is None:
                waves.append([name])
            else:
                wave.append(name)
        return waves

    def _with_size(self, guest: Guest, share: int) -> Guest:
        """Return a guest with the default for CPUs and memory where it has none. `share` is the most memory for it."""
        cpus = min(len(self.cpus), guest.most_cpus or len(self.cpus))
        memory = min(share, guest.needed_memory or share)
        return replace(guest, cpus=guest.cpus or cpus, memory=guest.memory or memory)

    def _share(self, group: list[Guest]) -> int:
        """Return the memory for each guest without a size, if the group divides what its other guests leave."""
        sharing = sum(guest.memory is None for guest in group)
        if not sharing:
            return self.memory
        left = self.for_guests - sum(footprint(guest.memory or 0) for guest in group)
        return int(left / 1.01 / sharing) // STEP * STEP

    def _check_memory(self, sizes: Mapping[str, int]) -> None:
        """Raise LabError if these guests cannot run together even when the host keeps only the least reserve."""
        needed = sum(map(footprint, sizes.values()))
        most = self.memory - min(self.reserve or self.memory, LEAST_RESERVE)
        if needed > most:
            who = " and ".join(sizes) + (", which must run together, need" if len(sizes) > 1 else " needs")
            raise LabError(
                f"Too little memory: {who} {approximate_size(needed)}, and {self.host} can spare "
                f"{approximate_size(max(most, 0))} of its {approximate_size(self.memory)}. Lower guest_memory."
            )
