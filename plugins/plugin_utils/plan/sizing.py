"""Sizes workloads for each machine. All stacks of one machine get the same sizes and numbers of threads.

A descriptor's rule `auto` says how a parameter follows from the hardware. The hosts are asked for theirs before the
plan is made for good. Until then, and in the playbook `plan`, a small server stands in.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..common.units import approximate_size
from ..model.hardware import Hardware
from ..model.plan import Host, Plan, Series, Workload
from ..runtimes import runtime_specs
from .experiment.benchmarks import Resources

MEBIBYTE = 1 << 20
# The cache that is assumed where a host does not say what it has. Few machines have more.
UNKNOWN_CACHE = 256 * MEBIBYTE
# A cache counts as at most this fraction of the memory. STREAM takes twelve times the cache, and so half of the memory.
MEMORY_PER_CACHE = 24

# By host, what it has answered. None stands for a host that did not answer.
Answers = Mapping[str, Hardware | None]
# Returns a workload with its `sized` parameters set for these resources, and checked against these series.
Resize = Callable[[Workload, Resources, Sequence[Series]], Workload]


def hosts_to_ask(plan: Plan) -> list[str]:
    """Return the hosts whose hardware decides a size. For one of the lab's guests, that is its host."""
    hosts = (host for series in plan.series if plan.workload(series).sized for host in plan.process_hosts(series))
    return list(dict.fromkeys(host.lease_host if host.guest else host.name for host in hosts))


def with_sizes(plan: Plan, answers: Answers, resize: Resize) -> Plan:
    """Return the plan with its workloads sized for each machine, unless one that decides those sizes is silent."""
    hardware = {name: answer for name, answer in answers.items() if answer and name in plan.hosts}
    plan = replace(plan, hardware=hardware)
    by_workload: dict[str, list[Series]] = {}
    for series in plan.series:
        if plan.workload(series).sized:
            by_workload.setdefault(series.workload, []).append(series)

    workloads = []
    other_sizes: dict[str, list[Workload]] = {}
    unsized = set()
    notes = list(plan.notes)
    for workload in plan.workloads:
        sized = {}
        for machine, group, compared in _by_machine(by_workload.get(workload.name, [])):
            deciding = {host.machine for series in compared for host in plan.process_hosts(series)}
            if all(_hardware_of_machine(plan, one) for one in deciding):
                resources = _resources(plan, group, compared)
                sized[machine] = resize(workload, resources, group)
                notes += _notes_on_memory(plan, workload, machine, resources)
            else:
                unsized.add(machine)
        first = next(iter(sized.values()), workload)
        workloads.append(first)
        for machine, own in sized.items():
            if own != first:
                other_sizes.setdefault(machine, []).append(own)
    return replace(
        plan,
        workloads=workloads,
        other_sizes=other_sizes,
        unsized=sorted(unsized),
        guessed_cpus=_guessed_cpus(plan, answers),
        notes=notes,
    )


def kept_answers(stored: Plan, answers: Answers) -> Answers:
    """Return the answers for a resume. A machine that was sized earlier in the run keeps its sizes."""
    sized = {stored.hosts[name].machine for name in stored.hardware}
    new = {name: answer for name, answer in answers.items() if name in stored.hosts}
    return {name: None if stored.hosts[name].machine in sized else new[name] for name in new} | stored.hardware


def _guessed_cpus(plan: Plan, answers: Answers) -> dict[str, int]:
    """Return the CPUs that the sizes assume for each of the user's virtual machines that did not answer."""
    silent = (plan.hosts[name] for name in answers if name in plan.hosts and name not in plan.hardware)
    return {
        host.name: _cpus(plan, host) for host in silent if host.is_guest and _hardware_of_machine(plan, host.machine)
    }


def _by_machine(of_workload: Sequence[Series]) -> Iterator[tuple[str, list[Series], Sequence[Series]]]:
    """Yield each machine of a workload, with its own series, and with all that those may be compared with."""
    machine_of = {series.stack: series.machine for series in of_workload}
    is_across_machines = any(machine_of[series.baseline] != series.machine for series in of_workload)
    for machine in dict.fromkeys(machine_of.values()):
        group = [series for series in of_workload if series.machine == machine]
        yield machine, group, of_workload if is_across_machines else group


