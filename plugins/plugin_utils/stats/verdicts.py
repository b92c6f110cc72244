"""The rules that give a comparison its verdict, alone and among many. docs/statistics.md explains them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypedDict, get_args

# The chance of a false `worse` or `better` that one family of comparisons is allowed.
SIGNIFICANCE = 0.05
# With fewer rounds, a cost that comes as rare stalls mostly goes unseen.
EQUIVALENT_MIN_ROUNDS = 10

Verdict = Literal["baseline", "equivalent", "worse", "better", "inconclusive"]
# Why a comparison gets no verdict, whatever its interval is and however many rounds it has.
Withheld = Literal[
    "few_boots",
    "impossible",
    "cached",
    "same_kernel",
    "other_filesystem",
    "client_saturated",
    "unlike_paths",
    "partly_monitored",
    "not_warm",
    "hindered_replicas",
    "cloud_devices",
]
# Why a comparison is inconclusive.
Reason = Literal["no_interval", "noise", "chance", "few_rounds", "outlier", Withheld]
# Turns the p-values of a family of comparisons into adjusted ones, in the same order.
Adjustment = Callable[[Sequence[float]], list[float]]


class Judged(TypedDict):
    """The fields that `correct` reads and changes. Rows of several tables have them."""

    verdict: Verdict | None
    p_value: float | None
    p_adjusted: float | None
    reason: Reason | None


class Judgement(NamedTuple):
    """A verdict, and the reason if it is inconclusive. The verdict is None for a metric that is only context."""

    verdict: Verdict | None
    reason: Reason | None = None


def judge_alone(
    low_pct: float | None, high_pct: float | None, margin_pct: float, obstacle: Reason | None = None
) -> Judgement:
    """The verdict of an interval, if it were the only comparison. Among many, `correct` must follow.

    `obstacle` is what `equivalence_obstacle` found.
    """
    if low_pct is None or high_pct is None:
        return Judgement("inconclusive", "no_interval")
    is_within_margin = -margin_pct <= low_pct and high_pct <= margin_pct
    if is_within_margin and obstacle is None:
        return Judgement("equivalent")
    if low_pct > 0:
        return Judgement("worse")
    if high_pct < 0:
        return Judgement("better")
    return Judgement("inconclusive", obstacle if is_within_margin else "noise")


def equivalence_obstacle(rounds: int, has_outlier: bool) -> Reason | None:
    """Why a narrow interval from these samples would not show that two stacks are equivalent, or None if it would."""
    if rounds < EQUIVALENT_MIN_ROUNDS:
        return "few_rounds"
    return "outlier" if has_outlier else None


def correct(family: Iterable[Judged], adjustment: Adjustment, significance: float = SIGNIFICANCE) -> None:
    """Set each comparison's `p_adjusted`, and withdraw every `worse` and `better` that chance could explain."""
    tested = [(comparison, p_value) for comparison in family if (p_value := comparison["p_value"]) is not None]
    adjusted = adjustment([p_value for __, p_value in tested])
    for (comparison, __), p_adjusted in zip(tested, adjusted, strict=True):
        comparison["p_adjusted"] = p_adjusted
        if shows_difference(comparison) and p_adjusted >= significance:
            comparison["verdict"], comparison["reason"] = "inconclusive", "chance"


def withhold(comparison: Judged, reason: Reason) -> None:
    """Take a comparison's verdict away. It loses its p-value too, so that it makes no other verdict harder to get."""
    comparison["verdict"], comparison["reason"] = "inconclusive", reason
    comparison["p_value"] = comparison["p_adjusted"] = None


def is_withheld(comparison: Judged) -> bool:
    """Whether a comparison gets no verdict for a reason that more rounds would not remove."""
    return comparison["reason"] in get_args(Withheld)


def shows_difference(comparison: Judged) -> bool:
    """Whether the verdict is `worse` or `better`."""
    return comparison["verdict"] in ("worse", "better")


def has_verdict(comparison: Judged) -> bool:
    """Whether the verdict is definite: `worse`, `better` or `equivalent`."""
    return comparison["verdict"] in ("worse", "better", "equivalent")


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment. It bounds the chance that a family has any false verdict."""
    adjusted = [1.0] * len(p_values)
    largest = 0.0
    for rank, position in enumerate(_ascending(p_values)):
        largest = max(largest, (len(p_values) - rank) * p_values[position])
        adjusted[position] = min(largest, 1.0)
    return adjusted


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's adjustment. It bounds the expected share of false ones among a family's verdicts."""
    adjusted = [1.0] * len(p_values)
    smallest = 1.0
    for rank, position in reversed(list(enumerate(_ascending(p_values), start=1))):
        smallest = min(smallest, len(p_values) / rank * p_values[position])
        adjusted[position] = smallest
    return adjusted


def _ascending(p_values: Sequence[float]) -> list[int]:
    """The indexes of the p-values, in order from the smallest p-value to the largest."""
    return sorted(range(len(p_values)), key=p_values.__getitem__)
