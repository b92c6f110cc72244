"""A ratio with its uncertainty, kept as a logarithm so that ratios can be multiplied, divided and averaged."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .intervals import CONFIDENCE, t_quantile, two_sided_p_value
from .overhead import Row

# The probability with which each bound of a two-sided interval holds.
TWO_SIDED = (1 + CONFIDENCE) / 2


class Estimate(NamedTuple):
    """The natural logarithm of a ratio, the standard error of that logarithm, and its degrees of freedom."""

    log: float
    error: float
    degrees_of_freedom: float

    @classmethod
    def of_row(cls, row: Row, pilot: int | None = None) -> Estimate | None:
        """The row's slowdown, with the standard error that reproduces the width of the row's interval.

        Returns None if the row has no interval, or one that reaches down to a ratio of zero.
        """
        low, high = row["ci_low_pct"], row["ci_high_pct"]
        if low is None or high is None or low <= -100 or not row["slowdown"]:
            return None
        rounds = row["n_pairs"] or row["n"]
        units = min(rounds, pilot or rounds) * (row["n_boots"] or rounds) / rounds
        freedom = max(round(units) - 1, 1)
        half_width = (math.log1p(high / 100) - math.log1p(low / 100)) / 2
        return cls(math.log(row["slowdown"]), half_width / t_quantile(TWO_SIDED, freedom), freedom)

    @classmethod
    def of_mean(cls, row: Row) -> Estimate | None:
        """The row's mean as a cost, which for a rate is its inverse. None without a deviation or a positive mean."""
        if row["stdev"] is None or row["mean"] <= 0:
            return None
        mean = cls(math.log(row["mean"]), row["stdev"] / row["mean"] / math.sqrt(row["n"]), row["n"] - 1)
        return mean if row["better"] == "lower" else mean.power(-1)

    @classmethod
    def product(cls, factors: Sequence[Estimate]) -> Estimate:
        """The product of independent estimates, with Welch's degrees of freedom."""
        variance = math.fsum(factor.error**2 for factor in factors)
        shares = math.fsum((f.error**2 / variance) ** 2 / f.degrees_of_freedom for f in factors) if variance else 1
        return cls(math.fsum(factor.log for factor in factors), math.sqrt(variance), 1 / shares)

    def power(self, exponent: float) -> Estimate:
        """This ratio raised to a power."""
        return Estimate(self.log * exponent, self.error * abs(exponent), self.degrees_of_freedom)

    def over(self, other: Estimate) -> Estimate:
        """This ratio divided by an independent one."""
        return Estimate.product([self, other.power(-1)])

    @property
    def pct(self) -> float:
        """The ratio as a change in percent, so that 1.25 is 25."""
        return _percent(self.log)

    @property
    def p_value(self) -> float:
        """The p-value of the two-sided test that the ratio is 1."""
        return two_sided_p_value(self.log, self.error, self.degrees_of_freedom)

    def bounds_pct(self, probability: float = TWO_SIDED) -> tuple[float, float]:
        """The lower and the upper bound of `pct`. Each of them holds with this probability."""
        half_width = self.error * t_quantile(probability, self.degrees_of_freedom)
        return _percent(self.log - half_width), _percent(self.log + half_width)

    def low_pct_with_rate(self, rate_error: float, probability: float) -> float:
        """The lower bound of `pct`, where `rate_error` is the part of the error that is a rate's in the denominator.

        A rate with the relative error e is bounded by the factor 1 + t·e, and not by exp(t·e).
        """
        t = t_quantile(probability, self.degrees_of_freedom)
        others = t * math.sqrt(max(self.error**2 - rate_error**2, 0))
        return _percent(self.log - math.hypot(math.log1p(t * rate_error), others))


def _percent(log: float) -> float:
    # Two rounds and a correction for many comparisons can give more than a float holds.
    return 100 * math.expm1(min(log, 700))
