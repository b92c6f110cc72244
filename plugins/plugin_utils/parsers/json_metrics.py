"""Parses a JSON list of metrics, as a user's own benchmark prints it."""

from __future__ import annotations

import json
from typing import Any, get_args

from ..common.errors import suggestion
from ..model.metric import Better, Metric, ParseError, combined_by, measured, read_combine

KEYS = ("metric", "value", "unit", "better")
VALID_KEYS = (*KEYS, "combine")
DIRECTIONS = get_args(Better)


def parse(text: str) -> list[Metric]:
    try:
        document = json.loads(text, parse_int=float, object_pairs_hook=_without_repeated_keys)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"it is not one complete JSON document ({error})") from None
    if not isinstance(document, list) or not document:
        raise ParseError(f"it must be a list of at least one object with the keys {', '.join(KEYS)}")
    return [_metric(item, f"item {position}") for position, item in enumerate(document, start=1)]


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ParseError(f"an object has the key '{key}' twice")
        mapping[key] = value
    return mapping


def _metric(item: Any, place: str) -> Metric:
    if not isinstance(item, dict):
        raise ParseError(f"{place} must be an object with the keys {', '.join(KEYS)}")
    if unknown := [key for key in item if key not in VALID_KEYS]:
        raise ParseError(f"{place} has the unknown key '{unknown[0]}'. {suggestion(unknown[0], VALID_KEYS)}")
    if missing := [key for key in KEYS if key not in item]:
        raise ParseError(f"{place} lacks {', '.join(missing)}")
    for key in ("metric", "unit"):
        word = item[key]
        if not (isinstance(word, str) and word and word.isprintable() and word == word.strip()):
            raise ParseError(f"{place}: {key} must be one line of text with no space around it, not {json.dumps(word)}")
    if not isinstance(item["value"], float):
        raise ParseError(f"{place}: value must be a number, not {json.dumps(item['value'])}")
    if item["better"] not in DIRECTIONS:
        raise ParseError(f"{place}: better is {json.dumps(item['better'])}. {suggestion(item['better'], DIRECTIONS)}")
    if item["value"] < 0 and item["better"] != "none":
        raise ParseError(f"{place}: a negative value has no overhead, so better must be 'none'")
    metric = measured(item["metric"], item["value"], item["unit"], item["better"])
    return combined_by(read_combine(item["combine"], place), metric) if "combine" in item else metric
