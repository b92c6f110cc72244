"""A stack's `replicas`: how many there are, the nodes that they run on, and the node that calls them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from ...config.value import ConfigValue
from ...model.plan import NAMESPACE
from ..inventory.hosts import Inventory
from .clients import unreachable_reason

RANGE_KEYS = ("min", "max", "cpu_pct")
MOST_REPLICAS = 100
DEFAULT_CPU_PCT = 50
# A replica is limited to the CPUs that it requests, and the autoscaler ignores a use within a tenth of its target.
MOST_CPU_PCT = 90


def read_replicas(setting: ConfigValue) -> dict[str, Any]:
    """Return one value of `replicas`, a number or an autoscaler's range, as arguments of Stack."""
    if not isinstance(setting.value, dict):
        if isinstance(setting.value, str) and not setting.value.isdigit():
            setting.expected("a number, or a range for the autoscaler such as {min: 1, max: 4}")
        return {"replicas": setting.integer(least=1, most=MOST_REPLICAS), "max_replicas": None, "target_cpu_pct": None}
    fields = setting.fields(RANGE_KEYS, required=("min", "max"))
    least, most = (fields[key].integer(least=1, most=MOST_REPLICAS) for key in ("min", "max"))
    if most <= least:
        fields["max"].fail(f"it must be above min. For a fixed number, write replicas: {least}.")
    target = fields["cpu_pct"].integer(least=1, most=MOST_CPU_PCT) if "cpu_pct" in fields else DEFAULT_CPU_PCT
    return {"replicas": least, "max_replicas": most, "target_cpu_pct": target}


def choose_nodes(group: Sequence[str], clients: Collection[str], inventory: Inventory) -> tuple[str, ...]:
    """Return the hosts of a group that the replicas run on. They are all on one machine, as a series is.

    The `clients` and the lab's own control plane are left out, if the group has other nodes. The machine with the most
    nodes is taken, and of several such the first that does not hold the control plane.
    """
    nodes = [name for name in group if name in inventory.nodes]
    if not nodes:
        # The runtime refuses this host, and says why.
        return (group[0],)
    control_plane = inventory.cluster.control_plane
    nodes = [name for name in nodes if name not in clients] or nodes
    nodes = [name for name in nodes if name != control_plane] or nodes
    alike: dict[tuple[str, str, bool], list[str]] = {}
    for host in map(inventory.hosts.__getitem__, nodes):
        alike.setdefault((host.machine, host.stage, host.is_guest), []).append(host.name)
    busy_machine = inventory.hosts[control_plane].machine if control_plane else None
    return tuple(max(alike.values(), key=lambda names: (len(names), inventory.hosts[names[0]].machine != busy_machine)))


def choose_client(nodes: Sequence[str], inventory: Inventory) -> str:
    """Return what `client: auto` stands for with replicas on these nodes. Only a node reaches their Service.

    It is another node, if possible on another machine and without the lab's control plane, and else a namespace.
    """
    server = inventory.hosts[nodes[0]]
    candidates = [
        host
        for host in map(inventory.hosts.__getitem__, inventory.nodes)
        if host.name not in nodes
        and (host.machine != server.machine or host.stage == server.stage)
        and not any(unreachable_reason(node, host.name, inventory) for node in nodes)
    ]
    if not candidates:
        return NAMESPACE
    control_plane = inventory.cluster.control_plane
    return min(candidates, key=lambda host: (host.machine == server.machine, host.name == control_plane)).name
