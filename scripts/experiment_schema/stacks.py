"""The schemas of an entry of `stacks`, and of a `baseline`."""

from __future__ import annotations

from collections.abc import Iterator

from plugins.plugin_utils.model.plan import AUTO, PLACEMENTS, SUITES
from plugins.plugin_utils.plan.experiment.replicas import MOST_CPU_PCT, MOST_REPLICAS, RANGE_KEYS
from plugins.plugin_utils.plan.experiment.spread import SPREAD_KEYS
from plugins.plugin_utils.plan.experiment.stacks import (
    ENTRY_KEYS,
    FIELD_KEYS,
    LIKE_GUESTS,
    MOST_INSTANCES,
    RUNTIME_KEYS,
)
from plugins.plugin_utils.plan.experiment.variants import AXES, storage_drivers
from plugins.plugin_utils.plan.inventory.hosts import CLIENT_KEYWORDS, TARGET_GROUPS
from plugins.plugin_utils.runtimes import runtime_specs

from .manual import described
from .values import NULL, Schema, any_of, boolean, each, fields, integer, number, one_of, reference, size, text


def stack_definitions() -> dict[str, Schema]:
    """Return the definitions `stack` and `baseline`, and those that they refer to."""
    limits = {"cpus": each(any_of(number(0.01, 8192), NULL)), "memory": each(any_of(size(6 << 20, 1 << 50), NULL))}
    spread = {"over": each(text()), "guests": each(integer(1)), "optional": boolean()}
    count = integer(1, MOST_REPLICAS)
    autoscaler = {"min": count, "max": count, "cpu_pct": integer(1, MOST_CPU_PCT)}
    one_value_each = {key: each(schema, most_items=1) for key, schema in _field_values().items()}
    return {
        "stack": _stack(),
        "baseline": any_of({"type": "string"}, fields(FIELD_KEYS, described("Stacks", one_value_each))),
        "limits": any_of(fields(limits, limits), one_of([LIKE_GUESTS]), NULL),
        "replicas": any_of(count, fields(RANGE_KEYS, autoscaler, required=["min", "max"])),
        "spread": fields(SPREAD_KEYS, described("Instances", spread), required=["over"]),
    }


def _field_values() -> dict[str, Schema]:
    """Return the schema of one value of each field of a stack."""
    runtimes = runtime_specs().values()
    return {
        "target": text() | {"examples": list(TARGET_GROUPS)},
        "runtime": one_of([*runtime_specs(), AUTO]),
        "client": text() | {"examples": list(CLIENT_KEYWORDS)},
        "instances": integer(1, MOST_INSTANCES),
        **{axis: one_of(word for runtime in runtimes for word in runtime.variants.get(axis, ())) for axis in AXES},
        "storage_driver": one_of([*storage_drivers(), None]),
        "rootless": boolean(),
        "limits": reference("limits"),
        "engine_args": {"type": ["string", "null"]},
        "placement": one_of(PLACEMENTS),
        "replicas": reference("replicas"),
    }


def _stack() -> Schema:
    schemas = {key: each(schema) for key, schema in _field_values().items()} | {
        "spread": each(reference("spread")),
        "suites": each(one_of(SUITES)),
        "workloads": each(text()),
        "baseline": {"allOf": [reference("baseline")]},
        "optional": boolean(),
    }
    rules = [
        {"if": {"required": ["spread"]}, "then": _without("target", "placement"), "else": {"required": ["target"]}},
        {"if": {"required": ["placement"]}, "then": _without("client")},
        {"if": {"required": ["replicas"]}, "then": _without("spread", "placement", "instances")},
        *_runtime_rules(),
    ]
    return fields(ENTRY_KEYS, described("Stacks", schemas), required=["runtime"]) | {"allOf": rules}


def _runtime_rules() -> Iterator[Schema]:
    """Yield the rules that refuse a field which none of an entry's runtimes has, and a variant that one lacks."""
    runtimes = runtime_specs().values()
    for key in RUNTIME_KEYS:
        if lacking := [runtime.name for runtime in runtimes if key not in runtime.fields]:
            yield {"if": _has_runtime(each(one_of(lacking))), "then": _without(key)}
    for runtime in runtimes:
        if runtime.variants:
            named = any_of({"const": runtime.name}, {"type": "array", "contains": {"const": runtime.name}})
            variants = {axis: each(one_of(words)) for axis, words in runtime.variants.items()}
            yield {"if": _has_runtime(named), "then": {"properties": variants}}


def _has_runtime(schema: Schema) -> Schema:
    return {"required": ["runtime"], "properties": {"runtime": schema}}


def _without(*keys: str) -> Schema:
    return {"properties": dict.fromkeys(keys, False)}
