"""Parses JMeter's log of samples. The log is summed up as it is read, so it can be of any length."""

from __future__ import annotations

import itertools
import math
import operator
from array import array
from collections import Counter
from collections.abc import Iterable
from statistics import median_high

from ..model.metric import Metric, ParseError, context, failures, higher_is_better, lower_is_better
from . import jmeter_log
from .reading import MANY_RUNS

OPTIONS = ("interval",)
PERCENTILES = (50, 90, 95, 99)
MAX_CAUSES = 20
MAX_INTERVALS = 10_000

_MS = 1000
_MIN_PAUSE_SECONDS = 30
# With starts in whole seconds, the length of a shorter run is off by more than 1%.
_MIN_COARSE_SECONDS = 100


class _Tally:
    """Running totals of samples. Times are whole milliseconds, so counting each gives exact statistics cheaply."""

    def __init__(self, *, keeps_end_times: bool) -> None:
        self.times: Counter[int] = Counter()
        self.causes: Counter[str] = Counter()
        self.first_time = 0
        self.begin, self.end = math.inf, -math.inf
        self.start_seconds: set[int] = set()
        self.successful_ends = array("q") if keeps_end_times else None

    def add(self, batch: jmeter_log.Batch) -> None:
        if not self.times:
            self.first_time = batch.times[0]
        self.times.update(batch.times)
        self.start_seconds.update(start // _MS for start in batch.starts)
        ends = list(map(operator.add, batch.starts, batch.times))
        self.begin = min(self.begin, *batch.starts)
        self.end = max(self.end, *ends)
        for cause in batch.causes.values():
            self.causes[cause if cause in self.causes or len(self.causes) < MAX_CAUSES else "other"] += 1
        if self.successful_ends is not None:
            self.successful_ends.extend([end for place, end in enumerate(ends) if place not in batch.causes])

    @property
    def mean(self) -> float:
        return sum(time * count for time, count in self.times.items()) / self.times.total()


def check_options(interval: object = None) -> None:
    if interval is None:
        return
    if isinstance(interval, bool) or not isinstance(interval, int | float) or not 1 / _MS <= interval < math.inf:
        raise ParseError(f"The interval must be a number of seconds, 0.001 or more, and not {interval!r}.")


def parse_lines(lines: Iterable[str], interval: float | None = None) -> list[Metric]:
    """The throughput, the latencies and the failures in a log.

    With `interval`, it also gives the throughput in each whole interval of that many seconds.
    """
    requests = _Tally(keeps_end_times=interval is not None)
    transactions = _Tally(keeps_end_times=interval is not None)
    is_coarse = False
    for batch in jmeter_log.batches(lines):
        is_coarse = batch.is_coarse
        if batch.are_transactions:
            transactions.add(batch)
        else:
            requests.add(batch)
    # A transaction repeats the time of its requests. It counts only in a log that leaves them out.
    tally = requests if requests.times else transactions
    count = tally.times.total()
    failed = failures(count, tally.causes)

    _refuse_pause(tally)
    span = (tally.end - tally.begin) / _MS
    if is_coarse and span < _MIN_COARSE_SECONDS:
        raise ParseError(
            f"its times are whole seconds, too coarse for the throughput of a run of {span:.0f} s. "
            f"{jmeter_log.ASK_FOR_MILLISECONDS}"
        )
    rate = [higher_is_better("throughput", (count - tally.causes.total()) / span, "ops/s")] if span else []
    details = [
        context("samples", count, "count"),
        context("time", span, "s"),
        context("first_sample_time", tally.first_time / _MS, "s"),
    ]
    if requests.times and transactions.times:
        details += [
            context("transactions", transactions.times.total(), "count"),
            context("transaction_latency_mean", transactions.mean / _MS, "s"),
            context("transaction_latency_max", max(transactions.times) / _MS, "s"),
        ]
    return [*rate, *_latencies(tally), *details, *failed, *(_intervals(tally, interval) if interval else [])]


def _refuse_pause(tally: _Tally) -> None:
    """Refuse a log with a long pause, which is the sign of two runs.

    JMeter appends a new run to an old log, with no second header. The time between them would count as slowness.
    """
    gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(tally.start_seconds))]
    *others, longest = sorted([0, *gaps])
    if longest > max(_MIN_PAUSE_SECONDS, 2 * max(tally.times) / _MS, 20 * median_high(others or [0])):
        raise ParseError(f"no request began for {longest} s, so {MANY_RUNS}. `jmeter -f` starts a new log")


def _latencies(tally: _Tally) -> list[Metric]:
    """The statistics of the response times.

    As in JMeter's own reports, failed samples count, and the standard deviation is that of the population.
    """
    times = tally.times
    total = times.total()
    mean = tally.mean
    variance = sum((time - mean) ** 2 * count for time, count in times.items()) / total
    found = {"mean": mean, "stdev": math.sqrt(variance), "min": min(times), "max": max(times)}
    seen = 0
    remaining = list(PERCENTILES)
    for time in sorted(times):
        seen += times[time]
        while remaining and 100 * seen >= remaining[0] * total:
            found[f"p{remaining.pop(0)}"] = time
    return [lower_is_better(f"latency_{name}", value / _MS, "s") for name, value in found.items()]


def _intervals(tally: _Tally, interval: float) -> list[Metric]:
    """The throughput in each whole interval. A sample belongs to the interval in which it ended."""
    length = round(interval * _MS)
    begin = int(tally.begin)
    whole = (int(tally.end) - begin) // length
    if whole > MAX_INTERVALS:
        raise ParseError(f"it spans {whole} intervals of {interval} s, and {MAX_INTERVALS} is the most")
    # An interval includes its end, so the last sample of a log that is a whole number of them long is not lost.
    counts = Counter((end - begin - 1) // length if end > begin else 0 for end in tally.successful_ends or ())
    digits = max(2, len(str(whole)))
    return [
        context(f"interval_{index + 1:0{digits}}_throughput", counts[index] * _MS / length, "ops/s")
        for index in range(whole)
    ]
