"""Estimates how many rounds, and how much more time, it would take to give the inconclusive headlines a verdict."""

from __future__ import annotations

import bisect
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...stats.estimate import TWO_SIDED, Estimate
from ...stats.intervals import t_quantile
from ...stats.overhead import Row
from ...stats.verdicts import EQUIVALENT_MIN_ROUNDS, SIGNIFICANCE, is_withheld
from ..model import Results

_MAX_ROUNDS = 10**9


class RoundsNeeded(NamedTuple):
    """The rounds that one comparison has, and the number that it needs."""

    rounds: int
    needed: int


def rounds_needed(results: Results, headline_rows: Sequence[Row]) -> list[RoundsNeeded]:
    """The rounds needed by each inconclusive headline whose noise allows an estimate, from the fewest to the most."""
    rows = {(row["workload"], row["metric"], row["stack"]): row for row in headline_rows}
    tested = sum(row["p_value"] is not None for row in headline_rows)
    found = []
    for row in headline_rows:
        # More rounds do not take an outlier away.
        if row["verdict"] != "inconclusive" or not row["slowdown"] or row["reason"] == "outlier" or is_withheld(row):
            continue
        estimate = _estimate(row, rows[row["workload"], row["metric"], row["baseline"]], results.pilot)
        rounds = row["n_pairs"] or row["n"]
        if estimate and (needed := _fewest_sufficient_rounds(estimate, row, results.margin_pct, max(tested, 1))):
            found.append(RoundsNeeded(rounds, needed))
    return sorted(found, key=lambda need: need.needed)


def more_seconds(results: Results, rounds: int) -> float | None:
    """How much longer the run would have taken with that many rounds. Machines run at the same time.

    None where the trials' times are unknown, as for imported samples.
    """
    by_machine: Counter[str | None] = Counter()
    for (workload, __, stack), samples in results.headline_samples_by_series.items():
        seconds = results.trial_seconds.get((workload, stack), 0)
        # A baseline can run in two stages, and has all of its rounds in each.
        for done in Counter(sample.stage for sample in samples).values():
            by_machine[samples[0].machine] += math.ceil(max(rounds - done, 0) * seconds)
    return max(by_machine.values(), default=0) or None


def _estimate(row: Row, baseline: Row, pilot: int | None) -> Estimate | None:
    """The row's slowdown. Where noise leaves its interval without bounds, the error comes from the two means."""
    if estimate := Estimate.of_row(row, pilot):
        return estimate
    of_stack = Estimate.of_mean(row)
    of_baseline = Estimate.of_mean(baseline)
    if of_stack and of_baseline and row["n_pairs"] != 1 and not row["n_boots"]:
        return of_stack.over(of_baseline)
    return None


def _fewest_sufficient_rounds(estimate: Estimate, row: Row, margin_pct: float, comparisons: int) -> int | None:
    """The fewest rounds after which, at the same noise, a verdict follows wherever the estimate then lies.

    `worse` and `better` need a distance from zero, and `equivalent` needs a distance from the margin. Once the two
    distances together fit into the margin, every estimate has one of them. A cost that the interval already puts beyond
    the margin gives that much more room. Returns None if no number of rounds is enough.
    """
    least_cost = abs(estimate.log) - estimate.error * t_quantile(TWO_SIDED, estimate.degrees_of_freedom)
    margin = math.log1p(margin_pct / 100)
    room = max(margin, least_cost)
    corrected = 1 - SIGNIFICANCE / comparisons / 2
    rounds = row["n_pairs"] or row["n"]
    units_per_round = (row["n_boots"] or rounds) / rounds

    def is_enough(count: int) -> bool:
        freedom = math.ceil(count * units_per_round) - 1
        distances = t_quantile(corrected, freedom) + t_quantile(TWO_SIDED, freedom)
        return distances * estimate.error * math.sqrt(rounds / count) <= room

    fewest = rounds + 1 if least_cost > margin else max(rounds + 1, EQUIVALENT_MIN_ROUNDS)
    needed = bisect.bisect_left(range(_MAX_ROUNDS), True, lo=fewest, key=is_enough)
    return needed if needed < _MAX_ROUNDS else None
