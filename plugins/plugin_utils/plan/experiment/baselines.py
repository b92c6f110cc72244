"""Which stack each stack is compared with."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ...common.errors import suggestion
from ...config.value import ConfigValue, Path
from ...model.plan import NAMESPACE, NATIVE, PLACEMENTS, Stack, Workload
from ..inventory.hosts import Inventory
from .clients import client_of
from .stacks import FIELD_KEYS, LIKE_GUESTS, RequestedStack, ignored_fields, read_field

# What a `baseline` asks for: the values that each field may have. Only a group of hosts gives more than one.
Wanted = dict[str, frozenset[Any]]
# The stack with the fewest layers for each machine, client and number of instances. _ANY in a key matches any value.
Best = dict[tuple[object, ...], Stack]

_ANY = object()
# Fields that a stack's name fixes even where they are None: a name without limits means a stack without limits.
_ENGINE_FIELDS = ("storage_driver", "cpus", "memory", "engine_args", "placement", "replicas", "max_replicas")


class Baselines:
    """Chooses the baseline of each stack of one workload.

    Stacks are given in the experiment's order, and of two with equally few layers the first is chosen.
    """

    def __init__(
        self, workload: Workload, stacks: Iterable[Stack], named: Mapping[str, Stack], inventory: Inventory
    ) -> None:
        self._workload = workload
        self._inventory = inventory
        # The workload's stacks by name, from the fewest layers to the most.
        self._stacks = {stack.name: stack for stack in sorted(stacks, key=self._layers)}
        placed = (stack for stack in self._stacks.values() if stack.placement)
        by_distance = sorted(placed, key=lambda stack: PLACEMENTS.index(stack.placement))
        # Of the stacks that differ only in their placement, the one whose client is nearest to its server.
        self._nearest = {stack.unplaced: stack for stack in reversed(by_distance)}
        # Every stack of the plan by name, including those of other workloads.
        self._named = named
        # These two are caches. Without them, the time to plan would grow with the square of the number of stacks.
        self._wanted: dict[Path, Wanted] = {}
        self._best: dict[frozenset[Any], Best] = {}

    def choose(self, stack: Stack, requests: Sequence[RequestedStack], general: ConfigValue | None) -> Stack:
        """Return a stack's baseline.

        The `baseline` of the stack's own entries comes first, then the experiment's, which is `general`.
        Without either, it is the stack with the fewest layers on the same machine, with the same client and instances.
        A stack with a placement is first compared with its nearest placement.
        """
        asked = {self._resolve(stack, request.baseline): request.baseline for request in requests if request.baseline}
        is_merged = len({request.stack for request in requests}) > 1
        if is_merged and (len(asked) > 1 or not all(request.baseline for request in requests)):
            # A workload without storage has one stack for both volume and layer. An entry that compares those two
            # would compare that stack with itself, so its `baseline` gives way to the other entries'.
            asked.pop(stack, None)
        if len(asked) > 1:
            (first, earlier), (second, later), *__ = asked.items()
            later.fail(
                f"in '{self._workload.name}', this compares {stack.name} with {second.name}, and "
                f"{earlier.place} with {first.name}. Give it one baseline, or keep the entries apart with `suites`."
            )
        if asked:
            return next(iter(asked))
        if general and self._applies(general, stack):
            return self._resolve(stack, general)
        if stack.placement and self._nearest[stack.unplaced] != stack:
            return self._nearest[stack.unplaced]
        return self._fitting({})[self._machine(stack), stack.client, stack.instances]

    def _applies(self, general: ConfigValue, stack: Stack) -> bool:
        """Whether the experiment's `baseline` applies to a stack.

        It always does, except that `limits: like_guests` needs a container of that size on the stack's machine.
        """
        wanted = self._read(general)
        place = (self._machine(stack), stack.client, stack.instances)
        return LIKE_GUESTS not in wanted or place in self._fitting(self._sized(wanted, stack))

    def _resolve(self, stack: Stack, override: ConfigValue) -> Stack:
        """Return the stack that a `baseline` setting picks for this stack. Fails if none fits."""
        if isinstance(override.value, str) and override.value in self._stacks:
            return self._stacks[override.value]
        wanted = self._sized(self._read(override), stack)
        for count in wanted.get("instances", frozenset()) - {stack.instances}:
            # A baseline with another number of instances asks what more instances cost on this very stack.
            twin = self._stacks.get(replace(stack, instances=count).name)
            if twin and self._fits(twin, wanted):
                return twin
        nearest = self._nearest.get(stack.unplaced) if stack.placement else None
        is_about_placement = any(wanted.get("placement", ()))
        if is_about_placement and nearest and self._fits(nearest, wanted):
            return nearest
        best = self._fitting(wanted)
        # Comparing a local client with a remote one measures the network, and six instances do other work than one.
        # So the baseline may differ in client or instances only if the setting names that field.
        clients: list[object] = [stack.client]
        if "client" in wanted or is_about_placement:
            clients.append(_ANY)
        counts: list[object] = [stack.instances]
        if "instances" in wanted:
            counts.append(_ANY)
        nearest_first = itertools.product((self._machine(stack), _ANY), clients, counts)
        found = next((best[place] for place in nearest_first if place in best), None)
        if found is None:
            same = "client" if all(stack.instances == other.instances for other in best.values()) else "instances"
            restriction = f" with the same {same}" if best else ""
            override.fail(
                f"no stack that runs '{self._workload.name}'{restriction} fits this baseline "
                f"for {stack.name}. Add one, or give `baseline` on the stacks that it is meant for."
            )
        return found

    def _read(self, override: ConfigValue) -> Wanted:
        """Return what a `baseline` setting asks for, without the fields that make no difference to this workload."""
        if override.path not in self._wanted:
            fields = read_baseline(override, self._named, self._inventory)
            ignored = ignored_fields(self._workload)
            self._wanted[override.path] = {key: values for key, values in fields.items() if key not in ignored}
        return self._wanted[override.path]

    def _sized(self, wanted: Wanted, stack: Stack) -> Wanted:
        """Return `wanted` with `limits: like_guests` replaced by the CPUs and memory of the stack's guest.

        For a stack on bare metal, it is replaced by that stack's limits.
        """
        if LIKE_GUESTS not in wanted:
            return wanted
        host = self._inventory.hosts[stack.target]
        sized = {key: values for key, values in wanted.items() if key != LIKE_GUESTS}
        size = host.guest if host.is_guest else stack
        if size:
            sized |= {"cpus": frozenset([size.cpus]), "memory": frozenset([size.memory])}
        return sized

    def _fitting(self, wanted: Wanted) -> Best:
        """Return the stacks with the fewest layers among those that have the wanted fields."""
        key = frozenset(wanted.items())
        if key not in self._best:
            best = self._best[key] = {}
            for stack in self._stacks.values():
                if not self._fits(stack, wanted):
                    continue
                exact_place = (self._machine(stack), stack.client, stack.instances)
                for place in itertools.product(*((value, _ANY) for value in exact_place)):
                    best.setdefault(place, stack)
        return self._best[key]

    def _fits(self, stack: Stack, wanted: Wanted) -> bool:
        """Whether a stack has one of the wanted values in each field."""
        if clients := wanted.get("client"):
            resolved = frozenset(client_of(stack.target, client, self._inventory) for client in clients)
            wanted = wanted | {"client": resolved}
        return all(getattr(stack, key) in values for key, values in wanted.items())

    def _machine(self, stack: Stack) -> str:
        return self._inventory.hosts[stack.target].machine

    def _layers(self, stack: Stack) -> int:
        """Return a stack's number of layers: one each for a guest, a container, a placement and an autoscaler."""
        layers = 0
        if self._inventory.hosts[stack.target].is_guest:
            layers += 1
        if stack.runtime != NATIVE:
            layers += 1
        if stack.placement:
            layers += 1
        if stack.max_replicas:
            layers += 1
        return layers


