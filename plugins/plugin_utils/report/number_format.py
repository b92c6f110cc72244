"""Numbers scaled for reading. The files keep them as they are."""

from __future__ import annotations

import math
from collections.abc import Sequence

_MULTIPLES = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""))
_FRACTIONS = ((1.0, ""), (1e-3, "m"), (1e-6, "u"), (1e-9, "n"), (1e-12, "p"))
_PREFIXES = dict.fromkeys(("B/s", "bit/s", "ops/s", "FLOP/s", "B", "Hz"), _MULTIPLES) | dict.fromkeys(
    ("s", "s/op", "J/op"), _FRACTIONS
)


def readable_quantities(values: Sequence[float], unit: str) -> list[str]:
    """Give all values one prefix and one precision, so that a column compares at a glance."""
    smallest = min((abs(value) for value in values if value), default=1.0)
    prefixes = _PREFIXES.get(unit, ((1.0, ""),))
    factor, prefix = next((step for step in prefixes if smallest >= step[0]), prefixes[-1])
    least = smallest / factor
    decimals = max(0, 3 - math.floor(math.log10(least))) if 1e-4 <= least < 1e9 else None

    def number(value: float) -> str:
        return f"{value:.4g}" if decimals is None or abs(value) >= 1e9 else f"{value:.{decimals}f}"

    return [f"{number(value / factor)} {prefix}{unit}" for value in values]


def readable_percent(value: float) -> str:
    """Signed, with a second decimal where one would hide on which side of zero the value lies."""
    if abs(value) >= 1e6:
        return f"{value:+.1e}%"
    return f"{value:+.{2 if 0 < abs(value) < 0.05 else 1 if abs(value) < 1000 else 0}f}%"


def readable_interval(low: float | None, high: float | None) -> str | None:
    if low is None or high is None:
        return None
    # Fieller's can reach below a ratio of zero, which no cost does.
    return f"{readable_percent(max(low, -100))} to {readable_percent(high)}"


def readable_number(value: float, digits: int = 2) -> str:
    """With so many significant digits, but 120 is never 1.2e+02."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e6 else f"{value:.{digits}g}"
