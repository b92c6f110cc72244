"""The schemas of single values. Each accepts what the method of ConfigValue with the same name does."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from plugins.plugin_utils.common.units import _BYTES, _SECONDS
from plugins.plugin_utils.config.value import _BOOLEANS

Schema = dict[str, Any]

_AMOUNT = r"\s*([0-9]+(\.[0-9]+)?|\.[0-9]+)\s*"
NULL: Schema = {"type": "null"}


def text() -> Schema:
    return {"type": ["string", "integer"], "pattern": r"\S"}


def one_of(words: Iterable[Any]) -> Schema:
    return {"enum": list(dict.fromkeys(words))}


def boolean() -> Schema:
    # An editor reads `yes` and `on` as text.
    spelt = _spelt(f"^({_any_case(_BOOLEANS)})$", "true or false")
    return {"anyOf": [{"type": "boolean"}, {"type": ["string", "integer"], "minimum": 0, "maximum": 1} | spelt]}


def integer(least: float | None = None, most: float | None = None) -> Schema:
    return _numeric("integer", least, most) | _spelt("^-?[0-9]+$", "a whole number")


def number(least: float | None = None, most: float | None = None) -> Schema:
    return _numeric("number", least, most) | _spelt(r"^-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$", "a number")


def size(least: float | None = 1, most: float | None = None) -> Schema:
    pattern = rf"^{_AMOUNT}({_any_case(_BYTES)})\s*$"
    return _numeric("integer", least, most) | _spelt(pattern, "a size such as 4096, 64k, 100m or 2.3GB")


def duration(least: float | None = 0, most: float | None = None, has_fractions: bool = True) -> Schema:
    pattern = rf"^{_AMOUNT}({_any_case(_SECONDS)})\s*$"
    kind = "number" if has_fractions else "integer"
    return _numeric(kind, least, most) | _spelt(pattern, "a duration such as 90, 90s, 5m or 2h")


def any_of(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def each(item: Schema, most_items: int | None = None) -> Schema:
    """Return the schema of one value, or of a list of such values that is not empty."""
    items: Schema = {"type": "array", "minItems": 1, "items": item}
    if most_items:
        items["maxItems"] = most_items
    return any_of(item, items)


def fields(keys: Collection[str], schemas: Mapping[str, Schema], required: Collection[str] = ()) -> Schema:
    """Return the schema of a mapping that has no other keys than `keys`, which come from the planner."""
    if differing := sorted(set(keys) ^ set(schemas)):
        raise SystemExit(f"scripts/experiment_schema and the planner disagree on these keys: {', '.join(differing)}.")
    schema = {"type": "object", "properties": {key: schemas[key] for key in keys}, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _numeric(kind: str, least: float | None, most: float | None) -> Schema:
    """Return the schema of a number that may be written as text. The limits hold only for one that is not."""
    limits = {"minimum": least, "maximum": most}
    return {"type": [kind, "string"]} | {key: limit for key, limit in limits.items() if limit is not None}


def _spelt(pattern: str, what: str) -> Schema:
    # yaml-language-server and VS Code show the message in place of the pattern. Other validators ignore it.
    return {"pattern": pattern, "patternErrorMessage": f"Expected {what}."}


def _any_case(words: Iterable[str]) -> str:
    """Return a pattern for any of the words in any case. JSON Schema's patterns have no flag for that."""
    return "|".join("".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word) for word in words)
