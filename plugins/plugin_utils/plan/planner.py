"""Puts an experiment's workloads on its stacks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..config.error_list import ErrorList
from ..config.value import ConfigValue
from ..model.chain import links_for, metal_parents, reference_guests
from ..model.plan import Cluster, Host, Monitor, Plan, Series, Stack, Workload
from ..providers import provider_specs
from ..runtimes import runtime_specs
from .bridges import with_plain_bridges
from .experiment.baselines import Baselines, read_baseline
from .experiment.benchmarks import Benchmark, Resources
from .experiment.client_namespaces import with_client_links
from .experiment.descriptors import DescriptorReader
from .experiment.rounds import read_rounds, with_default_budget
from .experiment.stacks import MOST_INSTANCES, RequestedStack, ignored_fields, read_stacks
from .experiment.workloads import WorkloadReader
from .feasibility import check_fit, check_stack
from .guest_sizes import with_guest_sizes
from .inventory.hosts import Inventory
from .inventory.stages import alternating_stages, check_clients
from .notes import notes, unused_axes
from .same_cpus import with_same_cpus
from .sizing import Answers, with_sizes
from .turns import with_turns

KEYS = ("name", "description", "stacks", "workloads", "baseline", "seed")
KEYS_WITH_DEFAULTS: dict[str, Any] = {
    "rounds": None,
    "boots": None,
    "turns": True,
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
DEFAULT_BOOTS = 5
SMOKE_ROUNDS = 5
SMOKE_BOOTS = 2
MOST_TRIALS = 1_000_000
_SMOKE_CEILINGS = {"rounds": SMOKE_ROUNDS, "boots": SMOKE_BOOTS, "instances": MOST_INSTANCES}
# How each key is read that stands for one plain value.
_SETTINGS: dict[str, Callable[[ConfigValue], Any]] = {
    "name": ConfigValue.text,
    "boots": lambda setting: None if setting.value is None else setting.integer(least=1),
    "time_limit": lambda setting: None if setting.value is None else setting.duration(least=1),
    "retries": lambda setting: setting.integer(least=0, most=10),
    **dict.fromkeys(("margin_pct", "max_failed_pct"), lambda setting: setting.number(least=0, most=100)),
    **dict.fromkeys(("turns", "indicative", "reset", "monitor", "layers"), ConfigValue.boolean),
}

# All that decides which stacks a workload has. Workloads of one shape have the same stacks and baselines,
# so those are worked out once for each shape.
Shape = tuple[str | None, ...]
# The stacks that run a workload, each with all the requests that it stands for.
StackTable = dict[Stack, list[RequestedStack]]
# A workload, with the entry of `workloads` that asked for it.
WorkloadEntry = tuple[Workload, ConfigValue]


def make_plan(
    experiment: ConfigValue,
    inventory: Inventory,
    benchmarks: Mapping[str, Benchmark],
    scale: str = "full",
    variables: Mapping[str, Any] | None = None,
    hardware: Answers | None = None,
) -> Plan:
    """Return the plan of an experiment on an inventory. Raises LabError with the experiment's mistakes.

    `scale` is "full" or "smoke". `variables` has the benchmark roles' variables, which replace their defaults.
    `hardware` has the answers of `sizing.hosts_to_ask`, or is None if those have not been asked.
    """
    fields = _read_fields(experiment)
    is_smoke = scale == "smoke"
    errors = ErrorList()
    settings: dict[str, Any] = {
        key: errors.attempt(partial(read, fields[key]), None) for key, read in _SETTINGS.items()
    }
    smoke = errors.attempt(lambda: _read_smoke(fields["smoke"]), _SMOKE_CEILINGS)
    with errors.collecting():
        rounds, adaptive = read_rounds(fields["rounds"], smoke["rounds"] if is_smoke else None)
    most_instances = smoke["instances"] if is_smoke else MOST_INSTANCES
    requests: list[RequestedStack] = []
    with errors.collecting():
        requests, left_out = read_stacks(fields["stacks"], inventory, most_instances)
    labels = {label.text(): label for request in requests for label in request.workloads}
    descriptors = _descriptor_reader(requests, settings["time_limit"], inventory)
    reader = WorkloadReader(benchmarks, variables or {}, is_smoke, descriptors)
    with errors.collecting():
        entries = reader.read(fields["workloads"], labels)
    errors.raise_if_any()
    has_boots = settings["boots"] is not None
    boots = min(settings["boots"] or DEFAULT_BOOTS, rounds)
    if is_smoke:
        boots = min(boots, smoke["boots"])
    workloads = [workload for workload, __ in entries]
    _check_labels(labels, workloads)

    matrix = _Matrix(entries, requests, labels, inventory)
    if settings["layers"]:
        matrix.add_layer_stacks()
    _check_plan_size(experiment, fields["rounds"], matrix.pair_count, adaptive.most if adaptive else rounds)
    series, hosts = matrix.series_and_hosts(fields.get("baseline"))
    check_clients(series, hosts)
    hosts = with_plain_bridges(with_client_links(hosts, series, inventory), series)
    cluster = _cluster_for(series, inventory)
    if cluster and cluster.control_plane:
        _add_control_plane(hosts, inventory, cluster.control_plane)
        _check_control_plane_stays_up(hosts[cluster.control_plane], series, fields["stacks"])

    flags = list(unused_axes(requests, workloads))
    plan = Plan(
        name=settings["name"],
        scale=scale,
        indicative=settings["indicative"] or is_smoke,
        rounds=rounds,
        adaptive=adaptive,
        retries=settings["retries"],
        margin_pct=settings["margin_pct"],
        workloads=workloads,
        series=series,
        hosts=hosts,
        scripts=_scripts(workloads, benchmarks),
        notes=[*(f"{flag['subject']}: {flag['detail']}" for flag in flags), *left_out],
        reset=settings["reset"],
        max_failed_pct=settings["max_failed_pct"],
        monitors=_monitors(fields["monitor"], hosts, inventory, workloads),
        cluster=cluster,
        flags=flags,
        boots=boots,
        alternating=alternating_stages(series, hosts, inventory.may_reboot, by_hand=has_boots) if boots > 1 else {},
        may_reboot=list(filter(inventory.may_reboot, hosts)),
        titles=_titles(series, hosts),
    )
    if hardware is not None:
        entry_of = {workload.name: entry for workload, entry in entries}
        plan = with_sizes(plan, hardware, partial(_resized, reader, entry_of, hosts, inventory))
    plan = replace(plan, notes=[*plan.notes, *notes(requests, plan.workloads, series, hosts, inventory)])
    if settings["turns"]:
        plan = with_turns(plan)
    if fields["rounds"].value is None:
        plan = with_default_budget(plan)
    return with_same_cpus(with_guest_sizes(plan, inventory))


class _Matrix:
    """Which stacks each workload runs on."""

    def __init__(
        self,
        entries: list[WorkloadEntry],
        requests: list[RequestedStack],
        labels: Collection[str],
        inventory: Inventory,
    ) -> None:
        self._inventory = inventory
        self._workloads = [(workload, _shape(workload, labels)) for workload, __ in entries]
        # The first workload of each shape stands for all of that shape.
        self._examples: dict[Shape, Workload] = {}
        self._tables: dict[Shape, StackTable] = {}
        for workload, entry in entries:
            shape = _shape(workload, labels)
            if shape not in self._tables:
                self._examples[shape] = workload
                self._tables[shape] = _stacks_of(workload, entry, requests, inventory)

    @property
    def pair_count(self) -> int:
        """The number of pairs of a workload and a stack."""
        return sum(len(self._tables[shape]) for __, shape in self._workloads)

    def add_layer_stacks(self) -> None:
        """Add the stacks that a report needs to split each cost into layers, where their runtime can run."""
        metal_of = metal_parents(self._inventory.hosts.values())
        reference_of = reference_guests(self._inventory.hosts.values())
        for table in self._tables.values():
            for stack, requests in list(table.items()):
                for link in links_for(stack, metal_of.get(stack.target), reference_of.get(stack.target)):
                    if not runtime_specs()[link.runtime].refusal_on(self._inventory.hosts[link.target]):
                        table.setdefault(link, [replace(requests[0], baseline=None)])

    def series_and_hosts(self, baseline: ConfigValue | None) -> tuple[list[Series], dict[str, Host]]:
        """Check each pair of a workload and a stack, and return a series for each, with the hosts that they need.

        `baseline` is the experiment's, if it has one.
        """
        named = {stack.name: stack for table in self._tables.values() for stack in table}
        if baseline is not None:
            # A mistake in it is reported even if every stack has a baseline of its own.
            read_baseline(baseline, named, self._inventory)
        hosts: dict[str, Host] = {}
        baselines: dict[tuple[Shape, Stack], str] = {}
        errors = ErrorList()
        for shape, example in self._examples.items():
            chooser = Baselines(example, self._tables[shape], named, self._inventory)
            for stack, requests in self._tables[shape].items():
                with errors.collecting():
                    _add_hosts(hosts, self._inventory, example, stack)
                    check_stack(hosts, self._inventory, example, stack, requests[0].entry)
                    baselines[shape, stack] = chooser.choose(stack, requests, baseline).name
        series = []
        for workload, shape in self._workloads:
            for stack, requests in self._tables[shape].items():
                if (shape, stack) not in baselines:
                    continue
                with errors.collecting():
                    check_fit(hosts, self._inventory, workload, stack, requests[0].entry)
                target = hosts[stack.target]
                series.append(
                    Series(workload.name, stack.name, baselines[shape, stack], target.machine, target.stage, stack)
                )
        errors.raise_if_any()
        return series, hosts


def _resized(
    reader: WorkloadReader,
    entry_of: Mapping[str, ConfigValue],
    hosts: Mapping[str, Host],
    inventory: Inventory,
    workload: Workload,
    resources: Resources,
    group: Sequence[Series],
) -> Workload:
    """Return a workload as it is sized for these resources. Fails if it then no longer fits one of the series."""
    entry = entry_of[workload.name]
    resized = reader.resized(workload, entry, resources)
    for series in group:
        check_fit(hosts, inventory, resized, series.fields, entry)
    return resized


def _read_fields(experiment: ConfigValue) -> dict[str, ConfigValue]:
    """Return the experiment's settings by key, with the defaults of those that it leaves out."""
    fields = {key: experiment.child(key, value) for key, value in {"name": "experiment", **KEYS_WITH_DEFAULTS}.items()}
    fields |= experiment.fields([*KEYS, *KEYS_WITH_DEFAULTS], required=("stacks", "workloads"))
    if "seed" in fields:
        fields["seed"].integer(least=0)
    # The description goes into run.json as it is, so it must be plain text.
    if "description" in fields and not isinstance(fields["description"].value, str | int | None):
        fields["description"].expected("text")
    return fields


