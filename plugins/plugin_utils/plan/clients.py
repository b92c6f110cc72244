"""Which host is at the other end of a stack's network benchmarks."""

from __future__ import annotations

import ipaddress

from .inventory import CLIENT_KEYWORDS, Inventory
from .model import AUTO, LOCAL
from .place import Given

# That of the addresses on the local lab's switch.
_LAB_PREFIX_LENGTH = 24


def read_clients(given: Given, inventory: Inventory) -> list[str]:
    if given.value in CLIENT_KEYWORDS:
        return [given.text()]
    hosts = inventory.select(given, inventory.hosts, "client")
    for name in (name for name in hosts if name in CLIENT_KEYWORDS):
        given.refuse(f"the group's host '{name}' cannot be a client: `client: {name}` has a meaning of its own.")
    return hosts


def client_of(target: str, asked: str, inventory: Inventory) -> str:
    """LOCAL, or another host. `auto` gives the targets of one machine the same client, so that they compare."""
    if asked != AUTO:
        return LOCAL if asked == target else asked
    hosts = inventory.hosts
    usable = (name for name in inventory.clients if name != target and can_reach(target, name, inventory))
    return min(
        usable, key=lambda name: (hosts[name].machine == hosts[target].machine, hosts[name].is_target), default=LOCAL
    )


def can_reach(one: str, other: str, inventory: Inventory) -> bool:
    """The local lab has no route out of its switch. Of other networks nothing is known."""
    hosts = inventory.hosts[one], inventory.hosts[other]
    switches = [inventory.switch(host.name) for host in hosts if host.has_private_docker]
    if not switches:
        return True
    networks = {host.address and ipaddress.IPv4Interface((host.address, _LAB_PREFIX_LENGTH)).network for host in hosts}
    return len(set(switches)) == len(networks) == 1
