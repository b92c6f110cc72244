"""Parses the output of a user's own command by the user's own rules, and reads the time that the command took."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, get_args

from ..common.errors import LabError, suggestion
from ..common.json_path import follow, read_path
from ..model.metric import Better, Combine, Metric, ParseError, combined_by, lower_is_better, measured, read_combine
from .printed_unit import other_unit
from .quantities import MICRO, is_number, number
from .reading import find_one, quote_last_line
from .whole_number import is_cut, lost_multiplier

OPTIONS = ("metrics", "headline")
TIME = "time"
_KEYS = ("json", "pattern", "unit", "better", "scale", "combine")
# The names that a rule cannot have: the command's time, and the metrics that the engine adds for several instances.
_RESERVED_NAMES = re.compile(rf"{TIME}|fairness|overlap_pct|instance_[0-9]+_.*")
# A bracket or a string of JSON, in reversed text. There, a backslash follows the quote that it escapes.
_BACKWARD_TOKEN = re.compile(r'[][{}]|"(?:[^"\n]|"(?=\\))*+"?')


@dataclass(frozen=True)
class _Rule:
    """How to read one metric: by a regular expression (`pattern`) or by a path into JSON (`path`)."""

    name: str
    unit: str
    better: Better
    scale: Decimal
    pattern: re.Pattern[str] | None
    path: str | None
    combine: Combine | None

    def metric(self, value: float) -> Metric:
        metric = measured(self.name, value, self.unit, self.better)
        return combined_by(self.combine, metric) if self.combine else metric


def check_options(metrics: object = None, headline: str = TIME) -> None:
    """Raise ParseError unless the rules are valid and the headline is one of their metrics, or the time."""
    names = [TIME, *(rule.name for rule in _rules(metrics))]
    if headline not in names:
        raise ParseError(f"the headline '{headline}' is none of the metrics. {suggestion(headline, names)}")


def expected_metrics(metrics: object = None, headline: str = TIME) -> list[Metric]:
    """The user's metrics, each with the value 1."""
    return [rule.metric(1) for rule in _rules(metrics)]


def parse(text: str, metrics: object = None, headline: str = TIME) -> list[Metric]:
    """The command's time, and a metric for each rule in `metrics`."""
    find_one("^layercost-command:", text, "the line with the command's time")
    trailer = find_one(r"^layercost-command: (\d+) microseconds$", text, "the command's time")
    output = text[: trailer.start()]
    document = cache(lambda: _document(output))
    found = [lower_is_better(TIME, number(trailer[1], "the time", MICRO), "s")]
    for rule in _rules(metrics):
        word = _match(rule, rule.pattern, output) if rule.pattern else _follow(rule, document())
        found.append(rule.metric(number(word, rule.name, rule.scale)))
    return found


def _rules(metrics: object) -> list[_Rule]:
    if not isinstance(metrics, Mapping | None):
        raise ParseError("metrics must be a mapping from each metric's name to its rule.")
    return [_rule(str(name), rule) for name, rule in (metrics or {}).items()]


def _rule(name: str, given: object) -> _Rule:
    """Validate one rule as the user wrote it."""

    def refusal(cause: str) -> ParseError:
        return ParseError(f"metrics.{name}: {cause}")

    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or _RESERVED_NAMES.fullmatch(name):
        raise refusal("choose another name, of letters, digits and underscores. The command's time is always there.")
    if not isinstance(given, Mapping):
        raise refusal("expected a mapping, as in {pattern: 'rate: (\\S+)', unit: ops/s, better: higher}.")
    for key in given:
        if key not in _KEYS:
            raise refusal(f"unknown key '{key}'. {suggestion(key, _KEYS)}")
    if ("json" in given) == ("pattern" in given):
        raise refusal("give either json or pattern.")
    for key in ("json" if "json" in given else "pattern", "unit", "better"):
        if not (isinstance(given.get(key), str) and given[key].strip()):
            raise refusal(f"{key} must be given, as text.")
    if given["better"] not in get_args(Better):
        raise refusal(f"unknown direction '{given['better']}'. {suggestion(given['better'], get_args(Better))}")
    scale = str(given.get("scale", 1))
    if not is_number(scale) or Decimal(scale) <= 0:
        raise refusal(f"scale must be a number above zero, not {scale}.")
    try:
        pattern = re.compile(given["pattern"], re.MULTILINE) if "pattern" in given else None
    except re.error as error:
        raise refusal(f"the pattern is no regular expression: {error}.") from None
    if pattern and pattern.groups != 1:
        raise refusal(f"the pattern needs one group in parentheses, around the number, and has {pattern.groups}.")
    try:
        path = None if pattern else read_path(given["json"])
    except LabError as error:
        raise refusal(str(error)) from None
    combine = read_combine(given["combine"], f"metrics.{name}") if "combine" in given else None
    return _Rule(name, given["unit"].strip(), given["better"], Decimal(scale), pattern, path, combine)


def _match(rule: _Rule, pattern: re.Pattern[str], output: str) -> str:
    """The text of the number that the pattern finds.

    Raises ParseError unless the pattern matches exactly once, and takes a whole number in the expected unit.
    """
    matches = list(pattern.finditer(output))
    if len(matches) != 1 or matches[0][1] is None:
        how = (
            f"{len(matches)} times, so make it stricter." if len(matches) > 1 else f"nowhere. {quote_last_line(output)}"
        )
        raise ParseError(f"the pattern of {rule.name} matches {how}")
    (match,) = matches
    start, end = match.span(1)
    around = output[max(start - 12, 0) : end + 12].strip()
    cut = f"the pattern of {rule.name} takes '{match[1]}' out of a longer number, in {around!r}"
    if is_cut(output, start, end):
        raise ParseError(f"{cut}. Have the command print one plain number.")
    if multiplier := lost_multiplier(output, end, match.end(), rule.unit, is_scaled=rule.scale != 1):
        raise ParseError(
            f"{cut}. If the number always has '{multiplier}', put that in the pattern, after the group, and set scale."
        )
    if printed := other_unit(output, end, match.end(), rule.unit, float(rule.scale)):
        raise ParseError(
            f"{rule.name} is printed in {printed}, in {around!r}, and its unit and scale are for another size. "
            "Put the unit in the pattern, after the group, so that a change of it cannot pass."
        )
    return match[1]


def _document(output: str) -> Any:
    """The JSON that ends the output. Lines of other text may come before it."""
    text = output.rstrip()
    start = _opening_bracket(text) if text.endswith(("]", "}")) else 0
    # A document that is cut off may end with a whole object of its own, which is indented or follows a key.
    if start == 0 or text[start - 1] == "\n" or not text[:start].strip():
        with suppress(ValueError, RecursionError):
            return json.loads(text[start:], parse_float=Decimal, parse_int=Decimal)
    raise ParseError(f"it does not end with a JSON document. {quote_last_line(output)}")


def _opening_bracket(text: str) -> int:
    """The index of the bracket that the text's last character closes, or 0. Reading backwards takes a single pass."""
    depth = 0
    for token in _BACKWARD_TOKEN.finditer(text[::-1]):
        if token[0] in ("]", "}"):
            depth += 1
        elif token[0] in ("[", "{"):
            depth -= 1
            if depth == 0:
                return len(text) - token.end()
    return 0


def _follow(rule: _Rule, document: Any) -> str:
    """The text of the value at the rule's JSON path."""
    try:
        return str(follow(rule.path or "", document, rule.name))[:80]
    except LabError as error:
        raise ParseError(str(error)) from None
