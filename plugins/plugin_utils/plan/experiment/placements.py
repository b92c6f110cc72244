"""A stack's `placement`: the node that its client's pod runs on."""

from __future__ import annotations

from collections.abc import Sequence

from ...config.value import ConfigValue
from ...model.plan import LOCAL, PLACEMENTS
from ...runtimes.kubernetes.cluster import GROUP
from ..inventory.hosts import Inventory
from .clients import unreachable_reason

_NEEDS = {"same_machine": "a second node on the machine", "other_machine": "a node on another machine than"}


def client_for(target: str, placement: str, inventory: Inventory) -> str | None:
    """Return the client for a placement: the first node at that distance that can reach the target, or None."""
    if placement == "same_node":
        return LOCAL
    for name in _nodes_at(target, placement, inventory):
        if not unreachable_reason(target, name, inventory):
            return name
    return None


def no_client_reason(target: str, placement: str, inventory: Inventory) -> str:
    """Return why `client_for` finds no client for a placement."""
    candidates = _nodes_at(target, placement, inventory)
    if candidates:
        client = candidates[0]
        cause = unreachable_reason(target, client, inventory, "leave that out")
        return f"for {placement}, {client} cannot reach {target}: {cause}"
    nodes = ", ".join(f"{name} on {inventory.hosts[name].machine}" for name in inventory.nodes)
    return f"{placement} needs {_NEEDS[placement]} {inventory.hosts[target].machine}, and {GROUP} has {nodes}."


def _nodes_at(target: str, placement: str, inventory: Inventory) -> list[str]:
    """Return the other nodes that are on the target's machine for `same_machine`, or else those on other machines."""
    server = inventory.hosts[target]
    others = (inventory.hosts[name] for name in inventory.nodes if name != target)
    if placement == "same_machine":
        return [host.name for host in others if (host.machine, host.stage) == (server.machine, server.stage)]
    return [host.name for host in others if host.machine != server.machine]


def choose_server(targets: Sequence[str], asked: ConfigValue, inventory: Inventory) -> str:
    """Return the one host of a group that runs the server. The group's other nodes are left to be its clients.

    It is the first node that has a client for the most of the placements in `asked`.
    """
    placements = [item.one_of(PLACEMENTS, "placement") for item in asked.each()]
    nodes = [name for name in targets if name in inventory.nodes] or targets
    return max(nodes, key=lambda name: sum(bool(client_for(name, one, inventory)) for one in placements))
