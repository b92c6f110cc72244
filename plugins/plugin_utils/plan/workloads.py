"""The experiment's `workloads`, multiplied out and checked."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..parsers import TOOLS
from .benchmarks import Benchmark, Value, evaluate
from .model import SUITES, Workload
from .place import Given

AXES = ("storage", "network")
# An emulated CPU does floating point hundreds of times slower than the one that the estimates assume.
EMULATION = 10


@dataclass(frozen=True)
class WorkloadReader:
    benchmarks: Mapping[str, Benchmark]
    # Role variables such as bench_linpack_size, which replace the roles' defaults.
    variables: Mapping[str, Any]
    is_smoke: bool
    time_limit: float | None
    may_be_emulated: bool = False

    def read(self, entries: Given) -> list[tuple[Workload, Given]]:
        """Each distinct workload, with the entry that first asked for it."""
        found: dict[str, tuple[Workload, Given]] = {}
        for entry, benchmark, choices in self._read_entries(entries):
            for workload in self._multiply(entry, benchmark, choices):
                found.setdefault(repr((workload.benchmark, workload.parameters)), (workload, entry))
        return list(found.values())

    def _read_entries(self, entries: Given) -> list[tuple[Given, Benchmark, dict[str, list[Value]]]]:
        found, count = [], 0
        for entry in entries.each():
            if isinstance(entry.value, str):
                entry.refuse(f"write this as {{benchmark: {entry.value}}}.")
            for choice in entry.fields(required=["benchmark"])["benchmark"].each():
                benchmark = self.benchmarks[choice.word(self.benchmarks, "benchmark")]
                choices = self._choices(entry, benchmark)
                count += math.prod(len(values) for values in choices.values())
                entry.check_combinations(count, "workloads")
                found.append((entry, benchmark, choices))
        return found

    def _choices(self, entry: Given, benchmark: Benchmark) -> dict[str, list[Value]]:
        """Each parameter's values: the entry's, or else the role variable's, or else the default."""
        required = [
            name
            for name, variable in zip(benchmark.parameters, benchmark.variables, strict=True)
            if variable not in self.variables and benchmark.parameters[name].spec.get("default") is None
        ]
        fields = entry.fields(["benchmark", *benchmark.parameters], required)
        choices = {}
        for (name, parameter), variable in zip(benchmark.parameters.items(), benchmark.variables, strict=True):
            given = entry.child(name, parameter.spec.get("default"))
            if variable in self.variables:
                given = Given(self.variables[variable], "variables", (variable,))
            choices[name] = [parameter.read(item) for item in fields.get(name, given).each()]
        return choices

    def _multiply(self, entry: Given, benchmark: Benchmark, choices: dict[str, list[Value]]) -> Iterator[Workload]:
        fields = entry.fields()
        unused = fields.keys() - {"benchmark"}
        defaults = {
            name: parameter.read(entry.child(name, parameter.spec.get("default")))
            for name, parameter in benchmark.parameters.items()
            if parameter.spec.get("default") is not None
        }
        for combination in itertools.product(*choices.values()):
            parameters = _applicable(benchmark, dict(zip(choices, combination, strict=True)))
            unused -= parameters.keys()
            # Also before it shrinks, so that a smoke run vouches for the full one.
            _check(entry, benchmark, parameters)
            if self.is_smoke:
                parameters = {name: benchmark.parameters[name].shrink(value) for name, value in parameters.items()}
                _check(entry, benchmark, parameters, "at smoke scale, which shrinks it: ")
            named = {
                name
                for name, value in parameters.items()
                if name in fields or len(choices[name]) > 1 or value != defaults.get(name)
            }
            yield self._workload(benchmark, parameters, named)
        for name in sorted(unused):
            fields[name].refuse(f"this has no effect here: it applies when {_condition(benchmark, name)}.")

    def _workload(self, benchmark: Benchmark, parameters: dict[str, Value], named: set[str]) -> Workload:
        def described(key: str, default: Any = None) -> Given:
            return benchmark.describe(key, parameters, default)

        def listed(key: str) -> list[Given]:
            given = described(key)
            return given.each() if given.value else []

        words = [f"{name}={benchmark.parameters[name].spell(v)}" for name, v in parameters.items() if name in named]
        seconds, server_on = described("seconds", 1).number(0, 10**9), described("server_on")
        return Workload(
            name=" ".join([benchmark.name, *words]),
            benchmark=benchmark.name,
            suite=described("suite").word(SUITES, "suite"),
            headline=described("headline").text(),
            parameters=parameters,
            toolbox=described("toolbox", "core").text(),
            parser=described("parser").word(TOOLS, "parser"),
            axes=[axis.word(AXES, "axis") for axis in listed("axes")],
            server_on=server_on.word(("target", "peer")) if server_on.value else None,
            ports=[_port(port) for port in listed("ports")],
            drop_caches=described("drop_caches", False).boolean(),
            seconds=seconds,
            memory=round(described("memory", 0).number(0, 1 << 60)),
            disk=round(described("disk", 0).number(0, 1 << 60)),
            # Generous, since the estimate knows nothing of the hardware, and a limit is only there to end a hang.
            time_limit=self.time_limit or round(120 + 30 * seconds) * (EMULATION if self.may_be_emulated else 1),
        )


def _applicable(benchmark: Benchmark, values: dict[str, Value]) -> dict[str, Value]:
    """Without the parameters that mean nothing beside the others, so that equal work is one workload."""
    rules = {name: parameter.rules for name, parameter in benchmark.parameters.items()}
    return {
        name: value
        for name, value in values.items()
        if "when" not in rules[name] or evaluate(rules[name]["when"], values).boolean()
    }


def _port(given: Given) -> str:
    if not re.fullmatch(r"[0-9]{1,5}/(tcp|udp)", given.text()):
        given.expected("a port such as 5201/tcp")
    return given.text()


def _condition(benchmark: Benchmark, name: str) -> str:
    return str(benchmark.parameters[name].rule("when")).strip("{} ")


def _check(entry: Given, benchmark: Benchmark, parameters: dict[str, Value], context: str = "") -> None:
    for check in benchmark.descriptor["checks"].each() if "checks" in benchmark.descriptor else []:
        parts = check.fields(("that", "otherwise"), required=("that", "otherwise"))
        if not evaluate(parts["that"], parameters).boolean():
            entry.refuse(context + parts["otherwise"].text())
