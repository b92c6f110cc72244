"""The difference between two stacks' means, with its standard error. Unlike a ratio, it allows a mean of zero."""

from __future__ import annotations

import math
from typing import NamedTuple

from .boots import by_boot
from .intervals import CONFIDENCE, Interval, SampleSummary, summarize, t_quantile
from .overhead import Measurements


class MeanDifference(NamedTuple):
    """A difference of two means. `error` is None if there is only one round, or one boot where boots are the unit."""

    value: float
    error: float | None = None
    degrees_of_freedom: float = 0
    # The number of boots if those are the unit, and otherwise 0.
    boots: int = 0

    def lower_bound(self, confidence: float) -> float:
        """The value that the true difference exceeds with that confidence. Without an error it is minus infinity."""
        if self.error is None:
            return -math.inf
        return self.value - t_quantile(confidence, self.degrees_of_freedom) * self.error

    @property
    def interval(self) -> Interval | None:
        """The 95% interval, or None without an error."""
        if self.error is None:
            return None
        low = self.lower_bound((1 + CONFIDENCE) / 2)
        return Interval(low, 2 * self.value - low)


def difference(first: Measurements, second: Measurements) -> MeanDifference:
    """Return the mean of `first` minus that of `second`.

    As for an overhead, samples of one round are paired if there are any, and boots.py decides if the boot is the unit.
    """
    shared = [occasion for occasion in first.by_occasion if occasion in second.by_occasion]
    if shared:
        first, second = first.on(shared), second.on(shared)
    else:
        first, second = first.unpaired, second.unpaired
    value = first.summary.mean - second.summary.mean
    boots = 0
    if (first.has_boots or second.has_boots) and (reduced := by_boot(first.samples, second.samples, bool(shared))):
        first, second, boots = Measurements(reduced.first), Measurements(reduced.second), reduced.boots
    if boots == 1 or first.summary.stdev is None or second.summary.stdev is None:
        return MeanDifference(value, boots=boots)
    if shared:
        differences = summarize([one - other for one, other in zip(first.values, second.values, strict=True)])
        return MeanDifference(value, _standard_error(differences), differences.n - 1, boots)
    return MeanDifference(value, *_welch(first.summary, second.summary), boots)


def _standard_error(summary: SampleSummary) -> float:
    return (summary.stdev or 0) / math.sqrt(summary.n)


def _welch(first: SampleSummary, second: SampleSummary) -> tuple[float, float]:
    """Return the standard error of the difference of two independent means, and Welch's degrees of freedom."""
    error = math.hypot(_standard_error(first), _standard_error(second))
    share = (_standard_error(first) / error) ** 2 if error else 0.0
    return error, 1 / (share**2 / (first.n - 1) + (1 - share) ** 2 / (second.n - 1))
