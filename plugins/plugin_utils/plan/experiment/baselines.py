"""Which stack each stack is compared with."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ...common.errors import suggestion
from ...config.value import ConfigValue, Path
from ...model.plan import NATIVE, PLACEMENTS, Stack, Workload
from ..inventory.hosts import Inventory
from .clients import client_of
from .stacks import FIELD_KEYS, LIKE_GUESTS, Request, idle_fields, read_field

# The values that each field of a baseline may have. Only a group of targets gives more than one.
Wanted = dict[str, frozenset[Any]]
# The best of some stacks for each machine, client and number of instances, where _ANY stands for whichever.
Best = dict[tuple[object, ...], Stack]

_ANY = object()
_ENGINE_FIELDS = ("storage_driver", "cpus", "memory", "engine_args", "placement")


class Baselines:
    """The baselines among one workload's stacks. They come in the experiment's order, and a tie goes to the first."""

    def __init__(
        self, workload: Workload, stacks: Iterable[Stack], named: Mapping[str, Stack], inventory: Inventory
    ) -> None:
        self._workload = workload
        self._inventory = inventory
        self._own = {stack.name: stack for stack in sorted(stacks, key=self._layers)}
        placed = (stack for stack in self._own.values() if stack.placement)
        by_distance = sorted(placed, key=lambda stack: PLACEMENTS.index(stack.placement))
        self._nearest = {stack.unplaced: stack for stack in reversed(by_distance)}
        # Every stack of the plan, of whatever workload.
        self._named = named
        # Both are remembered, or a plan's time would grow with the square of its stacks.
        self._wanted: dict[Path, Wanted] = {}
        self._best: dict[frozenset[Any], Best] = {}

    def choose(self, stack: Stack, requests: Sequence[Request], general: ConfigValue | None) -> Stack:
        """A stack's own `baseline` goes before the experiment's, and that before the rule."""
        asked = {self._resolve(stack, request.baseline): request.baseline for request in requests if request.baseline}
        is_merged = len({request.stack for request in requests}) > 1
        if is_merged and (len(asked) > 1 or not all(request.baseline for request in requests)):
            # Volume against layer says nothing of a workload that has no storage, and so has one stack for both.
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
        """`like_guests` says nothing of a machine that has no such container."""
        wanted, place = self._read(general), (self._machine(stack), stack.client, stack.instances)
        return LIKE_GUESTS not in wanted or place in self._fitting(self._sized(wanted, stack))

    def _resolve(self, stack: Stack, override: ConfigValue) -> Stack:
        if isinstance(override.value, str) and override.value in self._own:
            return self._own[override.value]
        wanted = self._sized(self._read(override), stack)
        for count in wanted.get("instances", frozenset()) - {stack.instances}:
            # The question is then what more instances cost on this very stack.
            twin = self._own.get(replace(stack, instances=count).name)
            if twin and self._fits(twin, wanted):
                return twin
        nearest = self._nearest.get(stack.unplaced) if stack.placement else None
        is_about_placement = any(wanted.get("placement", ()))
        if is_about_placement and nearest and self._fits(nearest, wanted):
            return nearest
        best = self._fitting(wanted)
        asked = {*wanted, *["client"] * is_about_placement}
        # A local client against a remote one measures the wire, and six instances are other work than one.
        # So those must be asked for.
        clients, counts = ((getattr(stack, key), *[_ANY] * (key in asked)) for key in ("client", "instances"))
        nearest_first = itertools.product((self._machine(stack), _ANY), clients, counts)
        found = next((best[place] for place in nearest_first if place in best), None)
        if found is None:
            same = "client" if all(stack.instances == other.instances for other in best.values()) else "instances"
            override.fail(
                f"no stack that runs '{self._workload.name}'{f' with the same {same}' * bool(best)} fits this baseline "
                f"for {stack.name}. Add one, or give `baseline` on the stacks that it is meant for."
            )
        return found

    def _read(self, override: ConfigValue) -> Wanted:
        if override.path not in self._wanted:
            fields, idle = read_baseline(override, self._named, self._inventory), idle_fields(self._workload)
            self._wanted[override.path] = {key: values for key, values in fields.items() if key not in idle}
        return self._wanted[override.path]

    def _sized(self, wanted: Wanted, stack: Stack) -> Wanted:
        """`limits: like_guests` is the size of the stack's own guest. On metal, it is the stack's own limits."""
        if LIKE_GUESTS not in wanted:
            return wanted
        host, rest = self._inventory.hosts[stack.target], {key: wanted[key] for key in wanted.keys() - {LIKE_GUESTS}}
        size = host.guest if host.is_guest else stack
        return rest | ({"cpus": frozenset([size.cpus]), "memory": frozenset([size.memory])} if size else {})

    def _fitting(self, wanted: Wanted) -> Best:
        key = frozenset(wanted.items())
        if key not in self._best:
            best = self._best[key] = {}
            for stack in (stack for stack in self._own.values() if self._fits(stack, wanted)):
                own = (self._machine(stack), stack.client, stack.instances)
                for place in itertools.product(*((value, _ANY) for value in own)):
                    best.setdefault(place, stack)
        return self._best[key]

    def _fits(self, stack: Stack, wanted: Wanted) -> bool:
        if clients := wanted.get("client"):
            wanted = wanted | {"client": frozenset(client_of(stack.target, c, self._inventory) for c in clients)}
        return all(getattr(stack, key) in values for key, values in wanted.items())

    def _machine(self, stack: Stack) -> str:
        return self._inventory.hosts[stack.target].machine

    def _layers(self, stack: Stack) -> int:
        return self._inventory.hosts[stack.target].is_guest + (stack.runtime != NATIVE) + bool(stack.placement)


def read_baseline(given: ConfigValue, named: Mapping[str, Stack], inventory: Inventory) -> Wanted:
    """What a `baseline` asks for, whether it is a stack's name or a mapping of fields."""
    if isinstance(given.value, dict):
        return _read_fields(given, inventory)
    if not isinstance(given.value, str):
        given.expected("one stack's name, or a mapping of its fields")
    if given.value not in named:
        given.fail(f"the plan has no stack '{given.value}'. {suggestion(given.value, named)}")
    # A name leaves out the axes that its workload dropped, so it also fits the stacks of other workloads.
    stack = named[given.value]
    fields = asdict(stack) | {"client": stack.remote_client}
    return {key: frozenset([value]) for key, value in fields.items() if value is not None or key in _ENGINE_FIELDS}


def _read_fields(override: ConfigValue, inventory: Inventory) -> Wanted:
    wanted: Wanted = {}
    for key, given in override.fields(FIELD_KEYS).items():
        choices = read_field(key, given, inventory)
        is_group = key in ("target", "client") and not isinstance(given.value, list)
        if len(choices) > 1 and not is_group:
            given.fail("a baseline takes one value here.")
        wanted |= {field: frozenset(choice[field] for choice in choices) for field in choices[0]}
    return wanted
