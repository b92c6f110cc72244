"""Decides which stacks on metal are confined to a guest's CPUs, so that the guest is not charged for having fewer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..model.plan import Plan, Series
from ..runtimes import runtime_specs


def with_same_cpus(plan: Plan) -> Plan:
    """Return the plan, with `cpus_like` set in all stacks on metal of each workload that compares a guest with one."""
    by_workload: dict[tuple[str, str], list[Series]] = {}
    for series in plan.series:
        by_workload.setdefault((series.machine, series.workload), []).append(series)
    models = {key: _guest_to_match(plan, group) for key, group in by_workload.items()}
    confined = []
    for series in plan.series:
        guest = models[series.machine, series.workload]
        is_on_metal = not plan.hosts[series.fields.target].is_guest
        confined.append(replace(series, cpus_like=guest) if guest and is_on_metal else series)
    return replace(plan, series=confined)


def _guest_to_match(plan: Plan, group: Sequence[Series]) -> str | None:
    """Return the largest of the lab's guests whose baseline is on metal, or None if metal must keep its CPUs.

    Metal keeps them if it is compared with several guests at once, or if one of its stacks asks for other CPUs.
    """
    on_metal = {one.stack: one.fields for one in group if not plan.hosts[one.fields.target].is_guest}
    compared = (plan.hosts[one.fields.target] for one in group if one.baseline in on_metal)
    guests = {host.name: host.guest.wanted_cpus for host in compared if host.guest}
    if not guests or any(one.fields.spread or one.fields.placement for one in group):
        return None
    largest = max(guests, key=guests.__getitem__)
    for stack in on_metal.values():
        if (stack.cpus or 0) > guests[largest] or runtime_specs()[stack.runtime].chooses_cpus(stack):
            return None
    return largest
