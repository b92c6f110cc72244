"""What every parser returns, and what it raises instead."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict, get_args

from ..common.errors import LabError, suggestion
from .measurement import check_measurement

Better = Literal["higher", "lower", "none"]
# How the values of several instances become one. docs/method.md has the arithmetic of each.
Combine = Literal["rate", "sum", "mean", "min", "max", "worst"]
FAILED_SHARE = "failed_pct"
FAILURE_PREFIX = "failures: "


class Metric(TypedDict):
    metric: str
    value: float
    unit: str
    better: Better
    # Needed only where combining.py cannot tell from the unit. A rate adds up, and a time is averaged.
    combine: NotRequired[Combine]


class ParseError(LabError):
    """The text is not the complete output of one successful run."""


def higher(name: str, value: float, unit: str) -> Metric:
    """A rate. None is ever zero: that is how tools print a test that did no work."""
    if value <= 0:
        raise ParseError(f"{name} is {value:g} {unit}, so nothing was measured")
    return Metric(metric=name, value=value, unit=unit, better="higher")


def lower(name: str, value: float, unit: str) -> Metric:
    """A cost."""
    if value < 0:
        raise ParseError(f"{name} is {value:g} {unit}, and cannot be negative")
    return Metric(metric=name, value=value, unit=unit, better="lower")


def context(name: str, value: float, unit: str) -> Metric:
    """A value that describes the run and gets no overhead."""
    return Metric(metric=name, value=value, unit=unit, better="none")


def measured(name: str, value: float, unit: str, better: Better) -> Metric:
    """A metric of the user's own, unless its value can only mark a run that failed."""
    try:
        check_measurement(name, unit, better, value)
    except LabError as error:
        raise ParseError(str(error)) from None
    return Metric(metric=name, value=value, unit=unit, better=better)


def read_combine(given: object, place: str) -> Combine:
    """The rule that a user wrote at that place."""
    rules: tuple[Combine, ...] = get_args(Combine)
    for rule in rules:
        if given == rule:
            return rule
    raise ParseError(f"{place}: combine is '{given}'. {suggestion(str(given), rules)}")


def combined_by(combine: Combine, metric: Metric) -> Metric:
    """The metric, with the rule for its total over instances."""
    return metric | {"combine": combine}


def without_combine(metric: Metric) -> Metric:
    """The metric as a sample has it."""
    return Metric(metric=metric["metric"], value=metric["value"], unit=metric["unit"], better=metric["better"])


def failures(attempted: int, causes: Mapping[str, int]) -> list[Metric]:
    """The share of operations that failed, and a count for each cause. The trial decides whether that is too many."""
    counts = {cause: count for cause, count in sorted(causes.items(), key=lambda item: -item[1]) if count}
    failed = sum(counts.values())
    if failed >= attempted:
        listed = ", ".join(f"{cause}: {count}" for cause, count in list(counts.items())[:3])
        raise ParseError(f"every operation failed ({listed})" if failed else "it holds no operation")
    share = context(FAILED_SHARE, 100 * failed / attempted, "%")
    return [share, *(context(FAILURE_PREFIX + cause, count, "count") for cause, count in counts.items())]
