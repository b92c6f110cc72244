"""What the lab's guests take of their host's memory and disk."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..model.guest_sizes import GUEST_SYSTEM_BYTES, footprint
from ..model.needs import HostNeeds
from ..model.plan import Guest


def guest_memory(guest: Guest) -> int:
    """Return the bytes of memory that a guest gets if its host has them."""
    return guest.memory or guest.needed_memory or 0


def guest_disk(guest: Guest) -> int:
    """Return about how many bytes of its host's disk a guest takes. Its data disk is allocated in full."""
    return guest.disk_size + GUEST_SYSTEM_BYTES


def memory_at_once(guests: Mapping[str, Guest], needs: HostNeeds) -> int:
    """Return the bytes of a host's memory that the largest set of guests takes which must run together."""
    sets = ([guests[name] for name in names] for names in needs.together)
    return max((sum(footprint(guest_memory(guest)) for guest in together) for together in sets), default=0)


def saved_bytes(guests: Iterable[Guest]) -> int:
    """Return the most bytes of disk that these guests take while all of them are saved."""
    return sum(map(guest_memory, guests))
