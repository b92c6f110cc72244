"""Summaries, Fieller's interval for a ratio of means, its test, and outliers. docs/statistics.md explains them."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from ..common.errors import LabError

CONFIDENCE = 0.95
OUTLIER_MIN_SAMPLES = 5
OUTLIER_SIGNIFICANCE = 0.005
OUTLIER_MIN_DISTANCE = 0.05


class SampleSummary(NamedTuple):
    """The size, mean, median and standard deviation of some values. A single value has no standard deviation."""

    n: int
    mean: float
    median: float
    stdev: float | None


class Interval(NamedTuple):
    """The lower and the upper bound of a confidence interval."""

    low: float
    high: float


@lru_cache(maxsize=1024)
def t_quantile(probability: float, degrees_of_freedom: float) -> float:
    """The quantile of Student's t distribution."""
    return float(_special().stdtrit(degrees_of_freedom, probability))


def _special() -> ModuleType:
    # Not scipy.stats, which takes twice the memory.
    return scientific_module("scipy.special")


def scientific_module(name: str) -> ModuleType:
    """Import a module of SciPy or NumPy, or raise LabError.

    They are imported only on use, since nothing but the statistics needs them.
    """
    try:
        return import_module(name)
    except ImportError as error:
        raise LabError(
            f"The statistics need SciPy on the controller ({error}). Install it: {sys.executable} -m pip install scipy"
        ) from error


