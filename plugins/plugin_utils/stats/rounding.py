"""What a benchmark's rounding may hide. docs/statistics.md explains it.

Noise carries a value across the steps of its last digit, and so the mean is right. A value that never varies has no
such help: 3 ms in every round can be anything from 2.5 to 3.5.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from .intervals import Interval


def rounding_factors(numerators: Sequence[float], denominators: Sequence[float]) -> Interval:
    """The least and the most by which the true ratio of the means can differ from that of these rounded values."""
    is_constant = [len(set(side)) == 1 for side in (numerators, denominators)]
    if not any(is_constant):
        return Interval(1, 1)
    half_step = resolution([*numerators, *denominators]) / 2
    top, bottom = (
        half_step / side[0] if constant and side[0] else 0
        for side, constant in zip((numerators, denominators), is_constant, strict=True)
    )
    return Interval((1 - top) / (1 + bottom), (1 + top) / (1 - bottom))


def resolution(values: Sequence[float]) -> float:
    """The step of the last decimal digit that any of the values has. That of whole numbers is 1."""
    # Twelve digits drop the error that a change of unit leaves, as in 0.009000000000000001.
    exponents = (int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent) for value in values)
    return 10.0 ** min(0, *exponents)