def _read_smoke(setting: ConfigValue) -> dict[str, int]:
    """Return the most `rounds`, `boots` and `instances` at smoke scale."""
    return _SMOKE_CEILINGS | {key: value.integer(least=1) for key, value in setting.fields(_SMOKE_CEILINGS).items()}


def _descriptor_reader(
    requests: list[RequestedStack], time_limit: float | None, inventory: Inventory
) -> DescriptorReader:
    """Return a reader whose default time limits allow for the slowest of the requested stacks."""
    may_be_emulated = any(inventory.may_emulate(name) for request in requests for name in request.stack.targets)
    most_instances = max((request.stack.instances for request in requests), default=1)
    return DescriptorReader(time_limit, may_be_emulated, most_instances)


def _check_plan_size(experiment: ConfigValue, rounds: ConfigValue, pair_count: int, most_rounds: int) -> None:
    """Refuse a plan that has too many pairs of a workload and a stack, or too many trials."""
    experiment.check_combinations(pair_count, "pairs of a workload and a stack")
    trials = pair_count * most_rounds
    if trials > MOST_TRIALS:
        rounds.fail(f"that makes {trials:,} trials, and a plan holds at most {MOST_TRIALS:,}.")


def _cluster_for(series: Iterable[Series], inventory: Inventory) -> Cluster | None:
    """Return the inventory's cluster, or None if no series runs on it."""
    if any(runtime_specs()[one.fields.runtime].uses_cluster for one in series):
        return inventory.cluster
    return None