def read_baseline(setting: ConfigValue, named: Mapping[str, Stack], inventory: Inventory) -> Wanted:
    """Return what a `baseline` setting asks for, whether it is a stack's name or a mapping of fields."""
    if isinstance(setting.value, dict):
        return _read_fields(setting, inventory)
    if not isinstance(setting.value, str):
        setting.expected("one stack's name, or a mapping of its fields")
    if setting.value not in named:
        setting.fail(f"the plan has no stack '{setting.value}'. {suggestion(setting.value, named)}")
    # A name leaves out the axes that its workload dropped, so it also fits the stacks of other workloads.
    stack = named[setting.value]
    fields = asdict(stack) | {"client": NAMESPACE if stack.has_namespace_client else stack.remote_client}
    return {key: frozenset([value]) for key, value in fields.items() if value is not None or key in _ENGINE_FIELDS}


def _read_fields(override: ConfigValue, inventory: Inventory) -> Wanted:
    wanted: Wanted = {}
    for key, setting in override.fields(FIELD_KEYS).items():
        choices = read_field(key, setting, inventory)
        is_group = key in ("target", "client") and not isinstance(setting.value, list)
        if len(choices) > 1 and not is_group:
            setting.fail("a baseline takes one value here.")
        wanted |= {field: frozenset(choice[field] for choice in choices) for field in choices[0]}
    return wanted