def _resources(plan: Plan, group: Sequence[Series], compared: Sequence[Series]) -> Resources:
    """Return what each instance has in every one of a workload's stacks on one machine, which are the `group`.

    The stack with the fewest CPUs decides. The caches are the largest of all `compared` series, so that machines which
    are compared with each other work on the same amount of data.
    """
    counts = [_cpus_of_both_ends(plan, series) for series in group]
    machines = [_hardware_of_machine(plan, machine) for machine in {series.machine for series in compared}]
    cache = max(max(one.cache or 0 for one in hosts) or UNKNOWN_CACHE for hosts in machines)
    of_one_cpu = max(max(one.cache_of_one_cpu or 0 for one in hosts) or UNKNOWN_CACHE for hosts in machines)
    # A small virtual machine may report the whole cache of its host.
    memory = min(_memory_of_instance(plan, series) for series in compared)
    most_cache = max(memory // MEMORY_PER_CACHE // MEBIBYTE, 1) * MEBIBYTE
    return Resources(
        cpus=min(own for own, __ in counts),
        client_cpus=min(client for __, client in counts),
        cache=min(cache, most_cache),
        cache_of_one_cpu=min(of_one_cpu, most_cache),
    )


def _memory_of_instance(plan: Plan, series: Series) -> int:
    """Return the bytes of memory that each instance of a stack can have, as far as that is known."""
    stack = series.fields
    shares = [one.memory // stack.instances for one in _hardware_of_machine(plan, series.machine) if one.memory]
    for name, count in Counter(stack.instance_targets).items():
        if (guest := plan.hosts[name].guest) and guest.memory:
            shares.append(guest.memory // count)
    return min(stack.memory or sys.maxsize, *shares, sys.maxsize)


def _notes_on_memory(plan: Plan, workload: Workload, machine: str, resources: Resources) -> Iterator[str]:
    """Yield a note if a lack of memory has kept a workload's data smaller than the machine's cache calls for."""
    cache = max(one.cache or 0 for one in _hardware_of_machine(plan, machine))
    if "size" in workload.sized and resources.cache < cache:
        yield (
            f"A stack of '{workload.name}' on {machine} has too little memory for data well beyond the "
            f"{approximate_size(cache)} of cache there, so a part of it may stay cached."
        )


def _cpus_of_both_ends(plan: Plan, series: Series) -> tuple[int, int]:
    """Return the number of CPUs that each instance of a stack can keep busy, and that of its client."""
    stack = series.fields
    peer = plan.hosts[stack.peer.target]
    own = min(_cpus(plan, plan.hosts[name]) for name in stack.targets)
    client = _cpus(plan, peer)
    if plan.workload(series).server_on and peer.machine == series.machine:
        # Two ends on one computer get half of its cores each. See engine/trial/cpus.py.
        client = max(client // 2, 1)
        own = min(own, client)
    # Instances on several guests of one machine share its CPUs too.
    of_machine = max(one.cpus for one in _hardware_of_machine(plan, series.machine)) or sys.maxsize
    on_one_target = math.ceil(stack.instances / len(stack.targets))
    own = max(min(own // on_one_target, of_machine // stack.instances), 1)
    client = max(client // stack.instances, 1)
    if limit := runtime_specs()[stack.runtime].cpu_limit(stack):
        own = min(own, max(math.floor(limit), 1))
    return own, client


def _cpus(plan: Plan, host: Host) -> int:
    """Return a host's number of CPUs. A host that has not answered, as in another stage, has those of its machine."""
    if host.name in plan.hardware:
        return plan.hardware[host.name].cpus
    of_machine = max(one.cpus for one in _hardware_of_machine(plan, host.machine)) or 1
    if host.guest:
        # Guests of no set size all get the least that one of their hypervisors allows. See guest_sizes.py.
        guests = [other.guest for other in plan.hosts.values() if other.guest and other.machine == host.machine]
        return host.guest.cpus or min(of_machine, *(guest.most_cpus or of_machine for guest in guests))
    return of_machine


def _hardware_of_machine(plan: Plan, machine: str) -> list[Hardware]:
    return [hardware for name, hardware in plan.hardware.items() if plan.hosts[name].machine == machine]
