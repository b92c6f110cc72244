"""The client that needs no second machine: one in a network namespace on the target, or on a guest's host."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...common.errors import LabError
from ...model.plan import ClientLink, Host, Series, guests_on
from ...providers import provider_specs
from ..inventory.hosts import Inventory

# The link of a host without guests. RFC 2544 sets 198.18.0.0/15 aside for benchmarks, so no real network has it.
DIRECT_LINK = ClientLink(address="198.19.214.2", gateway="198.19.214.1", prefix_length=30, bridge=None)


def namespace_obstacle(target: Host, inventory: Inventory) -> str | None:
    """Return why a namespace cannot be a target's client, as a clause, or None if it can."""
    if not target.is_guest:
        return None
    if not target.guest:
        return "the lab did not make it, and knows nothing of its host's network"
    provider = provider_specs()[target.guest.hypervisor]
    if not provider.guest_bridge:
        return f"under {provider.title}, its host cannot run the client as metal does"
    if inventory.parent_host(target).hypervisor_or_fail.bridge:
        return "a client on its bridge would need an address of your network"
    return None


def with_client_links(hosts: Mapping[str, Host], series: Iterable[Series], inventory: Inventory) -> dict[str, Host]:
    """Return the hosts, with a link for each one that runs clients in a namespace.

    If a client must reach the host's guests, its link joins their bridge. Metal is then reached over that bridge too.
    """
    targets: dict[str, list[Host]] = {}
    for one in series:
        if one.fields.has_namespace_client:
            targets.setdefault(one.fields.peer.target, []).append(hosts[one.fields.target])
    linked = dict(hosts)
    for name, served in targets.items():
        guest = next((target for target in served if target.guest), None)
        linked[name] = replace(hosts[name], client_link=_bridged_link(guest, inventory) if guest else DIRECT_LINK)
    return linked


def _bridged_link(guest: Host, inventory: Inventory) -> ClientLink:
    """Return a link into a guest's network, with the highest address that no guest of its host has."""
    hypervisor = inventory.parent_host(guest).hypervisor_or_fail
    subnet = ipaddress.IPv4Network(hypervisor.subnet)
    gateway, *others = map(str, subnet.hosts())
    taken = {other.address for other in guests_on(guest.lease_host, inventory.hosts.values())}
    free = [address for address in others if address not in taken]
    if not free:
        raise LabError(
            f"inventory host {guest.lease_host}: its guests' subnet, {subnet}, has no address for the client."
        )
    return ClientLink(free[-1], gateway, subnet.prefixlen, provider_specs()[hypervisor.kind].guest_bridge)
