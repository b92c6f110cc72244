"""The experiment's `stacks`, multiplied out and checked."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...config.error_list import ErrorList
from ...config.value import ConfigValue
from ...model.plan import AUTO, NATIVE, PLACEMENTS, SUITES, Stack, Workload
from ...runtimes import RuntimeSpec, runtime_specs
from ...runtimes.engine_args import read_engine_args
from ..inventory.hosts import Inventory
from .clients import client_of, read_clients
from .placements import choose_server, client_for, no_client_reason
from .replicas import choose_client, choose_nodes, read_replicas
from .spread import read_spread
from .variants import check_variants, read_storage_driver, read_variant

# The fields that only some runtimes have.
RUNTIME_KEYS = (
    "rootless",
    "storage",
    "storage_driver",
    "network",
    "network_mode",
    "limits",
    "engine_args",
    "placement",
    "replicas",
)
_COMMON_KEYS = ("target", "runtime", "client", "instances")
FIELD_KEYS = (*_COMMON_KEYS, *RUNTIME_KEYS)
ENTRY_KEYS = (*FIELD_KEYS, "spread", "suites", "workloads", "baseline", "optional")
MOST_INSTANCES = 256
# The value of `limits` that stands for the CPUs and memory of the guests on the target's machine.
LIKE_GUESTS = "like_guests"
# Among the choices of an entry with `replicas`, the key of the nodes that those run on.
_REPLICA_NODES = "replica_nodes"


@dataclass(frozen=True)
class RequestedStack:
    """A stack as an entry of `stacks` asks for it, before a workload drops the fields that make no difference to it."""

    stack: Stack
    suites: tuple[str, ...]
    baseline: ConfigValue | None
    entry: ConfigValue
    # The entry's `workloads`: the labels of the only workloads that the stack runs. Empty for all.
    workloads: tuple[ConfigValue, ...] = ()

    def runs(self, workload: Workload) -> bool:
        """Whether the entry's `suites` and `workloads` let this stack run a workload."""
        is_chosen = not self.workloads or workload.labels_among(label.text() for label in self.workloads)
        return bool(is_chosen) and workload.suite in self.suites

    def for_workload(self, workload: Workload, inventory: Inventory) -> Stack:
        """Return the stack without the fields that make no difference to a workload.

        A guest's boot is always native.
        """
        if workload.boots(inventory.hosts[self.stack.target]):
            return Stack(self.stack.target, NATIVE, instances=self.stack.instances, spread=self.stack.spread)
        cleared: dict[str, Any] = dict.fromkeys(ignored_fields(workload))
        return replace(self.stack, **cleared)


def ignored_fields(workload: Workload) -> list[str]:
    """Return the fields of a stack that make no difference to a workload."""
    ignored = []
    if "storage" not in workload.axes:
        ignored += ["storage", "storage_driver"]
    if "network" not in workload.axes and not workload.server_on:
        ignored += ["network", "network_mode"]
    # A start is timed by one host's clock, so its client is never elsewhere.
    if not workload.server_on or workload.times_start:
        ignored += ["client", "placement"]
    return ignored


def read_stacks(
    entries: ConfigValue, inventory: Inventory, most_instances: int
) -> tuple[list[RequestedStack], list[str]]:
    """Return every stack that the entries of `stacks` ask for, and notes on the optional ones that were left out.

    A larger number of instances than `most_instances` is reduced to that.
    """
    requests: list[RequestedStack] = []
    left_out: list[str] = []
    errors = ErrorList()
    for entry in entries.each():
        with errors.collecting():
            requests += _read_entry(entry, inventory, most_instances, len(requests), left_out)
    errors.raise_if_any()
    if not requests:
        lacking = (
            item.text()
            for entry in entries.each()
            if "target" in entry.fields()
            for item in entry.fields()["target"].each()
        )
        causes = left_out or [f"The inventory has no host in {' or '.join(dict.fromkeys(lacking))}."]
        entries.fail(f"no stack is left. {' '.join(causes)}")
    return requests, list(dict.fromkeys(left_out))


