"""Gives verdicts to pools, and to the changes between them. The words mean what they do in a report."""

from __future__ import annotations

from collections.abc import Iterable

from ..stats.verdicts import EQUIVALENT_MIN_ROUNDS, SIGNIFICANCE, holm
from .model import Conclusion, Pool
from .pooling import LEAST_RUNS, Pooled, difference, pooled
from .setups import work_of

# A run whose trials failed, or whose verdict was withheld, may well have been a slow or a fast one. If more than this
# share of a pool's runs are such, the others need not stand for the setup.
_MOST_LEFT_OUT = 0.25


def judge_pool(pool: Pool, margin_pct: float) -> Conclusion:
    """Return a pool's overhead, with the verdict that it would have alone. `correct` must follow."""
    estimate = pooled(pool.observations)
    low, high = estimate.bounds_pct if estimate else (None, None)
    if _has_lost_too_many(pool):
        return Conclusion(pool.overhead_pct, "inconclusive", "runs_left_out", low, high)
    if estimate is None or len(pool.counted) < LEAST_RUNS:
        return Conclusion(pool.overhead_pct, "inconclusive", "few_runs", low, high)
    return _judged(estimate, margin_pct, _rounds(pool))


def judge_change(before: Pool, after: Pool, margin_pct: float) -> Conclusion:
    """Return the growth of the slowdown from one pool to another, judged alone. `correct` must follow."""
    if work_of(before.setup) != work_of(after.setup):
        return Conclusion(None, "not_compared", "other_work")
    if _has_lost_too_many(before) or _has_lost_too_many(after):
        return Conclusion(growth_pct(before, after), "inconclusive", "runs_left_out")
    estimate = difference(before.observations, after.observations)
    if estimate is None:
        return Conclusion(growth_pct(before, after), "inconclusive", "few_runs")
    return _judged(estimate, margin_pct, min(_rounds(before), _rounds(after)))


def growth_pct(before: Pool, after: Pool) -> float | None:
    """Return by how many percent the slowdown grew: from +10% to +21% it is 10. None if a pool has no figure."""
    if before.overhead_pct is None or after.overhead_pct is None or before.overhead_pct <= -100:
        return None
    return 100 * ((100 + after.overhead_pct) / (100 + before.overhead_pct) - 1)


def correct(family: Iterable[Conclusion]) -> None:
    """Apply Holm's correction in place: withdraw each `worse` and `better` that chance could explain among so many."""
    tested = [(conclusion, conclusion.p_value) for conclusion in family if conclusion.p_value is not None]
    for (conclusion, __), adjusted in zip(tested, holm([p_value for __, p_value in tested]), strict=True):
        conclusion.p_adjusted = adjusted
        if conclusion.shows_difference and adjusted >= SIGNIFICANCE:
            conclusion.verdict, conclusion.reason = "inconclusive", "chance"


def _judged(estimate: Pooled, margin_pct: float, rounds: int) -> Conclusion:
    low, high = estimate.bounds_pct
    conclusion = Conclusion(estimate.between.pct, "inconclusive", None, low, high, estimate.p_value)
    is_within_margin = -margin_pct <= low and high <= margin_pct
    if is_within_margin and rounds >= EQUIVALENT_MIN_ROUNDS:
        conclusion.verdict = "equivalent"
    elif low > 0:
        conclusion.verdict = "worse"
    elif high < 0:
        conclusion.verdict = "better"
    else:
        conclusion.reason = "few_rounds" if is_within_margin else "noise"
    return conclusion


def _has_lost_too_many(pool: Pool) -> bool:
    """Whether too many of a pool's runs are left out for what they measured. A run that was stopped is not."""
    finished = [point for point in pool.points if point.exclusion != "unfinished"]
    return len(finished) - len(pool.counted) > _MOST_LEFT_OUT * len(finished)


def _rounds(pool: Pool) -> int:
    return sum(point.row["n_pairs"] or point.row["n"] for point in pool.counted if point.row)
