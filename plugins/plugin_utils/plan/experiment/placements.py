"""A stack's `placement`: the node that its client's pod runs on."""

from __future__ import annotations

from collections.abc import Sequence

from ...config.value import ConfigValue
from ...model.plan import LOCAL, PLACEMENTS
from ...runtimes.kubernetes.cluster import GROUP
from ..inventory.hosts import Inventory
from .clients import obstacle

_NEEDS = {"same_machine": "a second node on the machine", "other_machine": "a node on another machine than"}


def client_for(target: str, placement: str, inventory: Inventory) -> str | None:
    """The first node that is so far from the target, and can reach it."""
    if placement == "same_node":
        return LOCAL
    return next((name for name in _at(target, placement, inventory) if not obstacle(target, name, inventory)), None)


def shortage(target: str, placement: str, inventory: Inventory) -> str:
    for name in _at(target, placement, inventory)[:1]:
        return f"for {placement}, {name} cannot reach {target}: {obstacle(target, name, inventory, 'leave that out')}"
    nodes = ", ".join(f"{name} on {inventory.hosts[name].machine}" for name in inventory.nodes)
    return f"{placement} needs {_NEEDS[placement]} {inventory.hosts[target].machine}, and {GROUP} has {nodes}."


def _at(target: str, placement: str, inventory: Inventory) -> list[str]:
    own = inventory.hosts[target]
    others = (inventory.hosts[name] for name in inventory.nodes if name != target)
    if placement == "same_machine":
        return [host.name for host in others if (host.machine, host.stage) == (own.machine, own.stage)]
    return [host.name for host in others if host.machine != own.machine]


def one_server(targets: Sequence[str], asked: ConfigValue, inventory: Inventory) -> str:
    """A group stands for its first node that has the most of these placements: the others are its clients."""
    placements = [item.word(PLACEMENTS, "placement") for item in asked.each()]
    nodes = [name for name in targets if name in inventory.nodes] or targets
    return max(nodes, key=lambda name: sum(bool(client_for(name, one, inventory)) for one in placements))