def read_field(key: str, setting: ConfigValue, inventory: Inventory) -> list[dict[str, Any]]:
    """Return every value that one field of an entry stands for, each as arguments of Stack."""
    if key == "limits":
        return [limits for item in setting.each() for limits in _limits(item)]
    if key == "replicas":
        return [read_replicas(item) for item in setting.each()]
    readers: dict[str, Callable[[ConfigValue], list[Any]]] = {
        "target": lambda item: inventory.select(item, inventory.targets, "target"),
        "client": lambda item: read_clients(item, inventory),
        "instances": lambda item: [item.integer(least=1, most=MOST_INSTANCES)],
        "runtime": lambda item: [item.one_of((*runtime_specs(), AUTO), "runtime")],
        "storage": lambda item: [read_variant(item, "storage")],
        "network": lambda item: [read_variant(item, "network")],
        "network_mode": lambda item: [read_variant(item, "network_mode")],
        "rootless": lambda item: [item.boolean()],
        "placement": lambda item: [item.one_of(PLACEMENTS, "placement")],
        "storage_driver": lambda item: [read_storage_driver(item)],
        "engine_args": lambda item: [read_engine_args(item)],
    }
    return [{key: value} for item in setting.each() for value in readers[key](item)]


def _read_entry(
    entry: ConfigValue, inventory: Inventory, most_instances: int, earlier: int, left_out: list[str]
) -> Iterator[RequestedStack]:
    """Yield the stacks of one entry. `earlier` is the number of those before it, and notes are added to `left_out`."""
    _refuse_misplaced(entry.fields())
    required = ("runtime",) if "spread" in entry.fields() else ("target", "runtime")
    fields = entry.fields(ENTRY_KEYS, required)
    is_optional = "optional" in fields and fields["optional"].boolean()
    if is_optional and "target" in fields and not any(inventory.has(item.text()) for item in fields["target"].each()):
        return
    suites = tuple(suite.one_of(SUITES, "suite") for suite in fields["suites"].each()) if "suites" in fields else SUITES
    chosen = tuple(fields["workloads"].each()) if "workloads" in fields else ()
    axes = _read_axes(fields, inventory)
    if "spread" in fields:
        axes.insert(0, [one for item in fields["spread"].each() for one in read_spread(item, inventory, left_out)])
    entry.check_combinations(earlier + math.prod(len(choices) for choices in axes), "stacks")
    for stack in _multiply(axes, inventory, entry, left_out, is_optional):
        shrunk = replace(stack, instances=most_instances) if stack.instances > most_instances else stack
        yield RequestedStack(shrunk, suites, fields.get("baseline"), entry, chosen)


def _read_axes(fields: dict[str, ConfigValue], inventory: Inventory) -> list[list[dict[str, Any]]]:
    """Return the choices of each field of an entry, as from `read_field`. Refuses what its runtimes do not have."""
    errors = ErrorList()
    axes = {}
    for key in FIELD_KEYS:
        if key in fields:
            with errors.collecting():
                axes[key] = read_field(key, fields[key], inventory)
    errors.raise_if_any()
    targets = [choice["target"] for choice in axes.get("target", ())] or inventory.targets
    names = {_runtime_on(target, choice["runtime"], inventory) for choice in axes["runtime"] for target in targets}
    runtimes = [runtime_specs()[name] for name in sorted(names)]
    # With `runtime: [native, docker]`, `storage` applies only to Docker. With `runtime: native` alone it is an error.
    for key in RUNTIME_KEYS:
        if key in fields and not any(key in runtime.fields for runtime in runtimes):
            fields[key].fail(f"the runtime {runtimes[-1].name} has no {key}.")
    for runtime in runtimes:
        check_variants(fields, runtime)
    if "placement" in fields:
        groups = _target_groups(fields["target"], inventory)
        axes["target"] = [{"target": choose_server(group, fields["placement"], inventory)} for group in groups]
    if "replicas" in fields:
        clients = [choice["client"] for choice in axes.get("client", ())]
        chosen = (choose_nodes(group, clients, inventory) for group in _target_groups(fields["target"], inventory))
        axes["target"] = [{"target": nodes[0], _REPLICA_NODES: nodes} for nodes in chosen]
    return list(axes.values())


def _target_groups(setting: ConfigValue, inventory: Inventory) -> list[list[str]]:
    """Return the hosts that each item of an entry's `target` stands for."""
    return [[one["target"] for one in read_field("target", item, inventory)] for item in setting.each()]


