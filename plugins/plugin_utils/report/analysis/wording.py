"""Pieces of sentences that the findings share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ...stats.overhead import Row
from ...stats.verdicts import Judged, has_verdict
from ..number_format import readable_interval, readable_percent
from .layers import Factor


def overhead_figure(of: Row | Factor) -> str:
    """The overhead of a comparison that has a verdict, with its interval."""
    return f"{readable_percent(of['overhead_pct'] or 0)} ({readable_interval(of['ci_low_pct'], of['ci_high_pct'])})"


def least_distance_pct(of: Row | Factor) -> float:
    """The end of the interval that is nearest to zero. Ranking by it keeps noise from making the news."""
    return min(abs(of["ci_low_pct"] or 0), abs(of["ci_high_pct"] or 0))


def verdict_counts(comparisons: Iterable[Judged], margin_pct: float) -> str:
    """As in "2 are worse, 1 is within 2% and 4 are inconclusive"."""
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
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
