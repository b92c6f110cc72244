"""Reads the latencies that every sysbench test reports, and the percentiles of its --histogram."""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate

from ..model.metric import Metric, ParseError, lower
from .quantities import MILLI, number
from .reading import find_all, find_one
from .sysbench_summary import SysbenchSummary

PERCENTILES = (50, 95, 99)
# Latencies below these seconds are left out, since they are printed with one digit or none. A step from 0.01 to 0.02 ms
# would read as an overhead of 100%.
MIN_IN_SUMMARY = 1e-4
MIN_IN_HISTOGRAM = 1e-5
# A percentile is the edge of a bucket, which can lie a little above the longest event.
BUCKET_RATIO = 1.02
WARM_UP_SLACK = 0.01


def read(text: str, summary: SysbenchSummary) -> list[Metric]:
    """The latencies of a report that has a summary."""
    total = _seconds(text, "(?:sum|total time taken by event execution)", "sum")
    # The printed mean is 0.00 for short events, so it is computed. It gets the four digits that are printed for a
    # transaction.
    mean = float(f"{total / summary.events:.4g}")
    # Where the clock stepped back, old versions print an event that is longer than the whole run.
    printed = {name: value for name, value in _printed(text).items() if value <= summary.seconds * BUCKET_RATIO}
    return _metrics({"mean": mean} if mean else {}, printed, _percentiles(text, summary.events))


def read_alone(text: str) -> list[Metric]:
    """The latencies of a report that ends with them, and has no count of events to check a histogram against."""
    find_one(r"^ *sum: +\d+\.\d\d$", text, "the last line of the report")
    mean = _seconds(text, "avg", "mean")
    return _metrics({"mean": mean} if mean >= MIN_IN_SUMMARY else {}, _printed(text))


def _metrics(*sources: dict[str, float]) -> list[Metric]:
    """Merge mappings of latencies into metrics. Where two have the same statistic, the later one is used."""
    latencies = {name: value for source in sources for name, value in source.items()}
    return [lower(f"latency_{name}", value, "s") for name, value in latencies.items()]


def _printed(text: str) -> dict[str, float]:
    """The shortest and longest latency and the printed percentile, where they have enough digits."""
    found = {name: _seconds(text, name, name) for name in ("min", "max")}
    for match in find_all(r"^ *((?:approx\. +)?(\d+)(?:th)? percentile):", text):
        found[f"p{match[2]}"] = _seconds(text, match[1], "percentile")
    return {name: value for name, value in found.items() if value >= MIN_IN_SUMMARY}


def _seconds(text: str, label: str, name: str) -> float:
    what = f"the latency's {name}"
    line = find_one(rf"^ *{label}: +(\S+?)(ms|s)?$", text, what)
    # With no unit, the total of 0.4 is in seconds, and the figures of 1.0 are in milliseconds.
    is_in_seconds = line[2] == "s" or "event execution" in line[0]
    return number(line[1], what, 1 if is_in_seconds else MILLI)


def _percentiles(text: str, events: int) -> dict[str, float]:
    """The percentiles of the histogram, whose buckets are 1.8% apart.

    They follow sysbench's own rule, so that they agree with the one percentile that it prints.
    """
    rows = find_all(r"^ *(\d+\.\d+) \|\** +(\d+)$", text)
    if not rows:
        return {}
    reached = list(accumulate(int(row[2]) for row in rows))
    # After a warm-up, the histogram and the count of events are not reset at quite the same moment.
    allowed = events * WARM_UP_SLACK if "Warmup time:" in text else 0
    if abs(reached[-1] - events) > allowed:
        raise ParseError(f"the histogram holds {reached[-1]} of {events} events")
    found = {
        f"p{share}": number(rows[bisect_left(reached, (reached[-1] * share + 50) // 100)][1], "a bucket", MILLI)
        for share in PERCENTILES
    }
    return {name: value for name, value in found.items() if value >= MIN_IN_HISTOGRAM}