def _add_control_plane(hosts: dict[str, Host], inventory: Inventory, control_plane: str) -> None:
    """Add to `hosts` the host of the lab's own control plane, and the host of its lease."""
    for name in (control_plane, inventory.hosts[control_plane].lease_host):
        hosts.setdefault(name, inventory.hosts[name])


def _check_control_plane_stays_up(control_plane: Host, series: Iterable[Series], stacks: ConfigValue) -> None:
    """Refuse a series that needs the control plane's machine in another stage."""
    for one in series:
        if one.machine == control_plane.machine and one.stage != control_plane.stage:
            stacks.fail(f"{one.stack} needs a reboot of {control_plane.machine}, which holds the control plane.")


def _titles(series: Iterable[Series], hosts: Mapping[str, Host]) -> dict[str, str]:
    """Return the titles of the series' runtimes and of the guests' providers, by their names."""
    runtimes = [runtime_specs()[one.fields.runtime] for one in series]
    providers = [provider_specs()[host.guest.hypervisor] for host in hosts.values() if host.guest]
    return {spec.name: spec.title for spec in runtimes} | {spec.name: spec.title for spec in providers}


def _scripts(workloads: list[Workload], benchmarks: Mapping[str, Benchmark]) -> dict[str, dict[str, str]]:
    """Return the scripts of each benchmark that the workloads use, by phase."""
    used = dict.fromkeys(workload.benchmark for workload in workloads)
    with_server = {workload.benchmark for workload in workloads if workload.server_on}
    with_data = {workload.benchmark for workload in workloads if workload.data}
    return {name: benchmarks[name].scripts(name in with_server, name in with_data) for name in used}


