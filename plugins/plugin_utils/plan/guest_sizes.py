"""Sizes the guests whose inventory sets no size, by what the plan needs.

All such guests of one machine get the same size, under whichever hypervisor, or they could not be compared.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

from ..model.plan import Host, Plan, Series, Workload
from .inventory.hosts import Inventory
from .needs import needs_by_host

# Sizes are multiples of these, so that similar experiments ask for the same ones. A new size of the disk remakes a
# guest, and one of the memory restarts it.
DISK_STEP = 8 << 30
MEMORY_STEP = 1 << 30
# The factors that allow for the space which a filesystem keeps for itself, and for what estimates of memory miss.
DISK_ALLOWANCE = 1.1
MEMORY_ALLOWANCE = 1.35
# The memory for a guest's system and its container engine.
SYSTEM_MEMORY = 1 << 30
LEAST_MEMORY = 2 << 30


def with_guest_sizes(plan: Plan, inventory: Inventory) -> Plan:
    """Return the plan with each guest's `most_cpus` and `needed_memory`, and with data disks that are large enough."""
    by_machine: dict[str, list[Host]] = {}
    for host in plan.hosts.values():
        if host.guest:
            by_machine.setdefault(host.machine, []).append(host)
    if not by_machine:
        return plan
    needs, memory = needs_by_host(plan), _memory_by_target(plan)
    hosts = dict(plan.hosts)
    for guests in by_machine.values():
        most_cpus = min(filter(None, (host.guest_or_fail.most_cpus for host in guests)))
        most_memory = max((memory[host.name] for host in guests if not host.guest_or_fail.memory), default=0)
        needed_memory = max(LEAST_MEMORY, _rounded_up(most_memory * MEMORY_ALLOWANCE + SYSTEM_MEMORY, MEMORY_STEP))
        open_disks = [host.name for host in guests if not inventory.has_disk_size(host.name)]
        disk_size = _rounded_up(max((needs[name].disk for name in open_disks), default=0) * DISK_ALLOWANCE, DISK_STEP)
        for host in guests:
            guest = replace(host.guest_or_fail, most_cpus=most_cpus, needed_memory=needed_memory)
            if host.name in open_disks:
                guest = replace(guest, disk_size=max(guest.disk_size, disk_size))
            hosts[host.name] = replace(host, guest=guest)
    return replace(plan, hosts=hosts)


def _memory_by_target(plan: Plan) -> Counter[str]:
    """Return the most bytes of memory that each target needs at one time. Stacks that take turns are alive at once."""
    most: Counter[str] = Counter()
    for group in plan.groups:
        at_once: Counter[str] = Counter()
        for series in group:
            if series.takes_turns:
                at_once += _memory_of_trial(plan.workload(series), series)
            else:
                at_once |= _memory_of_trial(plan.workload(series), series)
        most |= at_once
    return most


def _memory_of_trial(workload: Workload, series: Series) -> Counter[str]:
    """Return a trial's bytes of memory by target, with room to cache its files, as a host with more memory would."""
    stack = series.fields
    bypasses_cache = workload.suite == "disk" and not workload.cached
    each = stack.memory_for(workload) + (0 if bypasses_cache else stack.disk_for(workload))
    return Counter({target: count * each for target, count in Counter(stack.instance_targets).items()})


def _rounded_up(size: float, step: int) -> int:
    return math.ceil(size / step) * step
