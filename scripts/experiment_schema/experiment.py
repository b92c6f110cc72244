"""The schema of a whole experiment file."""

from __future__ import annotations

import json

from plugins.plugin_utils.plan.experiment.rounds import ADAPTIVE_DEFAULTS, ADAPTIVE_KEYS, LEAST_PILOT
from plugins.plugin_utils.plan.planner import KEYS, KEYS_WITH_DEFAULTS

from .manual import CHECKOUT, described
from .stacks import stack_definitions
from .values import NULL, Schema, any_of, boolean, duration, each, fields, integer, number, reference, text
from .workloads import workload_definitions

SCHEMA_FILE = CHECKOUT / "schemas/experiment.schema.json"


def schema_text() -> str:
    """Return the text that the schema's file should have."""
    header = {
        # The newest draft that all editors know.
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "`make docs` writes this file from scripts/experiment_schema.",
        "title": "An experiment of layercost.lab",
    }
    definitions = stack_definitions() | workload_definitions()
    return json.dumps(header | _experiment() | {"definitions": definitions}, indent=1) + "\n"


def _experiment() -> Schema:
    smoke = dict.fromkeys(("rounds", "boots", "instances"), integer(1))
    schemas = {
        "name": text(),
        "description": {"type": ["string", "integer", "boolean", "null"]},
        "stacks": each(reference("stack")),
        "workloads": each(reference("workload")),
        "baseline": {"allOf": [reference("baseline")]},
        "seed": integer(0),
        "rounds": any_of(integer(1), _adaptive_rounds(), NULL),
        "boots": any_of(integer(1), NULL),
        "retries": integer(0, 10),
        "margin_pct": number(0, 100),
        "time_limit": any_of(duration(1, 10**7), NULL),
        "max_failed_pct": number(0, 100),
        "smoke": fields(smoke, smoke),
        **{key: boolean() for key, default in KEYS_WITH_DEFAULTS.items() if isinstance(default, bool)},
    }
    described_schemas = described("Keys", _with_defaults(schemas, KEYS_WITH_DEFAULTS))
    return fields([*KEYS, *KEYS_WITH_DEFAULTS], described_schemas, required=["stacks", "workloads"])


def _adaptive_rounds() -> Schema:
    schemas = {
        "precision_pct": number(0.01, 100),
        "min": integer(LEAST_PILOT),
        "max": integer(LEAST_PILOT),
        "time_budget": any_of(duration(1, 10**7), NULL),
    }
    described_schemas = described("Adaptive rounds", _with_defaults(schemas, ADAPTIVE_DEFAULTS))
    return fields(ADAPTIVE_KEYS, described_schemas, required=["precision_pct"])


def _with_defaults(schemas: dict[str, Schema], defaults: Schema) -> dict[str, Schema]:
    """Return the schemas by key, each with its default if it has one."""
    return {
        key: schema if defaults.get(key) is None else {"default": defaults[key]} | schema
        for key, schema in schemas.items()
    }
