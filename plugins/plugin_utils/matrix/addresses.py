"""A matrix's ranges of addresses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from ..config.value import ConfigValue

# The value of `addresses` that stands for the NAT or routed subnet of each guest's host.
SUBNET = "subnet"
_FORM = f"a range such as 192.0.2.21-192.0.2.60/24, or `{SUBNET}`"


@dataclass(frozen=True)
class AddressRange:
    """Consecutive IPv4 addresses. With a prefix length they are static addresses on a bridge."""

    first: IPv4Address
    last: IPv4Address
    prefix_length: int | None
    setting: ConfigValue

    def address(self, position: int) -> str:
        """Return the address at a position, counted from 0, as a value of guest_address."""
        address = self.first + position
        return str(address) if self.prefix_length is None else f"{address}/{self.prefix_length}"

    def check_holds(self, position: int, guest: str, hint: str = "") -> None:
        """Fail if the range ends before a guest's position."""
        size = int(self.last) - int(self.first) + 1
        if position >= size:
            self.setting.fail(
                f"the range is too small: it has {size} addresses, and {guest} needs number {position + 1}. "
                f"Move its end. {hint}"
            )


def read_range(setting: ConfigValue) -> AddressRange | None:
    """Return a value of `addresses` as a range, or None for `subnet`."""
    if setting.value == SUBNET:
        return None
    found = re.fullmatch(r"\s*([0-9.]+)\s*-\s*([0-9.]+)(?:/([0-9]{1,2}))?\s*", str(setting.value))
    if not found:
        setting.expected(_FORM)
    try:
        first, last = IPv4Address(found[1]), IPv4Address(found[2])
    except ValueError:
        setting.expected(_FORM)
    if last < first:
        setting.fail(f"the range ends at {last}, before its start.")
    prefix_length = int(found[3]) if found[3] else None
    if prefix_length is not None:
        _check_in_one_network(first, last, prefix_length, setting)
    return AddressRange(first, last, prefix_length, setting)


def _check_in_one_network(first: IPv4Address, last: IPv4Address, prefix_length: int, setting: ConfigValue) -> None:
    if not 1 <= prefix_length <= 30:
        setting.fail(f"/{prefix_length} is not the prefix of a network with room for guests. Use /1 to /30.")
    network = IPv4Network((first, prefix_length), strict=False)
    if first < network[1] or last > network[-2]:
        setting.fail(f"the network {network} has only {network[1]} to {network[-2]} for hosts.")
