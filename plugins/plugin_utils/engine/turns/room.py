"""Whether the hosts have room for all stacks of a round at once. Only a run can tell, since a plan touches no host."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...common.units import approximate_size
from ...model.plan import Series
from ...runtimes import runtime_specs
from ..context import Context

# The share of a host's memory that the stacks may take. The rest is for its system, and for what estimates miss.
MEMORY_SHARE = 0.75


def lack_of_room(context: Context, group: Sequence[Series]) -> str | None:
    """Return why the series of a group cannot all be alive at once, as a clause, or None if they can."""
    workload = context.plan.workload(group[0])
    memory: Counter[str] = Counter()
    disk: Counter[str] = Counter()
    for series in group:
        memory[series.fields.target] += series.fields.memory_for(workload)
        disk[series.fields.target] += series.fields.disk_for(workload)
    targets = [context.plan.hosts[name] for name in memory]
    for host in targets:
        if host.guest and len(targets) > 1:
            if context.environment(host.name)["guest"]["parking"] != "paused":
                return f"{host.name} does not fit in memory beside the other targets (see guest_memory)"
            if host.lease_host in memory:
                memory[host.lease_host] += context.environment(host.name)["memory"]
    for host in targets:
        if memory[host.name] > MEMORY_SHARE * context.environment(host.name)["memory"]:
            return f"all stacks at once would take {approximate_size(memory[host.name])} of {host.name}'s memory"
        if disk[host.name] and disk[host.name] > _free_disk(context, host.name):
            return f"all stacks at once would take {approximate_size(disk[host.name])} of {host.name}'s disk"
    return None


def _free_disk(context: Context, host: str) -> int:
    """Return the free bytes of the fullest filesystem that trials write to on a host."""
    environment = context.environment(host)
    directories = [environment["data"]]
    for runtime in runtime_specs().values():
        directories += runtime.data_directories(context.needs[host], environment).values()
    return int(min(directory["free"] for directory in directories))
