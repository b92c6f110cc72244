"""Puts an experiment's workloads on its stacks."""

from __future__ import annotations

import ipaddress
from collections.abc import Mapping
from typing import Any

from ..quantities import approximate_size
from .baselines import Baselines, read_baseline
from .benchmarks import Benchmark
from .clients import obstacle
from .inventory import Inventory
from .model import LOCAL, STAGE, Host, Plan, Series, Stack, Workload
from .notes import notes
from .place import Given
from .stacks import Request, idle_fields, read_stacks
from .workloads import WorkloadReader

KEYS = ("name", "description", "stacks", "workloads", "baseline", "seed")
KEYS_WITH_DEFAULTS = {
    "rounds": 10,
    "retries": 1,
    "margin_pct": 2,
    "indicative": False,
    "time_limit": None,
    "reset": False,
}
SMOKE_ROUNDS = 5
MOST_TRIALS = 1_000_000

# Workloads of one shape have the same stacks and baselines.
Shape = tuple[str | None, ...]


def make_plan(
    experiment: Given,
    inventory: Inventory,
    benchmarks: Mapping[str, Benchmark],
    scale: str = "full",
    variables: Mapping[str, Any] | None = None,
) -> Plan:
    fields = _read_fields(experiment)
    is_smoke = scale == "smoke"
    rounds = fields["rounds"].integer(1)
    time_limit = None if fields["time_limit"].value is None else fields["time_limit"].duration(1)

    requests = read_stacks(fields["stacks"], inventory)
    may_be_emulated = any(inventory.may_emulate(request.stack.target) for request in requests)
    workloads = WorkloadReader(benchmarks, variables or {}, is_smoke, time_limit, may_be_emulated).read(
        fields["workloads"]
    )
    examples: dict[Shape, tuple[Workload, Given]] = {}
    for workload, entry in workloads:
        examples.setdefault(_shape(workload), (workload, entry))
    tables = {shape: _stacks_of(workload, entry, requests) for shape, (workload, entry) in examples.items()}
    count = sum(len(tables[_shape(workload)]) for workload, _ in workloads)
    experiment.check_combinations(count, "pairs of a workload and a stack")
    if count * rounds > MOST_TRIALS:
        fields["rounds"].refuse(f"that makes {count * rounds:,} trials, and a plan holds at most {MOST_TRIALS:,}.")

    named = {stack.name: stack for stacks in tables.values() for stack in stacks}
    if "baseline" in fields:
        # Even where every stack has its own.
        read_baseline(fields["baseline"], named, inventory)
    hosts: dict[str, Host] = {}
    pairs: dict[Shape, list[tuple[Stack, str]]] = {shape: [] for shape in tables}
    for shape, (workload, _) in examples.items():
        baselines = Baselines(workload, tables[shape], named, inventory)
        for stack, askers in tables[shape].items():
            _add_hosts(hosts, inventory, workload, stack)
            _check_possible(hosts, inventory, workload, stack, askers[0].entry)
            pairs[shape].append((stack, baselines.choose(stack, askers, fields.get("baseline")).name))
    series = [
        Series(workload.name, stack.name, baseline, hosts[stack.target].machine, STAGE, stack)
        for workload, _ in workloads
        for stack, baseline in pairs[_shape(workload)]
    ]

    used = dict.fromkeys(workload.benchmark for workload, _ in workloads)
    with_server = {workload.benchmark for workload, _ in workloads if workload.server_on}
    return Plan(
        name=fields["name"].text(),
        scale=scale,
        indicative=fields["indicative"].boolean() or is_smoke,
        rounds=min(rounds, SMOKE_ROUNDS) if is_smoke else rounds,
        retries=fields["retries"].integer(0, 10),
        margin_pct=fields["margin_pct"].number(0, 100),
        workloads=[workload for workload, _ in workloads],
        series=series,
        hosts=hosts,
        scripts={name: benchmarks[name].scripts(name in with_server) for name in used},
        notes=notes(requests, [workload for workload, _ in workloads], series, hosts, inventory),
        reset=fields["reset"].boolean(),
    )