def summarize(values: Sequence[float]) -> SampleSummary:
    """Summarize one or more finite values."""
    scale = _scale(values)
    ordered = sorted(value / scale for value in values)
    n = len(ordered)
    # Rounding must not move the mean of equal values away from them, which would invent a variance.
    mean = min(max(math.fsum(ordered) / n, ordered[0]), ordered[-1])
    median = (ordered[(n - 1) // 2] + ordered[n // 2]) / 2
    stdev = math.sqrt(math.fsum((value - mean) ** 2 for value in ordered) / (n - 1)) * scale if n > 1 else None
    return SampleSummary(n, mean * scale, median * scale, finite(stdev))


def summarize_evenly(groups: Sequence[Sequence[float]]) -> SampleSummary:
    """Summarize groups of values so that each group weighs the same, whatever its size.

    `n` is the effective size: the number of equally weighted values that would make the mean as certain.
    """
    whole = summarize([value for group in groups for value in group])
    if not whole.stdev or len(set(map(len, groups))) == 1:
        return whole
    mean = math.fsum(summarize(group).mean / len(groups) for group in groups)
    n = len(groups) ** 2 / math.fsum(1 / len(group) for group in groups)
    squares = math.fsum(((value - mean) / whole.stdev) ** 2 / len(group) for group in groups for value in group)
    return SampleSummary(
        round(n), mean, whole.median, finite(whole.stdev * math.sqrt(squares / len(groups) * n / (n - 1)))
    )


def paired_interval(numerators: Sequence[float], denominators: Sequence[float], growth: float = 1) -> Interval | None:
    """Fieller's interval on mean(numerators) / mean(denominators), whose values pair by position.

    Returns None for a single pair, or if the denominator may be zero or less, which leaves the ratio unbounded. With
    `growth`, the interval is as wide as the same variances would make it with that many times the values.
    """
    top, bottom = summarize(numerators), summarize(denominators)
    if top.stdev is None or bottom.stdev is None or bottom.mean <= bottom.stdev / math.sqrt(bottom.n):
        return None
    unit = max(abs(top.mean), top.stdev) or 1.0
    ratio = top.mean / unit
    deviations = [value / bottom.mean - 1 for value in denominators]
    residuals = [value / unit - ratio * (1 + off) for value, off in zip(numerators, deviations, strict=True)]

    def covariance_of_means(left: list[float], right: list[float]) -> float:
        return math.fsum(a * b for a, b in zip(left, right, strict=True)) / (top.n * (top.n - 1) * growth)

    offsets = _fieller(
        residual_variance=covariance_of_means(residuals, residuals),
        covariance=covariance_of_means(residuals, deviations),
        denominator_variance=covariance_of_means(deviations, deviations),
        degrees_of_freedom=top.n - 1,
    )
    return _around(top.mean / bottom.mean, offsets, unit / bottom.mean)


def unpaired_interval(
    top: SampleSummary, bottom: SampleSummary, growths: tuple[float, float] = (1, 1)
) -> Interval | None:
    """Fieller's interval on top.mean / bottom.mean for independent samples, with Welch's degrees of freedom.

    It is None in the same cases as `paired_interval`. `growths` has that function's `growth` for each of the two.
    """
    if top.stdev is None or bottom.stdev is None or bottom.mean <= bottom.stdev / math.sqrt(bottom.n):
        return None
    unit = max(abs(top.mean), top.stdev) or 1.0
    ratio = top.mean / unit
    top_variance = (top.stdev / unit) ** 2 / (top.n * growths[0])
    bottom_variance = (bottom.stdev / bottom.mean) ** 2 / (bottom.n * growths[1])
    residual_variance = top_variance + ratio**2 * bottom_variance
    top_share = top_variance / residual_variance if residual_variance else 0.0
    offsets = _fieller(
        residual_variance=residual_variance,
        covariance=-ratio * bottom_variance,
        denominator_variance=bottom_variance,
        degrees_of_freedom=_welch_freedom(top_share, top.n, bottom.n),
    )
    return _around(top.mean / bottom.mean, offsets, unit / bottom.mean)


def paired_p_value(
    numerators: Sequence[float], denominators: Sequence[float], ratio: float = 1, growth: float = 1
) -> float | None:
    """The p-value of the two-sided paired t-test that the ratio of the means is `ratio`, or None for a single pair.

    The other arguments are those of `paired_interval`.
    """
    scale = _scale([*numerators, *denominators])
    pairs = zip(numerators, denominators, strict=True)
    differences = summarize([top / scale - ratio * (bottom / scale) for top, bottom in pairs])
    if differences.stdev is None:
        return None
    return two_sided_p_value(differences.mean, differences.stdev / math.sqrt(differences.n * growth), differences.n - 1)


def unpaired_p_value(
    top: SampleSummary, bottom: SampleSummary, ratio: float = 1, growths: tuple[float, float] = (1, 1)
) -> float | None:
    """The p-value of Welch's two-sided test that top.mean / bottom.mean is `ratio`, or None without deviations.

    The other arguments are those of `unpaired_interval`.
    """
    if top.stdev is None or bottom.stdev is None:
        return None
    scale = _scale([top.mean, top.stdev, bottom.mean, bottom.stdev])
    top_error = top.stdev / scale / math.sqrt(top.n * growths[0])
    bottom_error = ratio * (bottom.stdev / scale) / math.sqrt(bottom.n * growths[1])
    error = math.hypot(top_error, bottom_error)
    top_share = (top_error / error) ** 2 if error else 0.0
    difference = top.mean / scale - ratio * (bottom.mean / scale)
    return two_sided_p_value(difference, error, _welch_freedom(top_share, top.n, bottom.n))


def log_p_value(numerators: Sequence[float], denominators: Sequence[float], is_paired: bool) -> float | None:
    """The p-value of the t-test that the logarithms have equal means, or None if a value is not positive.

    A test of differences cannot tell a ratio of 100 from one of 3, since the larger side's noise grows with it. With
    the few samples that boots give, that costs verdicts which this test keeps.
    """
    if min(*numerators, *denominators) <= 0:
        return None
    top, bottom = ([math.log(value) for value in side] for side in (numerators, denominators))
    if is_paired:
        return paired_p_value(top, bottom)
    return unpaired_p_value(summarize(top), summarize(bottom))


def two_sided_p_value(estimate: float, error: float, degrees_of_freedom: float) -> float:
    """The p-value of the t-test that an estimate with this standard error is truly zero."""
    if not error:
        return 0.0 if estimate else 1.0
    return 2 * float(_special().stdtr(degrees_of_freedom, -abs(estimate) / error))


def mean_half_width(summary: SampleSummary) -> float | None:
    """Half of the width of the 95% interval on the mean, or None for a single value."""
    if summary.stdev is None:
        return None
    return t_quantile((1 + CONFIDENCE) / 2, summary.n - 1) * summary.stdev / math.sqrt(summary.n)


def outliers(values: Sequence[float]) -> list[int]:
    """The positions of the values that lie far from the rest.

    A forward search: start from the three quarters nearest the median, and admit the others in turn
    while each lies inside the prediction interval of those before it. So spikes cannot hide each other.
    """
    n = len(values)
    if n < OUTLIER_MIN_SAMPLES:
        return []
    scale = _scale(values)
    median = summarize(values).median / scale
    offsets = [value / scale - median for value in values]
    nearest_first = sorted(range(n), key=lambda position: abs(offsets[position]))
    # The running mean and sum of squares of the admitted values, by Welford's method.
    mean = squares = 0.0
    for admitted, position in enumerate(nearest_first):
        distance = offsets[position] - mean
        if admitted >= n - n // 4 and abs(offsets[position]) > OUTLIER_MIN_DISTANCE * abs(median):
            spread = math.sqrt(squares / (admitted - 1) * (1 + 1 / admitted))
            if abs(distance) > spread * t_quantile(1 - OUTLIER_SIGNIFICANCE / (2 * n), admitted - 1):
                return sorted(nearest_first[admitted:])
        mean += distance / (admitted + 1)
        squares += distance * (offsets[position] - mean)
    return []


def finite(value: float | None) -> float | None:
    """The value if it is a finite number, and otherwise None."""
    return value if value is not None and math.isfinite(value) else None


def _welch_freedom(top_share: float, top_n: int, bottom_n: int) -> float:
    """Welch's degrees of freedom, where the numerator has `top_share` of the variance."""
    return 1 / (top_share**2 / (top_n - 1) + (1 - top_share) ** 2 / (bottom_n - 1))


def _fieller(
    residual_variance: float, covariance: float, denominator_variance: float, degrees_of_freedom: float
) -> Interval | None:
    """How far the limits lie from the estimate, in units where the denominator's mean is 1.

    A ratio `estimate + d` is inside while d² <= t² var(residual - d denominator), where the residual is
    numerator - estimate * denominator. Solving for d, and not for the ratio itself, keeps the digits
    that the textbook form cancels when the noise is small.
    """
    t_squared = t_quantile((1 + CONFIDENCE) / 2, degrees_of_freedom) ** 2
    curvature = 1 - t_squared * denominator_variance
    if curvature <= 0:
        return None
    centre = -t_squared * covariance / curvature
    half_width = math.sqrt(centre**2 + t_squared * residual_variance / curvature)
    return Interval(centre - half_width, centre + half_width)


def _around(estimate: float, offsets: Interval | None, unit: float) -> Interval | None:
    """Turn the offsets from `_fieller`, which are multiples of `unit`, into an interval around the estimate."""
    if offsets is None:
        return None
    interval = Interval(estimate + offsets.low * unit, estimate + offsets.high * unit)
    return interval if all(map(math.isfinite, interval)) else None


def _scale(values: Sequence[float]) -> float:
    """A power of two near the largest magnitude: dividing by it is exact, and keeps squares in range."""
    return math.ldexp(1.0, math.frexp(max(map(abs, values)))[1] - 1)
