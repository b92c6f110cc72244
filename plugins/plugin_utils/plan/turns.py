"""Decides which workloads take turns, and which run as whole trials. docs/turns.md has the reasons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model.plan import Plan, Series
from ..model.tries import GroupKey
from ..providers import provider_specs
from ..runtimes import runtime_specs

# A power meter gives about one reading a second, which is too few for a shorter trial even if that runs whole.
LEAST_METERED_SECONDS = 4


def with_turns(plan: Plan) -> Plan:
    """Return the plan, with `takes_turns` set in each series whose group can take turns."""
    taking = {_key(group[0]) for group in _candidates(plan)} - whole_trial_reasons(plan).keys()
    return replace(plan, series=[replace(one, takes_turns=_key(one) in taking) for one in plan.series])


def whole_trial_reasons(plan: Plan) -> dict[GroupKey, str]:
    """Return why a group must run as whole trials, as a clause, for each such group whose program could take turns."""
    unpaired = _unpaired_workloads(plan)
    reasons = {}
    for group in _candidates(plan):
        if group[0].workload in unpaired:
            reasons[_key(group[0])] = "a stack's baseline is on another machine or in another stage"
        elif reason := next(_obstacles(plan, group), None):
            reasons[_key(group[0])] = reason
    return reasons


def conductor_host(plan: Plan, group: Sequence[Series]) -> str:
    """Return the host that gives a group its turns: that of all measuring processes, or else their machine's own."""
    hosts = {plan.measuring_host(series).name for series in group}
    if len(hosts) == 1:
        return hosts.pop()
    return plan.hosts[group[0].fields.target].lease_host


def _key(series: Series) -> GroupKey:
    return GroupKey(series.machine, series.stage, series.workload)


def _candidates(plan: Plan) -> list[list[Series]]:
    """Return the groups that have several stacks, and a program that can take turns."""
    return [group for group in plan.groups if len(group) > 1 and plan.workload(group[0]).turns]


def _unpaired_workloads(plan: Plan) -> set[str]:
    """Return the workloads in which some stack shares no rounds with its baseline."""
    unpaired = set()
    for group in plan.groups:
        if not {series.baseline for series in group} <= {series.stack for series in group}:
            unpaired.add(group[0].workload)
    return unpaired


def _obstacles(plan: Plan, group: Sequence[Series]) -> Iterator[str]:
    """Yield each reason why turns would mislead in a group, or could not work."""
    workload = plan.workload(group[0])
    if workload.turns and workload.turns.buffers_writes:
        yield "its buffered writes would reach the disk in another stack's turn"
    for series in group:
        if series.fields.cpus:
            yield f"{series.stack} has a CPU quota, which it would not reach while it waits for most of the time"
        if series.fields.instances > 1:
            yield f"{series.stack} has several instances, which must run at once"
    for name, runtime in runtime_specs().items():
        if refusal := runtime.turns_refusal([one.fields for one in group if one.fields.runtime == name], workload):
            yield refusal
    macvlan_targets = [series.fields.target for series in group if series.fields.network == "macvlan"]
    if len(macvlan_targets) > len(set(macvlan_targets)):
        yield "two containers would need the one macvlan address at once"
    if workload.server_on and "port" not in workload.parameters:
        yield "its servers would all need the same port"
    monitor = plan.monitors.get(plan.monitored_host(plan.hosts[group[0].fields.target]).name)
    if monitor and (monitor.meter or monitor.bmc) and workload.seconds >= LEAST_METERED_SECONDS:
        yield f"the power meter of {group[0].machine} is too slow to tell turns apart"
    yield from _hosts_out_of_reach(plan, group)


def _hosts_out_of_reach(plan: Plan, group: Sequence[Series]) -> Iterator[str]:
    """Yield a reason for each measuring host to which the conductor cannot pass a turn."""
    conductor = conductor_host(plan, group)
    for host in map(plan.measuring_host, group):
        if host.name == conductor:
            continue
        is_own_guest = host.guest is not None and host.lease_host == conductor
        if not is_own_guest or not provider_specs()[host.guest_or_fail.hypervisor].can_relay_turns:
            yield f"turns cannot pass between {conductor} and {host.name}"