def _multiply(
    axes: list[list[dict[str, Any]]], inventory: Inventory, entry: ConfigValue, left_out: list[str], is_optional: bool
) -> Iterator[Stack]:
    """Yield a stack for each combination of an entry's choices, with `auto` resolved and the defaults filled in."""
    for choices in itertools.product(*axes):
        values: dict[str, Any] = {"client": AUTO}
        for choice in choices:
            values |= choice
        target = values["target"]
        values["runtime"] = _runtime_on(target, values["runtime"], inventory)
        runtime = runtime_specs()[values["runtime"]]
        values = _with_fields_of(runtime, values)
        if nodes := values.pop(_REPLICA_NODES, None):
            # The entry's other runtimes get the same client, so that they can be compared with the replicas.
            if values["client"] == AUTO:
                values["client"] = choose_client(nodes, inventory)
            if "replicas" in values and len(nodes) > 1:
                values["spread"] = nodes
        client = client_of(target, values["client"], inventory)
        if {values["client"], client} & set(values.get("spread", ())):
            entry.fail("the client is one of the guests that the instances are spread over. Name another.")
        values["client"] = client
        for name in values.get("spread") or [target]:
            if refusal := runtime.refusal_on(inventory.hosts[name]):
                entry.fail(refusal)
        if placement := values.get("placement"):
            values["client"] = client_for(target, placement, inventory)
            if not values["client"]:
                if not is_optional:
                    entry.fail(no_client_reason(target, placement, inventory))
                left_out.append(f"{entry.place}: left out, since {no_client_reason(target, placement, inventory)}")
                continue
        sizes = _guest_sizes(target, inventory, entry, left_out) if values.pop(LIKE_GUESTS, False) else [{}]
        yield from (runtime.completed(Stack(**values | size), entry) for size in sizes)


def _with_fields_of(runtime: RuntimeSpec, values: dict[str, Any]) -> dict[str, Any]:
    """Return a stack's values without those of fields that its runtime does not have."""
    lacking = {key for key in RUNTIME_KEYS if key not in runtime.fields}
    if "limits" in lacking:
        lacking |= {"cpus", "memory", LIKE_GUESTS}
    if "replicas" in lacking:
        lacking |= {"max_replicas", "target_cpu_pct"}
    return {key: value for key, value in values.items() if key not in lacking}


def _runtime_on(target: str, asked: str, inventory: Inventory) -> str:
    """Return the runtime that a stack asks for. `auto` stands for the one that runs containers on the target."""
    if asked != AUTO:
        return asked
    possible = [runtime for runtime in runtime_specs().values() if not runtime.refusal_on(inventory.hosts[target])]
    return max(possible, key=lambda runtime: runtime.auto_priority).name


def _guest_sizes(target: str, inventory: Inventory, entry: ConfigValue, left_out: list[str]) -> list[dict[str, Any]]:
    """Return the limits that `like_guests` stands for: one for each size of the lab's guests on the target's machine.

    A guest without a size has all CPUs and enough memory, and so stands for a container without that limit.
    """
    machine = inventory.hosts[target].machine
    guests = [host for host in inventory.hosts.values() if host.is_guest and host.machine == machine]
    left_out += [
        f"{entry.place}: no limits like {host.name}'s, since the lab did not make it. Write them out."
        for host in guests
        if not host.guest
    ]
    sizes = dict.fromkeys((host.guest.cpus, host.guest.memory) for host in guests if host.guest)
    return [{"cpus": cpus and float(cpus), "memory": memory} for cpus, memory in sizes] or [{}]


def _limits(setting: ConfigValue) -> list[dict[str, Any]]:
    """Return each combination of CPUs and memory that one value of `limits` stands for, as arguments of Stack."""
    if setting.value == LIKE_GUESTS:
        return [{LIKE_GUESTS: True}]
    fields = {} if setting.value is None else setting.fields(("cpus", "memory"))

    def values(key: str, read: Callable[[ConfigValue], float]) -> list[float | None]:
        return [None if item.value is None else read(item) for item in fields[key].each()] if key in fields else [None]

    # The lower bounds of both are those that Docker accepts.
    cpus = values("cpus", _cpus)
    memory = values("memory", lambda item: item.size(least=6 << 20, most=1 << 50))
    setting.check_combinations(len(cpus) * len(memory), "limits")
    return [{"cpus": one, "memory": other} for one, other in itertools.product(cpus, memory)]


def _cpus(setting: ConfigValue) -> float:
    cpus = setting.number(least=0.01, most=8192)
    if cpus != round(cpus, 3):
        setting.fail(f"{setting.value} has more than three decimals.")
    return cpus


def _refuse_misplaced(fields: dict[str, ConfigValue]) -> None:
    """Refuse an entry's keys that belong under `limits`, or that exclude each other."""
    for key in fields:
        if key in ("cpus", "memory"):
            fields[key].fail(f"write this as limits: {{{key}: {fields[key].value}}}.")
    if "spread" in fields and "target" in fields:
        fields["spread"].fail("`spread` takes the place of `target`. Give one of them.")
    for key in ("spread", "client"):
        if key in fields and "placement" in fields:
            fields[key].fail(f"`placement` has one server, and chooses its client. Leave {key} out.")
    for key in ("spread", "placement", "instances"):
        if key in fields and "replicas" in fields:
            fields[key].fail(f"`replicas` share the load of one client, on the nodes of `target`. Leave {key} out.")
