"""A quantity over time, and its mean and peak in a window."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..common.errors import LabError

LEAST_COVERAGE = 0.75
# Slightly under a second, since samples come a little early or late.
PEAK_SECONDS = 0.95
# A counter loses nothing in a gap, unless that is long enough to hide a wrap.
LONGEST_COUNTER_GAP = 30
STALLED = "It stalled."
TOO_SHORT = "The measured time is too short for its readings."

# A time, and the value then or why there is none.
Reading = tuple[float, float | str]


def patience(interval: float) -> float:
    """The seconds of silence after which a source has stalled."""
    return max(3 * interval, 2)


class NotMeasured(LabError):
    """The reason holds no figure that differs between trials, so that the report can count them."""


class Span(NamedTuple):
    """The value is the mean between the two times."""

    start: float
    end: float
    value: float


@dataclass(frozen=True)
class TimeWindow:
    """In the clock of a series. Each end may be wrong by `doubt` seconds, where it was read from another clock."""

    start: float
    end: float
    doubt: float = 0

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def holds(self, start: float, end: float) -> bool:
        return self.start + self.doubt <= start and end <= self.end - self.doubt


@dataclass
class TimeSeries:
    # The seconds that should lie between two readings.
    interval: float
    spans: list[Span] = field(default_factory=list)
    # From when to when something was wrong, and what.
    faults: list[tuple[float, float, str]] = field(default_factory=list)

    @classmethod
    def of_gauge(cls, readings: Sequence[Reading], interval: float) -> TimeSeries:
        """By the trapezoid rule."""
        series = cls(interval)
        for (start, before), (end, after) in series._steps(readings, series.patience):
            series.spans.append(Span(start, end, (before + after) / 2))
        return series

    @classmethod
    def of_means(cls, readings: Sequence[Reading], interval: float) -> TimeSeries:
        """Each reading is the mean since the one before, so the first one says nothing."""
        series = cls(interval)
        for (start, __), (end, mean) in series._steps(readings, LONGEST_COUNTER_GAP):
            series.spans.append(Span(start, end, mean))
        return series

    @classmethod
    def of_counter(
        cls, readings: Sequence[Reading], interval: float, limit: float | None = None, fastest: float = math.inf
    ) -> TimeSeries:
        """Its rate, which can be no more than `fastest`. It wraps at `limit`."""
        series, rising, wrapped = cls(interval), list[Span](), list[Span]()
        for (start, before), (end, after) in series._steps(readings, LONGEST_COUNTER_GAP):
            if after >= before:
                rising.append(Span(start, end, (after - before) / (end - start)))
            else:
                wrapped.append(Span(start, end, (after - before + (limit or math.inf)) / (end - start)))
        series.spans = [span for span in rising if span.value <= fastest]
        series.faults += [(*span[:2], "Its counter jumped.") for span in rising if span.value > fastest]
        # A reset looks like a wrap, but one with far more than was ever used in such a time.
        most = min(3 * max((span.value for span in series.spans), default=0), fastest)
        series.spans = sorted([*series.spans, *(span for span in wrapped if 0 <= span.value <= most)])
        series.faults += [(*span[:2], "Its counter was reset.") for span in wrapped if not 0 <= span.value <= most]
        return series

    @classmethod
    def of_sum(cls, parts: Sequence[TimeSeries]) -> TimeSeries:
        """Of series that were read at the same times."""
        values = [{span[:2]: span.value for span in part.spans} for part in parts]
        shared = (times for times in values[0] if all(times in other for other in values))
        spans = [Span(*times, math.fsum(other[times] for other in values)) for times in shared]
        return cls(parts[0].interval, spans, [fault for part in parts for fault in part.faults])

    @property
    def patience(self) -> float:
        return patience(self.interval)

    def mean(self, window: TimeWindow) -> float:
        """No reading from outside counts, so the first and the last span also stand for the window's ends."""
        spans = self._inside(window)
        first, last = spans[0], spans[-1]
        ends = first.value * (first.start - window.start) + last.value * (window.end - last.end)
        return (_integral(spans) + ends) / window.seconds

    def peak(self, window: TimeWindow) -> float:
        """The highest mean of a second, whatever the interval."""
        spans, means, first = self._inside(window), [], 0
        for last, span in enumerate(spans):
            while first < last and span.end - spans[first + 1].start >= PEAK_SECONDS:
                first += 1
            if (seconds := span.end - spans[first].start) >= PEAK_SECONDS or last == len(spans) - 1:
                means.append(_integral(spans[first : last + 1]) / seconds)
        return max(means)

    def _inside(self, window: TimeWindow) -> list[Span]:
        for start, end, cause in self.faults:
            if window.holds(start, end):
                raise NotMeasured(cause)
        spans = [span for span in self.spans if window.holds(span.start, span.end)]
        start, end = (spans[0].start, spans[-1].end) if spans else (window.end, window.end)
        is_silent = max(start - window.start, window.end - end) > self.patience + 2 * window.doubt
        if spans and not is_silent and end - start >= LEAST_COVERAGE * window.seconds:
            return spans
        near = (cause for start, end, cause in self.faults if end >= window.start or not self.spans)
        raise NotMeasured(next(near, STALLED if is_silent else TOO_SHORT))

    def _steps(
        self, readings: Sequence[Reading], longest: float
    ) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        """Each two neighbours that can be trusted. What lies between any others is a fault."""
        self.faults += [(time, time, value) for time, value in readings if isinstance(value, str)]
        good = {time: value for time, value in readings if not isinstance(value, str)}
        pairs = list(itertools.pairwise(sorted(good.items())))
        self.faults += [(before[0], after[0], STALLED) for before, after in pairs if after[0] - before[0] > longest]
        return [(before, after) for before, after in pairs if after[0] - before[0] <= longest]


def _integral(spans: Sequence[Span]) -> float:
    return math.fsum(span.value * (span.end - span.start) for span in spans)
