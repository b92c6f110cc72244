"""A quantity over time, and its mean and its peak within a window of time."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..common.errors import LabError

# The share of a window that the readings must cover.
MIN_COVERAGE = 0.75
# A peak is the highest mean over this long. It is slightly under a second, since readings come a little early or late.
PEAK_SECONDS = 0.95
# The longest gap between two readings of a counter, in seconds. A counter loses nothing in a gap, unless the gap is
# long enough to hide that it wrapped around.
LONGEST_COUNTER_GAP = 30
STALLED = "It stalled."
TOO_SHORT = "The measured time is too short for its readings."

# A time, and either the value at that time or the reason why there is none.
Reading = tuple[float, float | str]


def stall_seconds(interval: float) -> float:
    """The seconds of silence after which a source that is read at this interval counts as stalled."""
    return max(3 * interval, 2)


class NotMeasured(LabError):
    """A quantity could not be measured, and the message is the reason.

    The reason must hold no number that differs between trials, so that the report can count equal reasons.
    """


class Span(NamedTuple):
    """The mean value of a quantity between two times."""

    start: float
    end: float
    value: float


@dataclass(frozen=True)
class TimeWindow:
    """The measured part of a trial, in the clock of a series.

    If its ends were read from another clock, each may be wrong by `uncertainty` seconds.
    """

    start: float
    end: float
    uncertainty: float = 0

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def holds(self, start: float, end: float) -> bool:
        """Whether the time from `start` to `end` lies within the window, even allowing for the uncertainty."""
        return self.start + self.uncertainty <= start and end <= self.end - self.uncertainty


@dataclass
class TimeSeries:
    """A quantity over time, as the spans between its readings, and the times at which it could not be read."""

    # The seconds that should lie between two readings.
    interval: float
    spans: list[Span] = field(default_factory=list)
    # The start, the end and the cause of each time at which something was wrong.
    faults: list[tuple[float, float, str]] = field(default_factory=list)
    # How many seconds into the past a reading may reach, if the source smooths its values.
    lag: float = 0

    @classmethod
    def of_gauge(cls, readings: Sequence[Reading], interval: float) -> TimeSeries:
        """The series of a gauge, whose readings are momentary values. Each span is the mean of its two ends."""
        series = cls(interval)
        for (start, before), (end, after) in series._good_pairs(readings, series.stall_seconds):
            series.spans.append(Span(start, end, (before + after) / 2))
        return series

    @classmethod
    def of_means(cls, readings: Sequence[Reading], interval: float) -> TimeSeries:
        """The series of readings that are each the mean since the reading before. The first value is not used."""
        series = cls(interval)
        for (start, __), (end, mean) in series._good_pairs(readings, LONGEST_COUNTER_GAP):
            series.spans.append(Span(start, end, mean))
        return series

    @classmethod
    def of_counter(
        cls, readings: Sequence[Reading], interval: float, limit: float | None = None, fastest: float = math.inf
    ) -> TimeSeries:
        """The series of the rate at which a counter rises.

        The counter wraps around at `limit`. A rate above `fastest` is a fault, and so is a reset.
        """
        series = cls(interval)
        rising: list[Span] = []
        wrapped: list[Span] = []
        for (start, before), (end, after) in series._good_pairs(readings, LONGEST_COUNTER_GAP):
            if after >= before:
                rising.append(Span(start, end, (after - before) / (end - start)))
            else:
                wrapped.append(Span(start, end, (after - before + (limit or math.inf)) / (end - start)))
        series.spans = [span for span in rising if span.value <= fastest]
        series.faults += [(*span[:2], "Its counter jumped.") for span in rising if span.value > fastest]
        # A reset looks like a wrap, except that it implies a rate far above any other in the series.
        most = min(3 * max((span.value for span in series.spans), default=0), fastest)
        series.spans = sorted([*series.spans, *(span for span in wrapped if 0 <= span.value <= most)])
        series.faults += [(*span[:2], "Its counter was reset.") for span in wrapped if not 0 <= span.value <= most]
        return series

    @classmethod
    def of_sum(cls, parts: Sequence[TimeSeries]) -> TimeSeries:
        """The sum of series that were read at the same times."""
        values = [{span[:2]: span.value for span in part.spans} for part in parts]
        shared = (times for times in values[0] if all(times in other for other in values))
        spans = [Span(*times, math.fsum(other[times] for other in values)) for times in shared]
        return cls(parts[0].interval, spans, [fault for part in parts for fault in part.faults])

    @property
    def stall_seconds(self) -> float:
        return stall_seconds(self.interval)

    def mean(self, window: TimeWindow) -> float:
        """The mean over the window. Raises NotMeasured if the window has a fault or too few readings.

        No reading from outside the window counts, nor one whose `lag` reaches outside it. So the first and the last
        span are extended to the window's ends.
        """
        spans = self._inside(window)
        first, last = spans[0], spans[-1]
        ends = first.value * (first.start - window.start) + last.value * (window.end - last.end)
        return (_integral(spans) + ends) / window.seconds

    def peak(self, window: TimeWindow) -> float:
        """The highest mean over one second within the window, whatever the interval. Raises as `mean` does."""
        spans = self._inside(window)
        means = []
        first = 0
        for last, span in enumerate(spans):
            while first < last and span.end - spans[first + 1].start >= PEAK_SECONDS:
                first += 1
            if (seconds := span.end - spans[first].start) >= PEAK_SECONDS or last == len(spans) - 1:
                means.append(_integral(spans[first : last + 1]) / seconds)
        return max(means)

    def _inside(self, window: TimeWindow) -> list[Span]:
        """The spans within the window. Raises NotMeasured if it holds a fault, or if they do not cover enough of it."""
        if self.lag and self.lag > window.seconds:
            raise NotMeasured("It averages over too long a time, so its readings hold what ran before the trial.")
        for start, end, cause in self.faults:
            if window.holds(start, end):
                raise NotMeasured(cause)
        spans = [span for span in self.spans if window.holds(span.start - self.lag, span.end)]
        start, end = (spans[0].start, spans[-1].end) if spans else (window.end, window.end)
        silence = max(start - self.lag - window.start, window.end - end)
        is_silent = silence > self.stall_seconds + 2 * window.uncertainty
        if spans and not is_silent and end - start >= MIN_COVERAGE * window.seconds:
            return spans
        near = (cause for start, end, cause in self.faults if end >= window.start or not self.spans)
        raise NotMeasured(next(near, STALLED if is_silent else TOO_SHORT))

    def _good_pairs(
        self, readings: Sequence[Reading], longest: float
    ) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        """The pairs of consecutive good readings that are at most `longest` seconds apart.

        This also adds each failed reading and each longer gap to `faults`.
        """
        self.faults += [(time, time, value) for time, value in readings if isinstance(value, str)]
        good = {time: value for time, value in readings if not isinstance(value, str)}
        pairs = list(itertools.pairwise(sorted(good.items())))
        self.faults += [(before[0], after[0], STALLED) for before, after in pairs if after[0] - before[0] > longest]
        return [(before, after) for before, after in pairs if after[0] - before[0] <= longest]


def _integral(spans: Sequence[Span]) -> float:
    return math.fsum(span.value * (span.end - span.start) for span in spans)
