"""Sizes workloads for each machine. All stacks of one machine get the same sizes and numbers of threads.

A descriptor's rule `auto` says how a parameter follows from the hardware. The hosts are asked for theirs before the
plan is made for good. Until then, and in the playbook `plan`, a small server stands in.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..model.hardware import Hardware
from ..model.plan import Host, Plan, Series, Workload
from ..runtimes import runtime_specs
from .experiment.benchmarks import ASSUMED, Resources

# The cache that is assumed where a host does not say what it has. Few machines have more.
UNKNOWN_CACHE = 256 << 20

# By host, what it has answered. None stands for a host that did not answer.
Answers = Mapping[str, Hardware | None]
# Returns a workload with its `sized` parameters set for these resources, and checked against these series.
Resize = Callable[[Workload, Resources, Sequence[Series]], Workload]


def hosts_to_ask(plan: Plan) -> list[str]:
    """Return the hosts whose hardware decides a size. For one of the lab's guests, that is its host."""
    hosts = (host for series in plan.series if plan.workload(series).sized for host in plan.process_hosts(series))
    return list(dict.fromkeys(host.lease_host if host.guest else host.name for host in hosts))


def with_sizes(plan: Plan, answers: Answers, resize: Resize) -> Plan:
    """Return the plan with its workloads sized for each machine that has answered."""
    hardware = {name: answer for name, answer in answers.items() if answer and name in plan.hosts}
    plan = replace(plan, hardware=hardware)
    answered = {plan.hosts[name].machine for name in hardware}
    by_workload: dict[str, dict[str, list[Series]]] = {}
    for series in plan.series:
        if plan.workload(series).sized:
            by_workload.setdefault(series.workload, {}).setdefault(series.machine, []).append(series)

    workloads = []
    other_sizes: dict[str, list[Workload]] = {}
    for workload in plan.workloads:
        sized = {
            machine: resize(workload, _resources(plan, group), group)
            for machine, group in by_workload.get(workload.name, {}).items()
            if machine in answered
        }
        first = next(iter(sized.values()), workload)
        workloads.append(first)
        for machine, own in sized.items():
            if own != first:
                other_sizes.setdefault(machine, []).append(own)
    machines = dict.fromkeys(machine for groups in by_workload.values() for machine in groups)
    unsized = [machine for machine in machines if machine not in answered]
    return replace(plan, workloads=workloads, other_sizes=other_sizes, unsized=unsized)


def kept_answers(stored: Plan, answers: Answers) -> Answers:
    """Return the answers for a resume. A machine that was sized earlier in the run keeps its sizes."""
    sized = {stored.hosts[name].machine for name in stored.hardware}
    new = {name: answer for name, answer in answers.items() if name in stored.hosts}
    return {name: None if stored.hosts[name].machine in sized else new[name] for name in new} | stored.hardware


def _resources(plan: Plan, group: Sequence[Series]) -> Resources:
    """Return what every one of a workload's stacks on one machine has. The stack with the fewest CPUs decides."""
    on_machine = _hardware_of_machine(plan, group[0].machine)
    counts = [_cpus_of_both_ends(plan, series) for series in group]
    return Resources(
        cpus=min(own for own, __ in counts),
        client_cpus=min(client for __, client in counts),
        cache=max(one.cache or 0 for one in on_machine) or UNKNOWN_CACHE,
        cache_of_one_cpu=max(one.cache_of_one_cpu or 0 for one in on_machine) or UNKNOWN_CACHE,
    )


def _cpus_of_both_ends(plan: Plan, series: Series) -> tuple[int, int]:
    """Return the number of CPUs that a stack can keep busy, and that of its client."""
    stack = series.fields
    peer = plan.hosts[stack.peer.target]
    own = min(_cpus(plan, plan.hosts[name]) for name in stack.targets)
    client = _cpus(plan, peer)
    if plan.workload(series).server_on and peer.machine == series.machine:
        # Two ends on one computer get half of its cores each. See engine/trial/cpus.py.
        client = max(client // 2, 1)
        own = min(own, client)
    if limit := runtime_specs()[stack.runtime].cpu_limit(stack):
        own = min(own, max(math.floor(limit), 1))
    return own, client


def _cpus(plan: Plan, host: Host) -> int:
    """Return a host's number of CPUs. A host that has not answered, as in another stage, has those of its machine."""
    if host.name in plan.hardware:
        return plan.hardware[host.name].cpus
    of_machine = max((one.cpus for one in _hardware_of_machine(plan, host.machine)), default=ASSUMED.cpus)
    if host.guest:
        # Guests of no set size all get the least that one of their hypervisors allows. See guest_sizes.py.
        guests = [other.guest for other in plan.hosts.values() if other.guest and other.machine == host.machine]
        return host.guest.cpus or min(of_machine, *(guest.most_cpus or of_machine for guest in guests))
    return of_machine


def _hardware_of_machine(plan: Plan, machine: str) -> list[Hardware]:
    return [hardware for name, hardware in plan.hardware.items() if plan.hosts[name].machine == machine]
