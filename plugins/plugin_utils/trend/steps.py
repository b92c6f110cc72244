"""Finds where an overhead changed although its setup did not, as after a new firmware, which no run records."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ..stats.estimate import Estimate
from .pooling import LEAST_DAYS, RunSlowdown, by_day, difference, difference_of_units

# The chance that a whole trend shows a step that is not there, and the same for a newest run that it calls unusual.
SIGNIFICANCE = 0.01


class FoundStep(NamedTuple):
    """A lasting change. `day` is the first day after it, and `p_value` allows for all the days that were tried."""

    day: str
    p_value: float


def find_steps(observations: Sequence[RunSlowdown], significance: float, margin_pct: float) -> list[FoundStep]:
    """Return the steps beyond the margin in observations that are in the order of time, from the earliest.

    It tests the day that best divides the observations, and then does the same on each side of it.
    """
    days = by_day(observations)
    splits = range(LEAST_DAYS, len(days) - LEAST_DAYS + 1)
    if not splits:
        return []
    split = _best_split(days, splits)
    change = difference_of_units(days[:split], days[split:])
    if change is None or abs(change.between.pct) <= margin_pct or change.p_value * len(splits) >= significance:
        return []
    day = sorted({one.day for one in observations})[split]
    return [
        *find_steps([one for one in observations if one.day < day], significance, margin_pct),
        FoundStep(day, change.p_value * len(splits)),
        *find_steps([one for one in observations if one.day >= day], significance, margin_pct),
    ]


def is_last_unusual(observations: Sequence[RunSlowdown], significance: float, margin_pct: float) -> bool:
    """Whether the last run lies beyond the margin from the earlier ones, and further than their scatter explains."""
    change = difference(observations[:-1], observations[-1:])
    return change is not None and abs(change.between.pct) > margin_pct and change.p_value < significance


def _best_split(days: Sequence[Estimate], splits: range) -> int:
    """Return the number of days before the split that leaves the least scatter on its two sides."""
    sums = [0.0, *itertools.accumulate(day.log for day in days)]

    def explained(split: int) -> float:
        later = len(days) - split
        gap = sums[split] / split - (sums[-1] - sums[split]) / later
        return gap**2 * split * later

    return max(splits, key=explained)