def _read_fields(experiment: Given) -> dict[str, Given]:
    fields = {key: experiment.child(key, value) for key, value in {"name": "experiment", **KEYS_WITH_DEFAULTS}.items()}
    fields |= experiment.fields([*KEYS, *KEYS_WITH_DEFAULTS], required=("stacks", "workloads"))
    if isinstance(fields["rounds"].value, dict):
        fields["rounds"].refuse("this release runs a fixed number of rounds. Give that number.")
    if "seed" in fields:
        fields["seed"].integer(0)
    # It goes into run.json as it is.
    if "description" in fields and not isinstance(fields["description"].value, str | int | None):
        fields["description"].expected("text")
    return fields


def _shape(workload: Workload) -> Shape:
    return workload.suite, workload.server_on, *idle_fields(workload)


def _stacks_of(workload: Workload, entry: Given, requests: list[Request]) -> dict[Stack, list[Request]]:
    """Each stack that runs the workload, with every request that it answers."""
    stacks: dict[Stack, list[Request]] = {}
    names: dict[str, Stack] = {}
    for request in (request for request in requests if workload.suite in request.suites):
        stack = request.for_workload(workload)
        stacks.setdefault(stack, []).append(request)
        if names.setdefault(stack.name, stack) != stack:
            request.entry.refuse(f"two different stacks would be called {stack.name}. Rename a host.")
    if not stacks:
        entry.refuse(f"no stack runs '{workload.name}': none has its suite, {workload.suite}.")
    return stacks


def _add_hosts(hosts: dict[str, Host], inventory: Inventory, workload: Workload, stack: Stack) -> None:
    peer = stack.remote_client or stack.target
    for name in (stack.target, peer):
        for used in (name, inventory.hosts[name].lease_host):
            hosts.setdefault(used, inventory.hosts[used])
    server = {"target": stack.target, "peer": peer}.get(workload.server_on or "")
    # The target's address also tells host networking from the other variants.
    for name in filter(None, (server, stack.network and stack.target)):
        if hosts[name].address is None:
            hosts[name] = inventory.with_address(name)


def _check_possible(
    hosts: dict[str, Host], inventory: Inventory, workload: Workload, stack: Stack, entry: Given
) -> None:
    target = hosts[stack.target]
    if stack.storage_driver and not target.has_private_docker:
        entry.refuse(f"storage_driver needs a private daemon, and {target.name} is not in lab_local.")
    if stack.storage_driver and stack.network not in (None, "host"):
        entry.refuse(f"a daemon with its own storage_driver has only network: host, and '{workload.name}' needs one.")
    if stack.network == "macvlan":
        if not (target.macvlan_parent and target.macvlan_address):
            entry.refuse(f"macvlan needs layercost_macvlan_parent and layercost_macvlan_address on {target.name}.")
        if target.macvlan_address.partition("/")[0] == target.address:
            entry.refuse(
                f"the layercost_macvlan_address of {target.name} is the host's own. The container needs a free one."
            )
        if stack.client == LOCAL:
            entry.refuse("macvlan needs a remote client: a host cannot reach its own macvlan containers.")
    if stack.network == "nat" and workload.server_on == "peer" and stack.client == LOCAL:
        entry.refuse(
            f"in '{workload.name}' the container would call its own host, which passes no NAT. "
            "Give it a remote client, or network: host."
        )
    if stack.remote_client and (cause := obstacle(target.name, stack.remote_client, inventory)):
        entry.refuse(f"{stack.remote_client} cannot reach {target.name}: {cause}")
    _check_guest_is_large_enough(target, workload, stack, entry)
    if workload.server_on:
        server = target if workload.server_on == "target" else hosts[stack.remote_client or stack.target]
        if ipaddress.ip_address(server.address or "").is_loopback and (stack.remote_client or stack.network == "nat"):
            entry.refuse(
                f"{server.name} has the loopback address {server.address}, which neither NAT nor another host reaches. "
                "Set its layercost_lab_address."
            )


def _check_guest_is_large_enough(target: Host, workload: Workload, stack: Stack, entry: Given) -> None:
    if not target.guest:
        return
    sizes = {
        "guest_memory": (stack.memory_for(workload), target.guest.memory),
        "guest_disk_size": (0 if stack.storage == "tmpfs" else workload.disk, target.guest.disk_size),
    }
    for variable, (needed, size) in sizes.items():
        if size and needed > size:
            entry.refuse(
                f"'{workload.name}' needs {approximate_size(needed)} on {target.name}, "
                f"whose {variable} is {approximate_size(size)}."
            )
