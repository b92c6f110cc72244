"""How each host's clock stands to the controller's monotonic one. Every step says its first and its last moment."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...monitor.sampled import CLOCK_STEP_SECONDS

# For the controller's own work between two steps.
SPARE_SECONDS = 0.2
# How much faster or slower than another a clock may run. NTP corrects one by at most this.
DRIFT = 500e-6


class _Step(NamedTuple):
    sent: float
    first: float
    last: float
    received: float

    @property
    def offset(self) -> float:
        """The least that it can be, and nearly right: an answer is quick, and the way there is not."""
        return self.last - self.received


class ClockTime(NamedTuple):
    """It may be wrong by `uncertainty` seconds, either way. A negative uncertainty means that the clock was set."""

    seconds: float
    uncertainty: float = 0


class Clocks:
    def __init__(self) -> None:
        self._steps: dict[str, list[_Step]] = {}
        # When each host booted, by its clock at each reading.
        self._boots: dict[str, list[float]] = {}
        self._start: float | None = None

    def forget(self) -> None:
        self._steps.clear()
        self._boots.clear()

    def read(self, host: str, facts: Mapping[str, str], sent: float, received: float) -> None:
        if "clock.last" in facts:
            first, last = ([float(word) for word in facts[fact].split()] for fact in ("clock.first", "clock.last"))
            self._steps.setdefault(host, []).append(_Step(sent, first[0], last[0], received))
            self._boots.setdefault(host, []).extend(time - since for time, *rest in (first, last) for since in rest)

    def start_on(self, host: str, among: Iterable[str]) -> int:
        """One moment in each host's own microseconds, late enough for a step to reach them all."""
        if self._start is None:
            latest = (self._steps[name][-1] for name in among)
            travel = sum(max(step.first - step.sent - step.offset, 0) for step in latest)
            self._start = time.monotonic() + 2 * travel + SPARE_SECONDS
        return round((self._start + self._steps[host][-1].offset) * 1e6)

    def on_shared_clock(self, host: str, seconds: float) -> float:
        """A host's time, comparable with that of the others."""
        return seconds - max((step.offset for step in self._steps.get(host, ())), default=0)

    def to_controller(self, host: str, seconds: float) -> ClockTime:
        offset = self._offset(host, self.on_shared_clock(host, seconds))
        return ClockTime(seconds - offset.seconds, offset.uncertainty)

    def from_controller(self, host: str, moment: ClockTime) -> ClockTime:
        offset = self._offset(host, moment.seconds)
        uncertainties = (moment.uncertainty, offset.uncertainty)
        return ClockTime(
            moment.seconds + offset.seconds, min(uncertainties) if min(uncertainties) < 0 else sum(uncertainties)
        )

    def _offset(self, host: str, moment: float) -> ClockTime:
        """A step began after it was sent, and ended before its answer came. That bounds the offset for certain."""
        steps, boots = self._steps[host], self._boots[host]
        if boots and max(boots) - min(boots) > CLOCK_STEP_SECONDS:
            return ClockTime(steps[-1].offset, -1)
        least = max(step.offset - DRIFT * abs(moment - step.received) for step in steps)
        most = min(step.first - step.sent + DRIFT * abs(moment - step.sent) for step in steps)
        return ClockTime((least + most) / 2, (most - least) / 2)
