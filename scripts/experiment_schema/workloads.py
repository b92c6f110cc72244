"""The schema of an entry of `workloads`, from the benchmarks' roles."""

from __future__ import annotations

import re

from plugins.plugin_utils.plan.experiment.benchmarks import AUTO, Benchmark, Parameter, catalogue

from .values import Schema, any_of, boolean, duration, each, fields, integer, number, one_of, reference, size, text

_NAME = {"description": "Replaces the benchmark and its fixed parameters in the workload's name."} | text()


def workload_definitions() -> dict[str, Schema]:
    """Return the definition `workload`, and one named bench_NAME for the parameters of each benchmark."""
    benchmarks = catalogue()
    # Any other text may name a role of the user's own, whose parameters are unknown here.
    names = each(any_of(one_of(benchmarks), text()))
    rules = [
        {
            "if": {
                "required": ["benchmark"],
                "properties": {"benchmark": any_of({"const": name}, {"type": "array", "contains": {"const": name}})},
            },
            "then": reference(benchmark.role.name),
        }
        for name, benchmark in benchmarks.items()
    ]
    description = "A benchmark of the collection, or NAME for a role bench_NAME in layercost_benchmark_paths."
    workload = {
        "type": "object",
        "required": ["benchmark"],
        "properties": {"benchmark": {"description": description} | names, "name": _NAME},
        "allOf": rules,
    }
    return {"workload": workload} | {benchmark.role.name: _benchmark(benchmark) for benchmark in benchmarks.values()}


def _benchmark(benchmark: Benchmark) -> Schema:
    """Return the schema of a benchmark's entry. No parameter is required, since a role's variable can supply it."""
    schemas: dict[str, Schema] = {"benchmark": {}, "name": {}}
    for name, parameter in benchmark.parameters.items():
        schemas[name] = {"description": _description(parameter, benchmark)}
        if "default" in parameter.spec:
            schemas[name]["default"] = parameter.spec["default"]
        value = _value(parameter)
        if parameter.automatic_value is not None:
            value = any_of(value, one_of([AUTO, parameter.automatic_value]))
        schemas[name] |= each(value)
    return fields(schemas, schemas)


def _value(parameter: Parameter) -> Schema:
    """Return the schema of what `Parameter.read` accepts, apart from the value that asks for the rule `auto`."""
    least, most = parameter.rule("least"), parameter.rule("most")
    if parameter.rule("is_size"):
        return size(max(least or 1, 1), most)
    if parameter.rule("is_duration"):
        return duration(least or 0, most, parameter.rule("has_fractions", False))
    if choices := parameter.spec.get("choices"):
        return one_of([*choices, *map(str, choices)])
    by_type = {"int": integer(least, most), "float": number(least, most), "bool": boolean(), "dict": {"type": "object"}}
    return by_type.get(parameter.spec.get("type", "str"), {"type": ["string", "integer"]})


def _description(parameter: Parameter, benchmark: Benchmark) -> str:
    """Return an option's description without Ansible's markup, and with parameters named as in an experiment."""
    description = parameter.spec["description"]
    joined = description if isinstance(description, str) else " ".join(description)
    return re.sub(rf"\b[CMOV]\((?:{benchmark.role.name}_)?([^()]*)\)", r"`\1`", joined)