def _monitors(
    setting: ConfigValue, hosts: Mapping[str, Host], inventory: Inventory, workloads: list[Workload]
) -> dict[str, Monitor]:
    """Return the monitor's settings for each machine, or none if the experiment's `monitor` is false."""
    if setting.boolean():
        return {name: inventory.monitor(name) for name, host in hosts.items() if host.lease_host == name}
    for workload in workloads:
        if not workload.parser:
            setting.fail(f"'{workload.name}' has no metrics but the monitor's.")
    return {}


def _shape(workload: Workload, labels: Collection[str]) -> Shape:
    """Return a workload's Shape. None separates its ignored fields from the labels that select it."""
    chosen = workload.labels_among(labels)
    kind = workload.suite, workload.server_on, workload.times_start, "replicable" if workload.replicable else None
    return *kind, *ignored_fields(workload), None, *chosen


def _check_labels(labels: Mapping[str, ConfigValue], workloads: list[Workload]) -> None:
    """Refuse a label in a stack's `workloads` that selects no workload."""
    used = {text for workload in workloads for text in workload.labels_among(labels)}
    for text, label in labels.items():
        if text not in used:
            label.one_of(dict.fromkeys(workload.name.partition(" ")[0] for workload in workloads), "workload")


def _stacks_of(
    workload: Workload, entry: ConfigValue, requests: list[RequestedStack], inventory: Inventory
) -> StackTable:
    """Return the stacks that run a workload. Requests that differ only in fields which it ignores become one stack."""
    stacks: StackTable = {}
    names: dict[str, Stack] = {}
    for request in requests:
        if not request.runs(workload):
            continue
        stack = request.for_workload(workload, inventory)
        stacks.setdefault(stack, []).append(request)
        if names.setdefault(stack.name, stack) != stack:
            request.entry.fail(f"two different stacks would be called {stack.name}. Rename a host.")
    if not stacks:
        named = ", and takes a workload of its name" if any(request.workloads for request in requests) else ""
        entry.fail(f"no stack runs '{workload.name}': none has its suite, {workload.suite}{named}.")
    return stacks


def _add_hosts(hosts: dict[str, Host], inventory: Inventory, workload: Workload, stack: Stack) -> None:
    """Add to `hosts` those that a workload needs on a stack, with an address for each that needs one."""
    for target in stack.targets:
        peer = stack.remote_client or target
        for name in (target, peer):
            for used in (name, inventory.hosts[name].lease_host):
                hosts.setdefault(used, inventory.hosts[used])
        need_address = []
        if workload.server_on == "target":
            need_address.append(target)
        elif workload.server_on and not stack.has_namespace_client:
            need_address.append(peer)
        if stack.network:
            # A trial tells host networking from the other variants by the target's address.
            need_address.append(target)
        if stack.placement:
            need_address.append(peer)
        for name in need_address:
            if hosts[name].address is None:
                hosts[name] = inventory.with_address(name)
