"""Converts times between the clocks of the hosts and the controller's monotonic clock.

Every step reports its host's time at its start and at its end. Together with the controller's times of sending and
receiving, that bounds the host's offset: its clock minus the controller's.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...monitor.sampler_output import CLOCK_STEP_SECONDS

# The time that a common start allows for the controller's own work between two steps.
SPARE_SECONDS = 0.2
# How much faster or slower than another a clock may run. NTP corrects one by at most this.
DRIFT = 500e-6


class _StepTimes(NamedTuple):
    """The times of one step: `sent` and `received` by the controller's clock, `first` and `last` by the host's."""

    sent: float
    first: float
    last: float
    received: float

    @property
    def offset(self) -> float:
        """A lower bound of the host's offset. It is nearly exact: a reply is quick, and a script is slow to start."""
        return self.last - self.received


class ClockTime(NamedTuple):
    """A time that may be wrong by `uncertainty` seconds, either way.

    A negative uncertainty means that the clock was set meanwhile, so the time cannot be trusted at all.
    """

    seconds: float
    uncertainty: float = 0


class Clocks:
    """What one attempt has learnt of its hosts' clocks."""

    def __init__(self) -> None:
        self._steps: dict[str, list[_StepTimes]] = {}
        # Each host's clock minus its uptime at each reading. That stays the same unless the clock is set.
        self._boot_times: dict[str, list[float]] = {}
        self._start: float | None = None

    def forget(self) -> None:
        """Discard all readings so far."""
        self._steps.clear()
        self._boot_times.clear()

    def read(self, host: str, facts: Mapping[str, str], sent: float, received: float) -> None:
        """Record the clock readings in a step's reply. `sent` and `received` are the controller's times."""
        if "clock.last" not in facts:
            return
        # Each fact is the host's time, followed by its uptime if the host reports that.
        first = [float(word) for word in facts["clock.first"].split()]
        last = [float(word) for word in facts["clock.last"].split()]
        self._steps.setdefault(host, []).append(_StepTimes(sent, first[0], last[0], received))
        boot_times = self._boot_times.setdefault(host, [])
        for host_time, *uptimes in (first, last):
            boot_times.extend(host_time - uptime for uptime in uptimes)

    def start_on(self, host: str, among: Iterable[str]) -> int:
        """Return the time at which the hosts in `among` start together, in microseconds of this host's clock.

        The first call chooses that time, late enough for a step to reach each of them.
        """
        if self._start is None:
            latest = (self._steps[name][-1] for name in among)
            travel = sum(max(step.first - step.sent - step.offset, 0) for step in latest)
            self._start = time.monotonic() + 2 * travel + SPARE_SECONDS
        return round((self._start + self._steps[host][-1].offset) * 1e6)

    def on_shared_clock(self, host: str, seconds: float) -> float:
        """Return a host's time minus the host's offset, so that it can be compared with the times of other hosts."""
        return seconds - max((step.offset for step in self._steps.get(host, ())), default=0)

    def to_controller(self, host: str, seconds: float) -> ClockTime:
        """Convert a time of a host's clock to the controller's clock."""
        offset = self._offset(host, self.on_shared_clock(host, seconds))
        return ClockTime(seconds - offset.seconds, offset.uncertainty)

    def from_controller(self, host: str, moment: ClockTime) -> ClockTime:
        """Convert a time of the controller's clock to a host's clock. The uncertainties add up."""
        offset = self._offset(host, moment.seconds)
        uncertainties = (moment.uncertainty, offset.uncertainty)
        was_clock_set = min(uncertainties) < 0
        uncertainty = min(uncertainties) if was_clock_set else sum(uncertainties)
        return ClockTime(moment.seconds + offset.seconds, uncertainty)

    def _offset(self, host: str, moment: float) -> ClockTime:
        """Return a host's offset at a time of the controller's clock.

        A step began after it was sent, and ended before its reply came. That bounds the offset for certain. The bounds
        widen by DRIFT with the distance from the step.
        """
        steps, boot_times = self._steps[host], self._boot_times[host]
        if boot_times and max(boot_times) - min(boot_times) > CLOCK_STEP_SECONDS:
            return ClockTime(steps[-1].offset, -1)
        least = max(step.offset - DRIFT * abs(moment - step.received) for step in steps)
        most = min(step.first - step.sent + DRIFT * abs(moment - step.sent) for step in steps)
        return ClockTime((least + most) / 2, (most - least) / 2)
