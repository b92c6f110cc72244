"""Reads the latencies that every sysbench test reports, and the percentiles of its --histogram."""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate

from ..model.metric import Metric, ParseError, lower_is_better
from .quantities import MILLI, number
from .reading import find_all, find_one
from .sysbench_summary import SysbenchSummary

PERCENTILES = (50, 95, 99)
# Latencies below these limits, in seconds, are left out, since they are printed with at most one significant digit.
# A step from 0.01 to 0.02 ms would read as an overhead of 100%.
MIN_IN_SUMMARY = 1e-4
MIN_IN_HISTOGRAM = 1e-5
# No event is longer than the whole run. But a percentile is the edge of a histogram's bucket, up to 2% above it.
MAX_LATENCY_PER_RUN_TIME = 1.02
# The share of the events by which the histogram may differ from their count, after a warm-up.
WARM_UP_COUNT_TOLERANCE = 0.01


def read(text: str, summary: SysbenchSummary) -> list[Metric]:
    """The latencies of a report that also gives the number of events and the run's duration."""
    total = _seconds(text, "(?:sum|total time taken by event execution)", "sum")
    # The printed mean is 0.00 for short events, so it is computed. It is rounded to four significant digits, as
    # sysbench prints for events as long as a database's transaction.
    mean = float(f"{total / summary.events:.4g}")
    # Where the clock stepped back, old versions print an event that is longer than the whole run.
    printed = {
        name: value for name, value in _printed(text).items() if value <= summary.seconds * MAX_LATENCY_PER_RUN_TIME
    }
    return _metrics({"mean": mean} if mean else {}, printed, _percentiles(text, summary.events))


def read_without_summary(text: str) -> list[Metric]:
    """The latencies of sysbench 1.1's fileio report, which has no count of events to check a histogram against."""
    find_one(r"^ *sum: +\d+\.\d\d$", text, "the last line of the report")
    mean = _seconds(text, "avg", "mean")
    return _metrics({"mean": mean} if mean >= MIN_IN_SUMMARY else {}, _printed(text))


def _metrics(*sources: dict[str, float]) -> list[Metric]:
    """Merge mappings of latencies into metrics. Where two have the same statistic, the later one is used."""
    latencies = {name: value for source in sources for name, value in source.items()}
    return [lower_is_better(f"latency_{name}", value, "s") for name, value in latencies.items()]


def _printed(text: str) -> dict[str, float]:
    """The shortest and longest latency and the printed percentile, where they have enough digits."""
    found = {name: _seconds(text, name, name) for name in ("min", "max")}
    for match in find_all(r"^ *((?:approx\. +)?(\d+)(?:th)? percentile):", text):
        found[f"p{match[2]}"] = _seconds(text, match[1], "percentile")
    return {name: value for name, value in found.items() if value >= MIN_IN_SUMMARY}


def _seconds(text: str, label_pattern: str, name_in_errors: str) -> float:
    what = f"the latency's {name_in_errors}"
    line = find_one(rf"^ *{label_pattern}: +(\S+?)(ms|s)?$", text, what)
    # With no unit, sysbench 0.4 prints its total in seconds, and sysbench 1.0 prints all figures in milliseconds.
    is_in_seconds = line[2] == "s" or "event execution" in line[0]
    return number(line[1], what, 1 if is_in_seconds else MILLI)


def _percentiles(text: str, events: int) -> dict[str, float]:
    """The percentiles of the histogram, whose buckets are 1.8% apart.

    They follow sysbench's own rule, so that they agree with the one percentile that it prints.
    """
    rows = find_all(r"^ *(\d+\.\d+) \|\** +(\d+)$", text)
    if not rows:
        return {}
    cumulative_counts = list(accumulate(int(row[2]) for row in rows))
    # After a warm-up, the histogram and the count of events are not reset at quite the same moment.
    allowed = events * WARM_UP_COUNT_TOLERANCE if "Warmup time:" in text else 0
    if abs(cumulative_counts[-1] - events) > allowed:
        raise ParseError(f"the histogram holds {cumulative_counts[-1]} of {events} events")
    found = {}
    for percentile in PERCENTILES:
        rank = (cumulative_counts[-1] * percentile + 50) // 100
        bucket = rows[bisect_left(cumulative_counts, rank)]
        found[f"p{percentile}"] = number(bucket[1], "a bucket", MILLI)
    return {name: value for name, value in found.items() if value >= MIN_IN_HISTOGRAM}
