"""JMeter's log of samples, reduced as it is read."""

from __future__ import annotations

import itertools
import math
import operator
from array import array
from collections import Counter
from collections.abc import Iterable
from statistics import median_high

from ..model.metric import Metric, ParseError, context, failures, higher, lower
from . import jmeter_log
from .reading import MANY_RUNS

OPTIONS = ("interval",)
PERCENTILES = (50, 90, 95, 99)
MOST_CAUSES = 20
MOST_INTERVALS = 10_000

_MS = 1000
_LEAST_PAUSE_SECONDS = 30
# With starts in whole seconds, the length of a shorter run is off by more than 1%.
_LEAST_COARSE_SECONDS = 100


class _Tally:
    """Times are whole milliseconds, so a count of each gives exact statistics in little memory."""

    def __init__(self, *, keeps_ends: bool) -> None:
        self.times: Counter[int] = Counter()
        self.causes: Counter[str] = Counter()
        self.first_time = 0
        self.begin, self.end = math.inf, -math.inf
        self.start_seconds: set[int] = set()
        self.successful_ends = array("q") if keeps_ends else None

    def add(self, batch: jmeter_log.Batch) -> None:
        if not self.times:
            self.first_time = batch.times[0]
        self.times.update(batch.times)
        self.start_seconds.update(start // _MS for start in batch.starts)
        ends = list(map(operator.add, batch.starts, batch.times))
        self.begin, self.end = min(self.begin, *batch.starts), max(self.end, *ends)
        for cause in batch.causes.values():
            self.causes[cause if cause in self.causes or len(self.causes) < MOST_CAUSES else "other"] += 1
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
    requests, transactions = (_Tally(keeps_ends=interval is not None) for __ in range(2))
    is_coarse = False
    for batch in jmeter_log.batches(lines):
        is_coarse = batch.is_coarse
        (transactions if batch.are_transactions else requests).add(batch)
    # A transaction repeats the time of its requests. It counts only in a log that leaves them out.
    tally = requests if requests.times else transactions
    count = tally.times.total()
    failed = failures(count, tally.causes)

    _refuse_pause(tally)
    span = (tally.end - tally.begin) / _MS
    if is_coarse and span < _LEAST_COARSE_SECONDS:
        raise ParseError(
            f"its times are whole seconds, too coarse for the throughput of a run of {span:.0f} s. "
            f"{jmeter_log.ASK_FOR_MILLISECONDS}"
        )
    rate = [higher("throughput", (count - tally.causes.total()) / span, "ops/s")] if span else []
    about = [
        context("samples", count, "count"),
        context("time", span, "s"),
        context("first_sample_time", tally.first_time / _MS, "s"),
    ]
    if requests.times and transactions.times:
        about += [
            context("transactions", transactions.times.total(), "count"),
            context("transaction_latency_mean", transactions.mean / _MS, "s"),
            context("transaction_latency_max", max(transactions.times) / _MS, "s"),
        ]
    return [*rate, *_latencies(tally), *about, *failed, *(_intervals(tally, interval) if interval else [])]


def _refuse_pause(tally: _Tally) -> None:
    """JMeter appends a new run to an old log, with no second header. The time between them would count as slowness."""
    gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(tally.start_seconds))]
    *others, longest = sorted([0, *gaps])
    if longest > max(_LEAST_PAUSE_SECONDS, 2 * max(tally.times) / _MS, 20 * median_high(others or [0])):
        raise ParseError(f"no request began for {longest} s, so {MANY_RUNS}. `jmeter -f` starts a new log")


def _latencies(tally: _Tally) -> list[Metric]:
    """As in JMeter's own reports: failed samples count, and the deviation is the population's."""
    times, total, mean = tally.times, tally.times.total(), tally.mean
    variance = sum((time - mean) ** 2 * count for time, count in times.items()) / total
    found = {"mean": mean, "stdev": math.sqrt(variance), "min": min(times), "max": max(times)}
    seen, due = 0, list(PERCENTILES)
    for time in sorted(times):
        seen += times[time]
        while due and 100 * seen >= due[0] * total:
            found[f"p{due.pop(0)}"] = time
    return [lower(f"latency_{name}", value / _MS, "s") for name, value in found.items()]


def _intervals(tally: _Tally, interval: float) -> list[Metric]:
    """A sample belongs to the interval in which it ended."""
    length = round(interval * _MS)
    begin = int(tally.begin)
    whole = (int(tally.end) - begin) // length
    if whole > MOST_INTERVALS:
        raise ParseError(f"it spans {whole} intervals of {interval} s, and {MOST_INTERVALS} is the most")
    # An interval includes its end, so the last sample of a log that is a whole number of them long is not lost.
    counts = Counter((end - begin - 1) // length if end > begin else 0 for end in tally.successful_ends or ())
    digits = max(2, len(str(whole)))
    return [
        context(f"interval_{index + 1:0{digits}}_throughput", counts[index] * _MS / length, "ops/s")
        for index in range(whole)
    ]
