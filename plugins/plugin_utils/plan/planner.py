"""Puts an experiment's workloads on its stacks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..config.value import ConfigValue
from ..model.chain import links_for, metal_parents
from ..model.plan import Host, Monitor, Plan, Series, Stack, Workload
from ..runtimes import runtime_specs
from .experiment.baselines import Baselines, read_baseline
from .experiment.benchmarks import Benchmark
from .experiment.descriptors import DescriptorReader
from .experiment.rounds import read_rounds
from .experiment.stacks import MOST_INSTANCES, Request, idle_fields, read_stacks
from .experiment.workloads import WorkloadReader
from .feasibility import check_fit, check_stack
from .guest_disks import with_room_for_data
from .inventory.hosts import Inventory
from .inventory.stages import check_clients, repeated_baselines
from .notes import notes, unused_axes

KEYS = ("name", "description", "stacks", "workloads", "baseline", "seed")
KEYS_WITH_DEFAULTS: dict[str, Any] = {
    "rounds": 10,
    "retries": 1,
    "margin_pct": 2,
    "indicative": False,
    "time_limit": None,
    "reset": False,
    "max_failed_pct": 1,
    "monitor": True,
    "layers": False,
    "smoke": {},
}
SMOKE_ROUNDS = 5
MOST_TRIALS = 1_000_000

# Workloads of one shape have the same stacks and baselines.
Shape = tuple[str | None, ...]


def make_plan(
    experiment: ConfigValue,
    inventory: Inventory,
    benchmarks: Mapping[str, Benchmark],
    scale: str = "full",
    variables: Mapping[str, Any] | None = None,
) -> Plan:
    fields = _read_fields(experiment)
    is_smoke = scale == "smoke"
    time_limit = None if fields["time_limit"].value is None else fields["time_limit"].duration(1)
    smoke_rounds, smoke_instances = _read_smoke(fields["smoke"])
    rounds, adaptive = read_rounds(fields["rounds"], smoke_rounds if is_smoke else None)

    requests, left_out = read_stacks(fields["stacks"], inventory, smoke_instances if is_smoke else MOST_INSTANCES)
    may_be_emulated = any(inventory.may_emulate(name) for request in requests for name in request.stack.targets)
    descriptors = DescriptorReader(time_limit, may_be_emulated, max(request.stack.instances for request in requests))
    labels = {label.text(): label for request in requests for label in request.workloads}
    workloads = WorkloadReader(benchmarks, variables or {}, is_smoke, descriptors).read(fields["workloads"], labels)
    _check_labels(labels, [workload for workload, __ in workloads])
    shapes = {workload.name: _shape(workload, labels) for workload, __ in workloads}
    examples: dict[Shape, tuple[Workload, ConfigValue]] = {}
    for workload, entry in workloads:
        examples.setdefault(shapes[workload.name], (workload, entry))
    tables = {shape: _stacks_of(*example, requests, inventory) for shape, example in examples.items()}
    if fields["layers"].boolean():
        _add_links(tables.values(), inventory)
    count = sum(len(tables[shapes[workload.name]]) for workload, __ in workloads)
    experiment.check_combinations(count, "pairs of a workload and a stack")
    if (most := count * (adaptive.most if adaptive else rounds)) > MOST_TRIALS:
        fields["rounds"].fail(f"that makes {most:,} trials, and a plan holds at most {MOST_TRIALS:,}.")

    named = {stack.name: stack for stacks in tables.values() for stack in stacks}
    if "baseline" in fields:
        # Even where every stack has its own.
        read_baseline(fields["baseline"], named, inventory)
    hosts: dict[str, Host] = {}
    pairs: dict[Shape, list[tuple[Stack, str]]] = {shape: [] for shape in tables}
    for shape, (workload, __) in examples.items():
        baselines = Baselines(workload, tables[shape], named, inventory)
        for stack, askers in tables[shape].items():
            _add_hosts(hosts, inventory, workload, stack)
            check_stack(hosts, inventory, workload, stack, askers[0].entry)
            pairs[shape].append((stack, baselines.choose(stack, askers, fields.get("baseline")).name))
    for workload, __ in workloads:
        for stack, askers in tables[shapes[workload.name]].items():
            check_fit(hosts, inventory, workload, stack, askers[0].entry)
    series = [
        Series(workload.name, stack.name, baseline, hosts[stack.target].machine, hosts[stack.target].stage, stack)
        for workload, __ in workloads
        for stack, baseline in pairs[shapes[workload.name]]
    ]
    check_clients(series, hosts)
    cluster = inventory.cluster if any(runtime_specs()[one.fields.runtime].uses_cluster for one in series) else None
    if cluster and cluster.control_plane:
        for name in (cluster.control_plane, inventory.hosts[cluster.control_plane].lease_host):
            hosts.setdefault(name, inventory.hosts[name])
        own = hosts[cluster.control_plane]
        for one in (one for one in series if one.machine == own.machine and one.stage != own.stage):
            fields["stacks"].fail(f"{one.stack} needs a reboot of {own.machine}, which holds the control plane.")

    used = dict.fromkeys(workload.benchmark for workload, __ in workloads)
    with_server = {workload.benchmark for workload, __ in workloads if workload.server_on}
    with_data = {workload.benchmark for workload, __ in workloads if workload.data}
    planned = [workload for workload, __ in workloads]
    flags = list(unused_axes(requests, planned))
    plan = Plan(
        name=fields["name"].text(),
        scale=scale,
        indicative=fields["indicative"].boolean() or is_smoke,
        rounds=rounds,
        adaptive=adaptive,
        retries=fields["retries"].integer(0, 10),
        margin_pct=fields["margin_pct"].number(0, 100),
        workloads=planned,
        series=[*series, *repeated_baselines(series, hosts)],
        hosts=hosts,
        scripts={name: benchmarks[name].scripts(name in with_server, name in with_data) for name in used},
        notes=[
            *(f"{flag['subject']}: {flag['detail']}" for flag in flags),
            *left_out,
            *notes(requests, planned, series, hosts, inventory),
        ],
        reset=fields["reset"].boolean(),
        max_failed_pct=fields["max_failed_pct"].number(0, 100),
        monitors=_monitors(fields["monitor"], hosts, inventory, planned),
        cluster=cluster,
        flags=flags,
    )
    return with_room_for_data(plan, inventory)


def _read_fields(experiment: ConfigValue) -> dict[str, ConfigValue]:
    fields = {key: experiment.child(key, value) for key, value in {"name": "experiment", **KEYS_WITH_DEFAULTS}.items()}
    fields |= experiment.fields([*KEYS, *KEYS_WITH_DEFAULTS], required=("stacks", "workloads"))
    if "seed" in fields:
        fields["seed"].integer(0)
    # It goes into run.json as it is.
    if "description" in fields and not isinstance(fields["description"].value, str | int | None):
        fields["description"].expected("text")
    return fields


def _read_smoke(given: ConfigValue) -> tuple[int, int]:
    """The most rounds and instances at smoke scale."""
    ceilings = {"rounds": SMOKE_ROUNDS, "instances": MOST_INSTANCES}
    ceilings |= {key: value.integer(1) for key, value in given.fields(ceilings).items()}
    return ceilings["rounds"], ceilings["instances"]


def _monitors(
    given: ConfigValue, hosts: Mapping[str, Host], inventory: Inventory, workloads: list[Workload]
) -> dict[str, Monitor]:
    if given.boolean():
        return {name: inventory.monitor(name) for name, host in hosts.items() if host.lease_host == name}
    for workload in (workload for workload in workloads if not workload.parser):
        given.fail(f"'{workload.name}' has no metrics but the monitor's.")
    return {}


def _shape(workload: Workload, labels: Collection[str]) -> Shape:
    chosen = workload.labels_among(labels)
    return workload.suite, workload.server_on, workload.times_start, *idle_fields(workload), None, *chosen


def _check_labels(labels: Mapping[str, ConfigValue], workloads: list[Workload]) -> None:
    used = {text for workload in workloads for text in workload.labels_among(labels)}
    for text in (text for text in labels if text not in used):
        labels[text].word(dict.fromkeys(workload.name.partition(" ")[0] for workload in workloads), "workload")


def _stacks_of(
    workload: Workload, entry: ConfigValue, requests: list[Request], inventory: Inventory
) -> dict[Stack, list[Request]]:
    """Each stack that runs the workload, with every request that it answers."""
    stacks: dict[Stack, list[Request]] = {}
    names: dict[str, Stack] = {}
    for request in (request for request in requests if request.runs(workload)):
        stack = request.for_workload(workload, inventory)
        stacks.setdefault(stack, []).append(request)
        if names.setdefault(stack.name, stack) != stack:
            request.entry.fail(f"two different stacks would be called {stack.name}. Rename a host.")
    if not stacks:
        named = ", and takes a workload of its name" * any(request.workloads for request in requests)
        entry.fail(f"no stack runs '{workload.name}': none has its suite, {workload.suite}{named}.")
    return stacks


def _add_links(tables: Iterable[dict[Stack, list[Request]]], inventory: Inventory) -> None:
    parent_host = metal_parents(inventory.hosts.values())
    for stacks in tables:
        for stack, askers in list(stacks.items()):
            for link in links_for(stack, parent_host.get(stack.target)):
                if not runtime_specs()[link.runtime].refusal_on(inventory.hosts[link.target]):
                    stacks.setdefault(link, [replace(askers[0], baseline=None)])


def _add_hosts(hosts: dict[str, Host], inventory: Inventory, workload: Workload, stack: Stack) -> None:
    for target in stack.targets:
        peer = stack.remote_client or target
        for name in (target, peer):
            for used in (name, inventory.hosts[name].lease_host):
                hosts.setdefault(used, inventory.hosts[used])
        server = {"target": target, "peer": peer}.get(workload.server_on or "")
        # The target's address also tells host networking from the other variants.
        for name in filter(None, (server, stack.network and target, stack.placement and peer)):
            if hosts[name].address is None:
                hosts[name] = inventory.with_address(name)
