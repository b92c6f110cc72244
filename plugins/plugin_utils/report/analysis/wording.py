"""Pieces of sentences that the findings share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ...common.number_format import readable_interval, readable_percent
from ...stats.overhead import Row
from ...stats.verdicts import Judged
from .layers import Factor

# An interval counts as narrow if its width is at most this share of the overhead.
_NARROW_SHARE = 0.3
# From this overhead on, a factor is easier to read.
_LARGE_PCT = 1000
# Why a comparison is inconclusive, where its interval does not show that.
REASONS = {
    "chance": "may be chance",
    "few_rounds": "too few rounds",
    "outlier": "has an outlier",
    "few_boots": "too few boots",
    "impossible": "impossible gain",
    "cached": "from the cache",
    "same_kernel": "one kernel",
    "other_filesystem": "two filesystems",
    "client_saturated": "client at its limit",
    "unlike_paths": "unlike paths",
    "partly_monitored": "trials missing",
    "not_warm": "not warm",
    "hindered_replicas": "replicas hindered",
    "cloud_devices": "the cloud's devices",
}


def overhead_text(comparison: Row | Factor) -> str:
    """The overhead and the interval of a comparison that has a verdict, as in "+6.8% (+5.0% to +8.7%)"."""
    interval = readable_interval(comparison["ci_low_pct"], comparison["ci_high_pct"])
    return f"{readable_percent(comparison['overhead_pct'] or 0)} ({interval})"


def short_overhead(comparison: Row | Factor) -> str:
    """The overhead of a comparison that has a verdict, as in "+19%". If its interval is wide, that takes its place."""
    pct = comparison["overhead_pct"] or 0
    low, high = comparison["ci_low_pct"] or 0, comparison["ci_high_pct"] or 0
    shown = [pct] if high - low <= _NARROW_SHARE * abs(pct) else [max(low, -100), high]
    if pct >= _LARGE_PCT:
        factors = (f"{float(f'{1 + one / 100:.2g}'):g}" for one in shown)
        return f"{' to '.join(factors)} times the cost"
    return " to ".join(map(_rounded_percent, shown)).replace("% to ", " to ")


def _rounded_percent(pct: float) -> str:
    return f"{pct:+.0f}%" if 10 <= abs(pct) < 1000 else readable_percent(pct)


def distance_from_zero_pct(comparison: Row | Factor) -> float:
    """The distance from zero of the nearer end of the interval.

    Findings are ranked by this and not by the overhead, so that a noisy result does not come first.
    """
    return min(abs(comparison["ci_low_pct"] or 0), abs(comparison["ci_high_pct"] or 0))


def verdict_counts(comparisons: Iterable[Judged], margin_pct: float) -> str:
    """Count comparisons by verdict, as in "2 are worse, 1 is within 2% and 4 are inconclusive"."""
    return counted_verdicts(Counter(str(one["verdict"]) for one in comparisons), margin_pct)


def counted_verdicts(counts: Counter[str], margin_pct: float) -> str:
    """The same words, for the number of comparisons with each verdict."""
    words = {
        "worse": "worse",
        "better": "better",
        "equivalent": f"within {margin_pct:g}%",
        "inconclusive": "inconclusive",
    }
    return joined(
        [f"{n} {'is' if n == 1 else 'are'} {text}" for verdict, text in words.items() if (n := counts[verdict])]
    )


def joined(parts: Sequence[str], conjunction: str = "and") -> str:
    """Join the parts as in "a, b and c"."""
    if len(parts) == 1:
        return parts[0]
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}"
