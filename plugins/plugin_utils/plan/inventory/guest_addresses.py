"""Each guest's address on its host's network, which the plan must know before the guest exists."""

from __future__ import annotations

import hashlib
import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...config.host_variables import HostVariables, read_address, read_interface
from ...config.variables import SUBNET_POSITION
from ...model.plan import Hypervisor
from ...providers import provider_specs


@dataclass(frozen=True)
class Link:
    """A guest's network settings. Without a prefix length, the guest gets its address from DHCP."""

    address: str
    prefix_length: int | None = None
    gateway: str | None = None
    dns: list[str] = field(default_factory=list)

    @property
    def mac(self) -> str:
        """The guest's MAC address. A provider's DHCP server reserves each address for the MAC made from it."""
        return "52:54:00:" + ipaddress.IPv4Address(self.address).packed[1:].hex(":")


def links_of(guests: Sequence[HostVariables], hypervisor: Hypervisor) -> dict[str, Link]:
    """Return the network settings of all guests of one hypervisor, by name. A guest without an address is given one."""
    if hypervisor.network == "bridge":
        return {variables.name: _bridged(variables) for variables in guests}
    # The subnet's first address is the host's.
    usable = [str(address) for address in ipaddress.IPv4Network(hypervisor.subnet).hosts()][1:]
    chosen = {variables.name: address for variables in guests if (address := _fixed(variables, hypervisor, usable))}
    for variables in sorted(guests, key=lambda variables: variables.name):
        setting = variables.setting("guest_address")
        if variables.name not in chosen:
            # The address follows from the guest's name, not from its position, so that a new guest seldom moves
            # another.
            start = int(hashlib.sha256(variables.name.encode()).hexdigest(), 16) % len(usable)
            free = [address for address in usable[start:] + usable[:start] if address not in chosen.values()]
            if not free:
                setting.fail(f"the host's host_{hypervisor.kind}_subnet, {hypervisor.subnet}, has no address left.")
            chosen[variables.name] = free[0]
        if chosen[variables.name] not in usable:
            setting.fail(f"the host's host_{hypervisor.kind}_subnet has only {usable[0]} to {usable[-1]} for guests.")
    if provider_specs()[hypervisor.kind].has_dhcp:
        return {name: Link(address) for name, address in chosen.items()}
    subnet = ipaddress.IPv4Network(hypervisor.subnet)
    return {
        variables.name: Link(chosen[variables.name], subnet.prefixlen, str(subnet[1]), _dns(variables))
        for variables in guests
    }


def _fixed(variables: HostVariables, hypervisor: Hypervisor, usable: Sequence[str]) -> str | None:
    """Return the address in its host's subnet that a guest was given, by the user or by its place in a matrix."""
    setting = variables.setting("guest_address")
    if variables.has("guest_address"):
        if "/" in setting.text():
            setting.fail(f"on a {hypervisor.network} network, give an address of {hypervisor.subnet} with no prefix.")
        return read_address(setting)
    position = variables.optional(SUBNET_POSITION, lambda number: number.integer(least=0))
    if position is not None and position >= len(usable):
        setting.fail(f"the host's host_{hypervisor.kind}_subnet, {hypervisor.subnet}, ends before this guest's place.")
    return None if position is None else usable[position]


def _bridged(variables: HostVariables) -> Link:
    """Return the network settings of a guest on a bridge, which must have a guest_address."""
    setting = variables.setting("guest_address")
    if not variables.has("guest_address"):
        setting.fail("a guest on a bridge needs this: 192.0.2.21/24, or without the prefix what your DHCP gives it.")
    if "/" not in setting.text():
        return Link(read_address(setting))
    interface = ipaddress.IPv4Interface(read_interface(setting))
    gateway = variables.optional("guest_gateway", read_address)
    if gateway and ipaddress.IPv4Address(gateway) not in interface.network:
        variables.setting("guest_gateway").fail(f"{gateway} is not in {interface.network}.")
    return Link(str(interface.ip), interface.network.prefixlen, gateway, _dns(variables))


def _dns(variables: HostVariables) -> list[str]:
    return variables.optional("guest_dns", lambda servers: [read_address(server) for server in servers.each()]) or []
