"""Pieces of sentences that the findings share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ...common.number_format import readable_interval, readable_percent
from ...stats.overhead import Row
from ...stats.verdicts import Judged, has_verdict
from .layers import Factor


def overhead_text(comparison: Row | Factor) -> str:
    """The overhead and the interval of a comparison that has a verdict, as in "+6.8% (+5.0% to +8.7%)"."""
    interval = readable_interval(comparison["ci_low_pct"], comparison["ci_high_pct"])
    return f"{readable_percent(comparison['overhead_pct'] or 0)} ({interval})"


def distance_from_zero_pct(comparison: Row | Factor) -> float:
    """The distance from zero of the nearer end of the interval.

    Findings are ranked by this and not by the overhead, so that a noisy result does not come first.
    """
    return min(abs(comparison["ci_low_pct"] or 0), abs(comparison["ci_high_pct"] or 0))


def verdict_counts(comparisons: Iterable[Judged], margin_pct: float) -> str:
    """Count comparisons by verdict, as in "2 are worse, 1 is within 2% and 4 are inconclusive"."""
    words = {
        "worse": "worse",
        "better": "better",
        "equivalent": f"within {margin_pct:g}%",
        "inconclusive": "inconclusive",
    }
    counts: Counter[str | None] = Counter(one["verdict"] if has_verdict(one) else "inconclusive" for one in comparisons)
    return listed(
        [f"{n} {'is' if n == 1 else 'are'} {text}" for verdict, text in words.items() if (n := counts[verdict])]
    )


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in "1 case" and "2 cases"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(parts: Sequence[str]) -> str:
    """Join the parts as in "a, b and c"."""
    if len(parts) == 1:
        return parts[0]
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
