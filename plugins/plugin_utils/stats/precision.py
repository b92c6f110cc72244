"""Estimates how many rounds it takes to reach a precision. docs/statistics.md has the rule."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence

from ..model.samples import Sample
from .intervals import mean_half_width
from .overhead import Baselines, Row, by_metric, overhead_rows, uncorrected_rows


def precision_pct(row: Row) -> float | None:
    """The row's precision: half of the width of its interval, in percent of its slowdown. None without an interval."""
    if row["ci_low_pct"] is None or row["ci_high_pct"] is None or not row["slowdown"]:
        return None
    return (row["ci_high_pct"] - row["ci_low_pct"]) / 2 / row["slowdown"]


def is_beyond_doubt(row: Row, margin_pct: float) -> bool:
    """Whether the row's interval is further outside the margin than it is wide, so that its verdict will stand."""
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    if low is None or high is None:
        return False
    return max(low, -high) - margin_pct > high - low


def without_stacks_beyond_doubt(samples: Sequence[Sample], baselines: Baselines, margin_pct: float) -> list[Sample]:
    """One metric's samples, without those of the stacks that are beyond doubt and are no baseline."""
    rows = uncorrected_rows(samples, baselines, margin_pct)
    left_out = {row["stack"] for row in rows if is_beyond_doubt(row, margin_pct)} - set(baselines.values())
    return [sample for sample in samples if sample.stack not in left_out]


def rounds_for(wanted_pct: float, reached_pct: float | None, rounds: int) -> float:
    """The number of rounds that would give `wanted_pct`, if `rounds` gave `reached_pct`.

    It is infinite if `reached_pct` is None, which stands for an interval without bounds.
    """
    return math.inf if reached_pct is None else math.ceil(rounds * (reached_pct / wanted_pct) ** 2 - 1e-9)


def rounds_for_pairs(rows: Iterable[Row], wanted_pct: float) -> float:
    """The number of rounds with which every paired comparison would reach the precision, or 0 if none is paired."""
    paired = (row for row in rows if row["n_pairs"] > 1 and row["slowdown"])
    return max((rounds_for(wanted_pct, precision_pct(row), row["n_pairs"]) for row in paired), default=0)


def rounds_after_pilot(
    pilot: Sequence[Sample], baselines: Baselines, unpaired: Collection[str], wanted_pct: float
) -> float:
    """The total number of rounds that the precision takes, by Stein's two-stage rule.

    `pilot` has one metric's samples from the first rounds of one machine and stage. `unpaired` names the stacks that
    take part in a comparison with another machine or stage.
    """
    needs = [rounds_for_pairs(overhead_rows(pilot, baselines, 0), wanted_pct)]
    for stacks in by_metric(pilot):
        for stack, measurements in stacks.items():
            if stack not in unpaired:
                continue
            summary = measurements.summary
            if (half_width := mean_half_width(summary)) is not None and summary.mean > 0:
                # Each of the two stacks of the comparison is allowed half of the variance.
                needs.append(rounds_for(wanted_pct, 100 * math.sqrt(2) * half_width / summary.mean, summary.n))
    return max(needs)
