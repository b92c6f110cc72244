"""Formats numbers for people to read. The CSV and JSON files keep their numbers unscaled and unrounded."""

from __future__ import annotations

import math
from collections.abc import Sequence

_MULTIPLES = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""))
_FRACTIONS = ((1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p"))
_PREFIXES = dict.fromkeys(("B/s", "bit/s", "ops/s", "FLOP/s", "B", "Hz"), _MULTIPLES) | dict.fromkeys(
    ("s", "s/op", "J/op"), _FRACTIONS
)


def readable_quantities(values: Sequence[float], unit: str) -> list[str]:
    """Format values with their unit, as in "1.045 GB/s".

    All values get the same prefix and the same number of decimals, so that a column compares at a glance.
    """
    smallest = min((abs(value) for value in values if value), default=1.0)
    prefixes = _PREFIXES.get(unit, ((1.0, ""),))
    factor, prefix = next((step for step in prefixes if smallest >= step[0]), prefixes[-1])
    least = smallest / factor
    decimals = max(0, 3 - math.floor(math.log10(least))) if 1e-4 <= least < 1e9 else None

    def number(value: float) -> str:
        return f"{value:.4g}" if decimals is None or abs(value) >= 1e9 else f"{value:.{decimals}f}"

    return [f"{number(value / factor)} {prefix}{unit}" for value in values]


def readable_quantity(value: float, unit: str, digits: int = 2) -> str:
    """Format one value for a sentence, with `digits` significant digits, as in "11 µs" or "42.8 kops/s"."""
    rounded = float(f"{value:.{digits}g}")
    prefixes = _PREFIXES.get(unit, ((1.0, ""),))
    factor, prefix = next((step for step in prefixes if abs(rounded) >= step[0]), prefixes[-1])
    return f"{rounded / factor:.6g} {prefix}{unit}".rstrip()


def readable_percent(value: float) -> str:
    """Format a percentage with its sign, as in "+6.8%"."""
    size = abs(value)
    if size >= 1e6:
        return f"{value:+.1e}%"
    if 0 < size < 0.05:
        # With one decimal it would read as zero.
        return f"{value:+.2f}%"
    if size < 1000:
        return f"{value:+.1f}%"
    return f"{value:+.0f}%"


def readable_interval(low: float | None, high: float | None) -> str | None:
    """Format an interval of percentages, as in "-1.0% to +2.5%". Returns None if it lacks a bound."""
    if low is None or high is None:
        return None
    # Fieller's interval can reach below -100%, which would be a negative cost.
    return f"{readable_percent(max(low, -100))} to {readable_percent(high)}"


def readable_number(value: float, digits: int = 2) -> str:
    """Format a number with `digits` significant digits, but write 120 and not 1.2e+02."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e6 else f"{value:.{digits}g}"
