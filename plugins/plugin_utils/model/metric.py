"""The metrics that every parser returns, and the error that it raises instead."""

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
    """One number from a benchmark's output. `better` says which direction is good, and is "none" for context."""

    metric: str
    value: float
    unit: str
    better: Better
    # Needed only where combining.py cannot tell from the unit. A rate adds up, and a time is averaged.
    combine: NotRequired[Combine]


class ParseError(LabError):
    """The text is not the complete output of one successful run."""


def higher_is_better(name: str, value: float, unit: str) -> Metric:
    """Return a metric of which more is better, such as a rate. Zero is refused: tools print it for no work done."""
    if value <= 0:
        raise ParseError(f"{name} is {value:g} {unit}, so nothing was measured")
    return Metric(metric=name, value=value, unit=unit, better="higher")


def lower_is_better(name: str, value: float, unit: str) -> Metric:
    """Return a metric of which less is better, such as a latency. A negative value is refused."""
    if value < 0:
        raise ParseError(f"{name} is {value:g} {unit}, and cannot be negative")
    return Metric(metric=name, value=value, unit=unit, better="lower")


def context(name: str, value: float, unit: str) -> Metric:
    """Return a metric that only describes the run. No overhead is computed for it."""
    return Metric(metric=name, value=value, unit=unit, better="none")


def measured(name: str, value: float, unit: str, better: Better) -> Metric:
    """Return a metric that the user has defined. Raises ParseError if its value can only mark a run that failed."""
    try:
        check_measurement(name, unit, better, value)
    except LabError as error:
        raise ParseError(str(error)) from None
    return Metric(metric=name, value=value, unit=unit, better=better)


def read_combine(value: object, place: str) -> Combine:
    """Return the rule of combining that a user wrote. `place` starts the error for an unknown one."""
    rules: tuple[Combine, ...] = get_args(Combine)
    for rule in rules:
        if value == rule:
            return rule
    raise ParseError(f"{place}: combine is '{value}'. {suggestion(str(value), rules)}")


def combined_by(combine: Combine, metric: Metric) -> Metric:
    """Return the metric with a rule for combining the values of several instances."""
    return metric | {"combine": combine}


def without_combine(metric: Metric) -> Metric:
    """Return the metric without its rule of combining, which is how a sample holds it."""
    return Metric(metric=metric["metric"], value=metric["value"], unit=metric["unit"], better=metric["better"])


def failures(attempted: int, causes: Mapping[str, int]) -> list[Metric]:
    """Return metrics for the share of operations that failed, and for the count of each cause.

    The trial decides whether that share is too large. Raises ParseError if no operation succeeded.
    """
    counts = {cause: count for cause, count in sorted(causes.items(), key=lambda item: -item[1]) if count}
    failed = sum(counts.values())
    if failed >= attempted:
        listed = ", ".join(f"{cause}: {count}" for cause, count in list(counts.items())[:3])
        raise ParseError(f"every operation failed ({listed})" if failed else "it holds no operation")
    share = context(FAILED_SHARE, 100 * failed / attempted, "%")
    return [share, *(context(FAILURE_PREFIX + cause, count, "count") for cause, count in counts.items())]
