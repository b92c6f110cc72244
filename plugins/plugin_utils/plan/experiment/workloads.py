"""The experiment's `workloads`, multiplied out and checked."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...config.error_list import ErrorList
from ...config.value import ConfigValue
from ...model.plan import Workload
from .benchmarks import ASSUMED, Benchmark, Resources, Value, evaluate
from .descriptors import DescriptorReader


@dataclass(frozen=True)
class WorkloadReader:
    """Reads the entries of `workloads`, and makes a workload of each combination of an entry's parameters."""

    benchmarks: Mapping[str, Benchmark]
    # Role variables such as bench_linpack_size, which replace the roles' defaults.
    variables: Mapping[str, Any]
    is_smoke: bool
    descriptors: DescriptorReader

    def read(self, entries: ConfigValue, labels: Collection[str] = ()) -> list[tuple[Workload, ConfigValue]]:
        """Return each distinct workload, with the entry that first asked for it.

        `labels` are the names by which stacks select workloads. Two workloads with the same benchmark and parameters
        stay distinct if different labels select them.
        """
        found: dict[str, tuple[Workload, ConfigValue]] = {}
        errors = ErrorList()
        for entry, benchmark, choices in self._read_entries(entries, errors):
            with errors.collecting():
                for workload in self._multiply(entry, benchmark, choices):
                    key = (workload.benchmark, workload.parameters, workload.sized, workload.labels_among(labels))
                    found.setdefault(repr(key), (workload, entry))
        errors.raise_if_any()
        names: dict[str, Workload] = {}
        for workload, entry in found.values():
            if names.setdefault(workload.name, workload) is not workload:
                entry.fail(f"two different workloads would be called '{workload.name}'. Give each its own `name`.")
        return list(found.values())

    def resized(self, workload: Workload, entry: ConfigValue, resources: Resources) -> Workload:
        """Return a workload of `entry` with its `sized` parameters set for a machine with these resources."""
        benchmark = self.benchmarks[workload.benchmark]
        asked = {name: benchmark.parameters[name].automatic_value or 0 for name in workload.sized}
        resized = self._workload(workload.name, benchmark, workload.parameters | asked, entry, resources)
        # The suite has chosen the workload's stacks, so it holds even where all CPUs turn out to be one.
        return replace(resized, suite=workload.suite)

    def _workload(
        self, name: str, benchmark: Benchmark, parameters: dict[str, Value], entry: ConfigValue, resources: Resources
    ) -> Workload:
        """Return the workload in which each parameter that asks for its rule `auto` has that rule's value."""
        resolved = _resolved(benchmark, parameters, resources)
        sized = [
            key
            for key, parameter in benchmark.parameters.items()
            if parameter.follows_machine and parameters.get(key) == parameter.automatic_value
        ]
        # The full-scale values are checked at smoke scale too, so that a smoke run shows that the full one is valid.
        _check(entry, benchmark, resolved)
        if self.is_smoke:
            resolved = _shrunk(benchmark, resolved)
            _check(entry, benchmark, resolved, "at smoke scale, which shrinks it: ")
        return replace(self.descriptors.workload(name, benchmark, resolved, entry), sized=sized)

    def _read_entries(
        self, entries: ConfigValue, errors: ErrorList
    ) -> list[tuple[ConfigValue, Benchmark, dict[str, list[Value]]]]:
        """Return each entry with its benchmark and its parameters' values, once for each benchmark that it names.

        One that has a mistake is left out, and that is added to `errors`.
        """
        found = []
        count = 0
        for entry in entries.each():
            of_entry = []
            with errors.collecting():
                if isinstance(entry.value, str):
                    entry.fail(f"write this as {{benchmark: {entry.value}}}.")
                for choice in entry.fields(required=["benchmark"])["benchmark"].each():
                    benchmark = self.benchmarks[choice.one_of(self.benchmarks, "benchmark")]
                    of_entry.append((entry, benchmark, self._choices(entry, benchmark)))
            for *__, choices in of_entry:
                count += math.prod(len(values) for values in choices.values())
            entry.check_combinations(count, "workloads")
            found += of_entry
        return found

    def _choices(self, entry: ConfigValue, benchmark: Benchmark) -> dict[str, list[Value]]:
        """Return each parameter's values: the entry's, or else the role variable's, or else the default."""
        required = [
            name
            for name, variable in zip(benchmark.parameters, benchmark.variables, strict=True)
            if variable not in self.variables and benchmark.parameters[name].spec.get("default") is None
        ]
        fields = entry.fields(dict.fromkeys(["benchmark", *benchmark.parameters, "name"]), required)
        choices = {}
        errors = ErrorList()
        for (name, parameter), variable in zip(benchmark.parameters.items(), benchmark.variables, strict=True):
            setting = entry.child(name, parameter.spec.get("default"))
            if variable in self.variables:
                setting = ConfigValue(self.variables[variable], "variables", (variable,))
            with errors.collecting():
                choices[name] = [parameter.read(item) for item in fields.get(name, setting).each()]
        errors.raise_if_any()
        return choices

    def _multiply(
        self, entry: ConfigValue, benchmark: Benchmark, choices: dict[str, list[Value]]
    ) -> Iterator[Workload]:
        """Yield a workload for each combination of the values. Refuses a parameter that applies to none of them."""
        fields = entry.fields()
        label = fields.pop("name").text() if "name" in fields and "name" not in benchmark.parameters else None
        unused = fields.keys() - {"benchmark"}
        defaults = {
            name: parameter.read(entry.child(name, parameter.spec.get("default")))
            for name, parameter in benchmark.parameters.items()
            if parameter.spec.get("default") is not None
        }
        for combination in itertools.product(*choices.values()):
            parameters = _applicable(benchmark, dict(zip(choices, combination, strict=True)))
            unused -= parameters.keys()
            shown = _shrunk(benchmark, parameters) if self.is_smoke else parameters
            words = (
                f"{name}={benchmark.parameters[name].spell(value)}"
                for name, value in shown.items()
                if len(choices[name]) > 1 or (not label and (name in fields or value != defaults.get(name)))
            )
            yield self._workload(" ".join([label or benchmark.name, *words]), benchmark, parameters, entry, ASSUMED)
        for name in sorted(unused):
            fields[name].fail(f"this has no effect here: it applies when {_condition(benchmark, name)}.")


