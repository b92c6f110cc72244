"""The arithmetic of a trend: the mean of several runs' slowdowns, and the difference between two such means.

It works on the logarithms of the slowdowns. docs/trend.md explains the rules.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from ..stats.estimate import Estimate

# Two runs give an interval, but one so dependent on the shape of the noise that no verdict should rest on it.
LEAST_RUNS = 3
# With this many days, the runs of each day count as one, since they share whatever that day did to the machine.
LEAST_DAYS = 3
# A difference needs as many degrees of freedom as LEAST_RUNS give a mean.
_LEAST_FREEDOM = LEAST_RUNS - 1
# Runs that all lie within this time were made in one sitting, so no difference between days can pass for a change.
_ONE_SITTING = timedelta(hours=12)


class RunSlowdown(NamedTuple):
    """One run's slowdown, with the error that its own rounds give it. `time` is spelt as in model/run_times.py."""

    time: str
    estimate: Estimate

    @property
    def day(self) -> str:
        return self.time[:10]


class Pooled(NamedTuple):
    """A slowdown, or the ratio of two, with two measures of its error. The more cautious one always counts.

    A few runs can agree by luck, and the error `between` them is then smaller than their own rounds allow.
    """

    between: Estimate
    within: Estimate

    @property
    def bounds_pct(self) -> tuple[float, float]:
        """The 95% interval, in percent."""
        lows, highs = zip(self.between.bounds_pct(), self.within.bounds_pct(), strict=True)
        return min(lows), max(highs)

    @property
    def p_value(self) -> float:
        """The p-value of the two-sided test that the ratio is 1."""
        return max(estimate.p_value for estimate in self if estimate.error)


def count_days(observations: Sequence[RunSlowdown]) -> int:
    return len({one.day for one in observations})


def by_day(observations: Sequence[RunSlowdown]) -> list[Estimate]:
    """Return the mean of each day's runs, in the order of the observations."""
    days: dict[str, list[Estimate]] = {}
    for one in observations:
        days.setdefault(one.day, []).append(one.estimate)
    return [_mean(estimates) for estimates in days.values()]


def mean_pct(observations: Sequence[RunSlowdown]) -> float:
    """Return the overhead of the runs' geometric mean slowdown, in percent."""
    return _mean(_units(observations)).pct


def pooled(observations: Sequence[RunSlowdown]) -> Pooled | None:
    """Return the runs' mean slowdown with Student's error, or None if they are too few to show any."""
    units = _units(observations)
    if len(units) < 2:
        return None
    within = _mean(units)
    error = math.sqrt(_squares(units) / (len(units) - 1) / len(units))
    return _unless_exact(Pooled(Estimate(within.log, error, len(units) - 1), within))


def difference(before: Sequence[RunSlowdown], after: Sequence[RunSlowdown]) -> Pooled | None:
    """Return the later mean slowdown divided by the earlier one, or None if the runs or their days are too few."""
    if not (before and after):
        return None
    times = [datetime.fromisoformat(one.time) for one in (*before, *after)]
    if max(times) - min(times) <= _ONE_SITTING:
        return difference_of_units([one.estimate for one in before], [one.estimate for one in after])
    return difference_of_units(by_day(before), by_day(after))


def difference_of_units(before: Sequence[Estimate], after: Sequence[Estimate]) -> Pooled | None:
    """Return Student's comparison of two groups of runs or of days, or None if they are too few.

    The groups share their variance, so that even one run can be judged by the scatter of many earlier ones. Welch's
    error is taken where it is larger, which is where the smaller group scatters more.
    """
    freedom = len(before) + len(after) - 2
    if freedom < _LEAST_FREEDOM:
        return None
    shared = (_squares(before) + _squares(after)) / freedom
    student = welch = 0.0
    for group in (before, after):
        own = _squares(group) / (len(group) - 1) if len(group) > 1 else shared
        student += shared / len(group)
        welch += own / len(group)
    within = _mean(after).over(_mean(before))
    return _unless_exact(Pooled(Estimate(within.log, math.sqrt(max(student, welch)), freedom), within))


def _units(observations: Sequence[RunSlowdown]) -> list[Estimate]:
    """Return the values that count as independent: those of the days if there are enough, else those of the runs."""
    if count_days(observations) >= LEAST_DAYS:
        return by_day(observations)
    return [one.estimate for one in observations]


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    """Return the geometric mean, with the error that follows from the estimates' own errors alone."""
    return Estimate.product(estimates).power(1 / len(estimates))


def _squares(estimates: Sequence[Estimate]) -> float:
    """Return the sum of the squared distances of the logarithms from their mean."""
    mean = fmean(one.log for one in estimates)
    return math.fsum((one.log - mean) ** 2 for one in estimates)


def _unless_exact(result: Pooled) -> Pooled | None:
    """Values that show no error at all were rounded, and give no interval."""
    return result if max(result.between.error, result.within.error) > 1e-12 else None
