"""The experiment's `workloads`, multiplied out and checked."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..parsers import TOOLS
from .benchmarks import Benchmark, Value, evaluate
from .model import SUITES, Workload
from .place import Given

AXES = ("storage", "network")


@dataclass(frozen=True)
class WorkloadReader:
    benchmarks: Mapping[str, Benchmark]
    # Role variables such as bench_linpack_size, which replace the roles' defaults.
    variables: Mapping[str, Any]
    is_smoke: bool
    time_limit: float | None

    def read(self, entries: Given) -> list[tuple[Workload, Given]]:
        """Each distinct workload, with the entry that first asked for it."""
        found: dict[str, tuple[Workload, Given]] = {}
        for entry in entries.each():
            for choice in entry.fields(required=["benchmark"])["benchmark"].each():
                benchmark = self.benchmarks[choice.word(self.benchmarks, "benchmark")]
                for workload in self._multiply(entry, benchmark):
                    found.setdefault(repr((workload.benchmark, workload.parameters)), (workload, entry))
        return list(found.values())

    def _multiply(self, entry: Given, benchmark: Benchmark) -> Iterator[Workload]:
        fields = entry.fields(["benchmark", *benchmark.parameters])
        choices, named, unused = {}, set(), {name for name in fields if name != "benchmark"}
        for name, parameter in benchmark.parameters.items():
            variable = f"{benchmark.role.name}_{name}"
            default = Given(parameter.spec.get("default"), entry.source, (*entry.path, name))
            given = fields.get(name) or (
                Given(self.variables[variable], "variables", (variable,)) if variable in self.variables else default
            )
            values = [parameter.read(item) for item in given.each()]
            choices[name] = [parameter.shrink(value) for value in values] if self.is_smoke else values
            if name in fields or default.value is None or choices[name] != [parameter.read(default)]:
                named.add(name)

        for combination in itertools.product(*choices.values()):
            parameters = _applicable(benchmark, dict(zip(choices, combination, strict=True)))
            unused -= parameters.keys()
            _check(entry, benchmark, parameters)
            yield self._workload(benchmark, parameters, named)
        for name in sorted(unused):
            fields[name].refuse(f"this has no effect here: it applies when {_condition(benchmark, name)}.")

    def _workload(self, benchmark: Benchmark, parameters: dict[str, Value], named: set[str]) -> Workload:
        def described(key: str, default: Any = None) -> Given:
            return benchmark.describe(key, parameters, default)

        def listed(key: str) -> list[Given]:
            return described(key).each() if described(key).value else []

        words = [f"{name}={benchmark.parameters[name].spell(v)}" for name, v in parameters.items() if name in named]
        seconds = described("seconds", 1).number(0)
        return Workload(
            name=" ".join([benchmark.name, *words]),
            benchmark=benchmark.name,
            suite=described("suite").word(SUITES, "suite"),
            headline=described("headline").text(),
            parameters=parameters,
            toolbox=described("toolbox", "core").text(),
            parser=described("parser").word(TOOLS, "parser"),
            axes=[axis.word(AXES, "axis") for axis in listed("axes")],
            server_on=described("server_on").word(("target", "peer")) if described("server_on").value else None,
            ports=[port.text() for port in listed("ports")],
            drop_caches=described("drop_caches", False).boolean(),
            seconds=seconds,
            memory=round(described("memory", 0).number(0)),
            disk=round(described("disk", 0).number(0)),
            # Generous, since the estimate knows nothing of the hardware, and a limit is only there to end a hang.
            time_limit=self.time_limit or round(120 + 30 * seconds),
        )


def _applicable(benchmark: Benchmark, values: dict[str, Value]) -> dict[str, Value]:
    """Without the parameters that mean nothing beside the others, so that equal work is one workload."""
    rules = {name: parameter.rules for name, parameter in benchmark.parameters.items()}
    return {
        name: value
        for name, value in values.items()
        if "when" not in rules[name] or evaluate(rules[name]["when"], values).boolean()
    }


def _condition(benchmark: Benchmark, name: str) -> str:
    return str(benchmark.parameters[name].rule("when")).strip("{} ")


def _check(entry: Given, benchmark: Benchmark, parameters: dict[str, Value]) -> None:
    for check in benchmark.descriptor["checks"].each() if "checks" in benchmark.descriptor else []:
        parts = check.fields(("that", "otherwise"), required=("that", "otherwise"))
        if not evaluate(parts["that"], parameters).boolean():
            entry.refuse(parts["otherwise"].text())
