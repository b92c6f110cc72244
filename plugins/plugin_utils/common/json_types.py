"""Checks JSON that was read from a file against the annotations of the classes that it was written from."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Set
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

# The keys and indexes that lead to a value.
Place = tuple[str | int, ...]

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false", NoneType: "null"}


class WrongType(Exception):
    """The value at `place` is not what its annotation says."""

    def __init__(self, place: Place, problem: str) -> None:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).removeprefix(".")
        super().__init__(f"{path or 'it'} {problem}")
        self.place = place


def check_type(value: object, annotation: Any, needs: Mapping[type, Set[str]] | None = None, place: Place = ()) -> None:
    """Raise WrongType unless the JSON value fits the annotation.

    An object may have more keys than its TypedDict, but not more than its dataclass. `needs` overrides that for some
    classes: their objects need only the keys that it lists, and may have any others.
    """
    needs = needs or {}
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return
    if annotation in _NAMES:
        _expect(_is_plain(value, annotation), value, _NAMES[annotation], place)
    elif origin in (Union, UnionType):
        if value is not None or NoneType not in arguments:
            check_type(value, arguments[0], needs, place)
    elif origin is Literal:
        _expect(value in arguments, value, " or ".join(arguments), place)
    elif origin in (list, tuple):
        _expect(isinstance(value, list), value, "a list", place)
        if isinstance(value, list):
            for index, item in enumerate(value):
                check_type(item, arguments[0], needs, (*place, index))
    elif not isinstance(value, dict):
        _expect(False, value, "an object", place)
    elif origin is dict:
        if arguments[1] is not Any:
            for key, item in value.items():
                check_type(item, arguments[1], needs, (*place, key))
    else:
        _check_object(value, annotation, needs, place)


def _check_object(value: dict[str, Any], cls: type, needs: Mapping[type, Set[str]], place: Place) -> None:
    hints, required = _keys_of(cls)
    if missing := needs.get(cls, required) - value.keys():
        raise WrongType(place, f"lacks {', '.join(sorted(missing))}")
    for key, item in value.items():
        if key in hints:
            check_type(item, hints[key], needs, (*place, key))
        elif not is_typeddict(cls) and cls not in needs:
            raise WrongType((*place, key), "is not a field that this release knows")


@cache
def _keys_of(cls: Any) -> tuple[dict[str, Any], Set[str]]:
    """The annotation of each key, and the keys that have no default."""
    if is_dataclass(cls):
        required = {
            field.name for field in fields(cls) if field.default is MISSING and field.default_factory is MISSING
        }
        return get_type_hints(cls), required
    return get_type_hints(cls), cls.__required_keys__


def _is_plain(value: object, annotation: type) -> bool:
    if annotation is float:
        return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
    if annotation is int and isinstance(value, bool):
        # To Python, true and false are whole numbers too.
        return False
    return isinstance(value, annotation)


def _expect(is_right: bool, value: object, wanted: str, place: Place) -> None:
    if not is_right:
        raise WrongType(place, f"is {json.dumps(value)[:60]}, and must be {wanted}")
