"""Each guest's address on its host's network, which the plan must know before the guest exists."""

from __future__ import annotations

import hashlib
import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...config.error_list import ErrorList
from ...config.host_variables import HostVariables, read_address, read_interface
from ...config.value import ConfigValue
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


def links_of(guests: Sequence[HostVariables], hypervisor: Hypervisor, errors: ErrorList) -> dict[str, Link]:
    """Return the network settings of all guests of one hypervisor, by name. A guest without an address is given one.

    A guest whose settings are wrong is left out, and the mistake is added to `errors`.
    """
    links = {}
    if hypervisor.network == "bridge":
        for variables in guests:
            with errors.collecting():
                links[variables.name] = _bridged(variables, hypervisor)
        return links
    subnet = ipaddress.IPv4Network(hypervisor.subnet)
    addresses = _addresses_in_subnet(guests, hypervisor, errors)
    for variables in guests:
        if variables.name not in addresses:
            continue
        with errors.collecting():
            if provider_specs()[hypervisor.kind].has_dhcp:
                links[variables.name] = Link(addresses[variables.name])
            else:
                links[variables.name] = Link(
                    addresses[variables.name], subnet.prefixlen, str(subnet[1]), _dns(variables)
                )
    return links


def _addresses_in_subnet(guests: Sequence[HostVariables], hypervisor: Hypervisor, errors: ErrorList) -> dict[str, str]:
    """Return the address of each guest in its host's own subnet: its guest_address, or else a free one."""
    # The subnet's first address is the host's.
    usable = [str(address) for address in ipaddress.IPv4Network(hypervisor.subnet).hosts()][1:]
    chosen = {}
    for variables in guests:
        with errors.collecting():
            if variables.has("guest_address"):
                chosen[variables.name] = _given_address(variables.setting("guest_address"), hypervisor, usable)
            elif variables.has(SUBNET_POSITION):
                chosen[variables.name] = _address_in_matrix(variables, hypervisor, usable)
    for variables in sorted(guests, key=lambda variables: variables.name):
        if variables.has("guest_address") or variables.has(SUBNET_POSITION):
            continue
        # The address follows from the guest's name, not from its position, so that a new guest seldom moves another.
        start = int(hashlib.sha256(variables.name.encode()).hexdigest(), 16) % len(usable)
        free = [address for address in usable[start:] + usable[:start] if address not in chosen.values()]
        with errors.collecting():
            if not free:
                variables.setting("guest_address").fail(
                    f"the host's host_{hypervisor.kind}_subnet, {hypervisor.subnet}, has no address left."
                )
            chosen[variables.name] = free[0]
    return chosen


def _given_address(setting: ConfigValue, hypervisor: Hypervisor, usable: list[str]) -> str:
    """Return a guest_address, which must be among the `usable` ones of the host's own subnet."""
    if "/" in setting.text():
        setting.fail(
            f"an address with a prefix is for a guest on a bridge, and its host's host_{hypervisor.kind}_network is "
            f"{hypervisor.network}. Set that to bridge, or leave this out, or give one from {usable[0]} to "
            f"{usable[-1]} with no prefix."
        )
    address = read_address(setting)
    if address not in usable:
        setting.fail(f"the host's host_{hypervisor.kind}_subnet has only {usable[0]} to {usable[-1]} for guests.")
    return address


def _address_in_matrix(variables: HostVariables, hypervisor: Hypervisor, usable: list[str]) -> str:
    """Return the address that a guest has by its place in a matrix."""
    position = variables.setting(SUBNET_POSITION).integer(least=0)
    if position >= len(usable):
        variables.setting("guest_address").fail(
            f"the host's host_{hypervisor.kind}_subnet, {hypervisor.subnet}, ends before this guest's place."
        )
    return usable[position]


def _bridged(variables: HostVariables, hypervisor: Hypervisor) -> Link:
    """Return the network settings of a guest on a bridge, which must have a guest_address."""
    setting = variables.setting("guest_address")
    if not variables.has("guest_address"):
        setting.fail(provider_specs()[hypervisor.kind].address_advice)
    if "/" not in setting.text():
        return Link(read_address(setting))
    interface = ipaddress.IPv4Interface(read_interface(setting))
    gateway = variables.optional("guest_gateway", read_address)
    if gateway and ipaddress.IPv4Address(gateway) not in interface.network:
        variables.setting("guest_gateway").fail(f"{gateway} is not in {interface.network}.")
    return Link(str(interface.ip), interface.network.prefixlen, gateway, _dns(variables))


def _dns(variables: HostVariables) -> list[str]:
    return variables.optional("guest_dns", lambda servers: [read_address(server) for server in servers.each()]) or []
