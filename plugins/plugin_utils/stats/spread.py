"""Whether one stack's trials scatter more than another's: a permutation test, which spikes do not mislead.

If two stacks scatter alike, a trial's squared deviation from its stack's median could as well be the other stack's.
So the test swaps some of them between the stacks, in many ways. For each swap it divides the sum of the squares that
one stack hands over by that of the other, and takes the root. That is the factor by which the first stack would have to
be scaled for this swap to change nothing. The share of those factors on the far side of 1 is the p-value, and their
quantiles bound the factors that the test would not reject, which is the interval (Hartigan, 1969).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .intervals import CONFIDENCE, finite, scientific_module, summarize

# The smallest p-value is 2 divided by the number of swaps. So a small one is computed again, with the larger number.
_FEW_SWAPS, _MANY_SWAPS = 1 << 12, 1 << 17
_SMALL_P_VALUE = 0.01
# Long series are swapped in blocks of trials: the shorter one in this many, and the longer in up to three times that.
_MOST_BLOCKS = 24


class SpreadTest(NamedTuple):
    """The 95% interval on the ratio of two coefficients of variation, and the p-value of the test that it is 1.

    `high` is None if the trials are too few to bound it.
    """

    low: float
    high: float | None
    p_value: float


def compare_spreads(own: Sequence[float], other: Sequence[float], ratio: float, is_paired: bool) -> SpreadTest:
    """Test whether two series, each of two or more values, scatter alike.

    `ratio` is the coefficient of variation of `own` divided by that of `other`. Paired values correspond by position,
    and are swapped only with their partners.
    """
    block_size = max(min(len(own), len(other)) / _MOST_BLOCKS, 1)
    own_blocks, other_blocks = (_block_means(_squared_deviations(values), block_size) for values in (own, other))
    test = _swap_test(own_blocks, other_blocks, ratio, is_paired, _FEW_SWAPS)
    if test.p_value < _SMALL_P_VALUE:
        return _swap_test(own_blocks, other_blocks, ratio, is_paired, _MANY_SWAPS)
    return test


def _squared_deviations(values: Sequence[float]) -> list[float]:
    """The square of each value's relative distance from the median.

    The mean is not used, because one spike would move it and so change every distance.
    """
    summary = summarize(values)
    size = abs(summary.median or summary.mean) or 1.0
    distances = [(value - summary.median) / size for value in values]
    return [distance * distance for distance in distances]


def _block_means(squares: list[float], block_size: float) -> list[float]:
    """The means of blocks of about `block_size` values.

    A block takes every n-th value, and so has trials from all parts of the run.
    If there are too many blocks, evenly spaced ones are kept.
    """
    count = round(len(squares) / block_size)
    blocks = [squares[first::count] for first in range(0, count, math.ceil(count / (3 * _MOST_BLOCKS)))]
    return [sum(block) / len(block) for block in blocks]


def _swap_test(own: list[float], other: list[float], ratio: float, is_paired: bool, most_swaps: int) -> SpreadTest:
    """Run the permutation test on two lists of squared deviations, with at most `most_swaps` swaps."""
    numpy = scientific_module("numpy")
    own_swapped, other_swapped = _swaps(len(own), len(other), is_paired, most_swaps)
    with numpy.errstate(all="ignore"):
        # With einsum, the matrices stay at one byte for each cell.
        own_sums = numpy.einsum("ij,j", own_swapped, own)
        other_sums = numpy.einsum("ij,j", other_swapped, other)
        ratios = numpy.sqrt(own_sums / other_sums)
        # The interval goes around the ratio that the report shows, which measures from the means, not the medians.
        scale = float(ratio / numpy.sqrt(numpy.mean(own) / numpy.mean(other)))
    if not 0 < scale < math.inf:
        return SpreadTest(0.0, None, 1.0)
    # Swapping nothing, or only zeros, gives no ratio. That speaks for neither stack, so it counts on both sides.
    ordered = numpy.sort(ratios[~numpy.isnan(ratios)])
    ties = len(ratios) - len(ordered)
    far_side = min(numpy.count_nonzero(ordered <= 1), numpy.count_nonzero(ordered >= 1))
    p_value = min(2 * int(ties + far_side) / len(ratios), 1.0)
    outside = math.floor(len(ratios) * (1 - CONFIDENCE) / 2) - ties
    if outside < 0:
        return SpreadTest(0.0, None, p_value)
    low = float(ordered[outside]) * scale
    high = float(ordered[-1 - outside]) * scale
    return SpreadTest(finite(low) or 0.0, finite(high), p_value)


@lru_cache(maxsize=16)
def _swaps(own_count: int, other_count: int, is_paired: bool, most_swaps: int) -> tuple[Any, Any]:
    """For each stack, a matrix with a row for each swap, which is true for the blocks that the stack gives away.

    The first swap is of nothing. The others are all that there are, or else drawn with a fixed seed.
    """
    numpy = scientific_module("numpy")
    generator = numpy.random.default_rng(0)
    if is_paired:
        if 2**own_count <= most_swaps:
            numbers = numpy.arange(2**own_count)
        else:
            numbers = generator.integers(0, 2**own_count, most_swaps)
            numbers[0] = 0
        swapped = numpy.column_stack([numbers & (1 << bit) != 0 for bit in range(own_count)])
        return swapped, swapped
    is_other = numpy.arange(own_count + other_count) >= own_count
    becomes_other = generator.permuted(numpy.tile(is_other, (most_swaps, 1)), axis=1)
    becomes_other[0] = is_other
    return becomes_other[:, :own_count], ~becomes_other[:, own_count:]
