"""Which host is at the other end of a stack's network benchmarks."""

from __future__ import annotations

import ipaddress

from ...config.value import ConfigValue
from ...model.plan import AUTO, LOCAL, NAMESPACE, Stack
from ...providers import provider_specs
from ..inventory.hosts import CLIENT_KEYWORDS, Inventory
from .client_namespaces import namespace_obstacle

# The prefix length of the addresses on the local lab's switch.
_LAB_PREFIX_LENGTH = 24


def read_clients(setting: ConfigValue, inventory: Inventory) -> list[str]:
    """Return what one value of `client` stands for: `local`, `auto`, `namespace`, a host, or the hosts of a group."""
    if setting.value in CLIENT_KEYWORDS:
        return [setting.text()]
    hosts = inventory.select(setting, inventory.hosts, "client")
    for name in hosts:
        if name in CLIENT_KEYWORDS:
            setting.fail(f"the group's host '{name}' cannot be a client: `client: {name}` has a meaning of its own.")
    return hosts


def client_of(target: str, asked: str, inventory: Inventory) -> str:
    """Return the client of a target, as `Stack.client` has it. `asked` is the stack's `client`.

    `auto` gives all targets of one machine the same client, so that they can be compared. It is a host of lab_clients
    if one will do, and else a namespace, which `check_client` refuses where there can be none.
    """
    hosts = inventory.hosts
    in_namespace = f"{hosts[target].lease_host}/{NAMESPACE}"
    if asked == NAMESPACE:
        return in_namespace
    if asked != AUTO:
        return LOCAL if asked == target else asked
    # The client must also reach the machine's guests behind NAT. If only those had another client, they would have no
    # baseline with the same one.
    alike = [target, *(guest.name for guest in inventory.nat_guests_by_machine.get(hosts[target].machine, ()))]
    others = (name for name in inventory.clients if name not in (target, hosts[target].lease_host))
    usable = (name for name in others if _is_always_there(name, target, inventory))
    return min(
        (name for name in usable if not any(unreachable_reason(one, name, inventory) for one in alike)),
        key=lambda name: (hosts[name].machine == hosts[target].machine, hosts[name].is_target),
        default=in_namespace,
    )


def check_client(stack: Stack, inventory: Inventory, entry: ConfigValue) -> None:
    """Fail at `entry` if the stack's client is to run in a namespace, and that cannot be outside one of its targets."""
    if not stack.has_namespace_client:
        return
    for name in stack.targets:
        target = inventory.hosts[name]
        if obstacle := namespace_obstacle(target, inventory):
            remedy = "Put a host that reaches it into lab_clients"
            if target.guest and target.guest.network == "nat":
                network = provider_specs()[target.guest.hypervisor].remote_client_remedy(target.lease_host)
                remedy = f"{network}, and put another machine into lab_clients"
            entry.fail(
                f"{name} has no client outside it: {obstacle}. {remedy}. "
                "Or write client: local, which measures no NIC, and counts the client's cost as the stack's."
            )


def _is_always_there(client: str, target: str, inventory: Inventory) -> bool:
    """Whether a client is up, as the same system, in every stage of the target's machine.

    A client on the target's own machine is gone, or is another system, in that machine's other stages.
    """
    machine = inventory.hosts[target].machine
    return inventory.hosts[client].machine != machine or len(inventory.stages_by_machine[machine]) == 1


def unreachable_reason(
    one: str, other: str, inventory: Inventory, otherwise: str = "use client: namespace"
) -> str | None:
    """Return why two hosts cannot be the ends of a network benchmark, or None if no reason is known.

    Networks outside the lab are assumed to work. `otherwise` is the last remedy that the reason offers.
    """
    ends = inventory.hosts[one], inventory.hosts[other]
    if ends[0].lease_host == ends[1].lease_host:
        return None
    for end in ends:
        if end.guest and end.guest.network == "nat":
            return (
                f"{end.name} is behind its host's NAT, whose cost would count as the hypervisor's. "
                f"{provider_specs()[end.guest.hypervisor].remote_client_remedy(end.lease_host)}, or {otherwise}."
            )
    hosts = [inventory.hosts[end.lease_host] if end.guest else end for end in ends]
    switches = [inventory.switch(host.name) for host in hosts if host.in_local_lab]
    networks = {host.address and ipaddress.IPv4Interface((host.address, _LAB_PREFIX_LENGTH)).network for host in hosts}
    if switches and not len(set(switches)) == len(networks) == 1:
        return "a host in lab_local reaches only those on its own switch, in its own /24."
    return None
