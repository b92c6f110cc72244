"""The latencies that every sysbench test reports, and the percentiles of its --histogram."""

from __future__ import annotations

from bisect import bisect_left
from decimal import Decimal
from itertools import accumulate

from .metric import Metric, ParseError, lower
from .quantities import number
from .reading import find_all, find_one

MILLI = Decimal("1e-3")
PERCENTILES = (50, 95, 99)
# Smaller figures have one digit or none. From 0.01 to 0.02 ms would read as an overhead of 100%.
LEAST_IN_SUMMARY = 1e-4
LEAST_IN_HISTOGRAM = 1e-5


def read(text: str, events: int) -> list[Metric]:
    summary = {name: _seconds(text, name) for name in ("min", "max")}
    for match in find_all(r"^ +(\d+)th percentile: +(\S+)$", text):
        summary[f"p{match[1]}"] = number(match[2], "the percentile", MILLI)
    latencies = {
        # The printed mean is 0.00 for short events. Four digits are what it has for a transaction.
        "mean": float(f"{_seconds(text, 'sum') / events:.4g}"),
        **{name: value for name, value in summary.items() if value >= LEAST_IN_SUMMARY},
        **{name: value for name, value in _percentiles(text, events).items() if value >= LEAST_IN_HISTOGRAM},
    }
    return [lower(f"latency_{name}", value, "s") for name, value in latencies.items()]


def _seconds(text: str, label: str) -> float:
    what = f"the latency's {label}"
    return number(find_one(rf"^ +{label}: +(\S+)$", text, what)[1], what, MILLI)


def _percentiles(text: str, events: int) -> dict[str, float]:
    """By sysbench's own rule, so that they agree with the one that it prints. Buckets are 1.8% apart."""
    rows = find_all(r"^ *(\d+\.\d+) \|\** +(\d+)$", text)
    if not rows:
        return {}
    reached = list(accumulate(int(row[2]) for row in rows))
    if reached[-1] != events:
        raise ParseError(f"the histogram holds {reached[-1]} of {events} events")
    return {
        f"p{share}": number(rows[bisect_left(reached, (events * share + 50) // 100)][1], "a bucket", MILLI)
        for share in PERCENTILES
    }