def _applicable(benchmark: Benchmark, values: dict[str, Value]) -> dict[str, Value]:
    """Return the values without the parameters whose rule `when` is false, so that equal work is one workload."""
    rules = {name: parameter.rules for name, parameter in benchmark.parameters.items()}
    resolved = _resolved(benchmark, values, ASSUMED)
    return {
        name: value
        for name, value in values.items()
        if "when" not in rules[name] or evaluate(rules[name]["when"], resolved).boolean()
    }


def _resolved(benchmark: Benchmark, values: dict[str, Value], resources: Resources) -> dict[str, Value]:
    """Return the values, with that of its rule `auto` for each parameter that asks for it."""
    resolved = dict(values)
    for name, value in values.items():
        parameter = benchmark.parameters[name]
        if value == parameter.automatic_value:
            resolved[name] = parameter.automatic(values, resources)
    return resolved


def _shrunk(benchmark: Benchmark, values: dict[str, Value]) -> dict[str, Value]:
    """Return the values at smoke scale."""
    return {name: benchmark.parameters[name].shrink(value) for name, value in values.items()}


def _condition(benchmark: Benchmark, name: str) -> str:
    return str(benchmark.parameters[name].rule("when")).strip("{} ")


def _check(entry: ConfigValue, benchmark: Benchmark, parameters: dict[str, Value], context: str = "") -> None:
    """Fail at `entry` if the parameters break one of the descriptor's `checks`. `context` starts the message."""
    if "checks" not in benchmark.descriptor:
        return
    for check in benchmark.descriptor["checks"].each():
        parts = check.fields(("that", "otherwise"), required=("that", "otherwise"))
        if not evaluate(parts["that"], parameters).boolean():
            entry.fail(context + parts["otherwise"].text())
