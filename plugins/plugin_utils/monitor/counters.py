"""Turns readings of counters into a trial's record of where its time went. docs/counters.md has the method."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..model.counters import COUNTERS, TOO_SHORT_TO_COUNT, CounterRecord, Per, Scope
from .metrics import Work
from .sampler_output import SamplerOutput
from .series import MIN_COVERAGE, NotMeasured, TimeWindow

# perf's name of each hardware counter. The modifier GH has it count both in guests and on their host.
HARDWARE_EVENTS = {
    "cycles": "cycles",
    "instructions": "instructions",
    "cache_misses": "cache-misses",
    "tlb_misses": "dTLB-load-misses",
}
PERF_EVENTS = ",".join(f"{event}:GH" for event in HARDWARE_EVENTS.values())
# The counters that /proc gives in hundredths of a second, and the least window in which that says anything.
IN_TICKS = ("user_time", "system_time", "softirq_time", "guest_time", "vcpu_time", "qemu_time", "vhost_time")
TICK_SECONDS = 0.01
LEAST_SECONDS_FOR_TICKS = 0.03
# A reading that a mark causes comes a little after it. It counts if it is late by at most this share of the window.
MOST_LATE_SHARE = 0.1
# The share of the window that the readings of a steady benchmark must cover. An uncertain clock costs some.
LEAST_STEADY_COVERAGE = 0.5
# In a window of this length, no reading is late just because the sampler took its time to wake.
AMPLE_SECONDS = 0.2

NO_WORK = "The benchmark counts no operations, and its stacks do not do equal work."
MARKS_LATE = "The marks of its measured work came late, or after megabytes of other text on its standard error."
_NO_PRESSURE = "The kernel has no pressure stall information, or needs psi=1 at boot."
_NO_THREADS = "No QEMU process with named vCPU threads ran throughout the trial."
_WHY_MISSING = {
    "cpu_pressure": _NO_PRESSURE,
    "io_pressure": _NO_PRESSURE,
    "memory_pressure": _NO_PRESSURE,
    "throttled_time": "The host could not read the cgroup that has the quota.",
    "vcpu_time": _NO_THREADS,
    "qemu_time": _NO_THREADS,
    "vhost_time": "No vhost thread ran throughout the trial.",
    "vm_exits": "The guest is emulated, or the host has no readable debugfs at /sys/kernel/debug.",
}
_WHY_NO_PERF = {
    "no_pmu": "The machine has no hardware counters.",
    "not_installed": "perf is not installed on the host.",
}
# A line of `perf stat -I -x ,`: perf's own time, the count, its unit, and the event.
_PERF_LINE = re.compile(r" *(\d+\.\d+),([^,]+),[^,]*,([^,]+),")
_THROTTLED = re.compile(r"^@(throttled_usec|throttled_time) ([0-9]+\.[0-9]+) ([0-9]{1,20})$", re.MULTILINE)
_THROTTLED_UNITS = {"throttled_usec": 1e-6, "throttled_time": 1e-9}
_SIGNIFICANT_DIGITS = 5


def throttling_from_inside(stderr: str, window_seconds: float) -> float:
    """Return the seconds of throttling in each second, from the two lines that engine/shell/entry.sh has printed.

    Those are from around the whole measuring script. Raises NotMeasured unless the window is nearly all of that.
    """
    readings = [(float(time), int(value) * _THROTTLED_UNITS[key]) for key, time, value in _THROTTLED.findall(stderr)]
    if len(readings) != 2:
        raise NotMeasured("The quota is inside a guest, and the process that measures cannot read its cgroup.")
    (start, before), (end, after) = readings
    if after < before or abs(end - start - window_seconds) > MOST_LATE_SHARE * window_seconds:
        raise NotMeasured("The quota is inside a guest, where it is read only together with the benchmark's set-up.")
    return (after - before) / (end - start)


@dataclass
class CounterRates:
    """How fast each counter rose in one trial, for each second of its measured work, and why others are missing."""

    rates: dict[str, float] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)

    def add(self, names: Iterable[str], read_rate: Callable[[str], float]) -> None:
        """Add the rate of each of these counters, or the reason with which `read_rate` raises NotMeasured."""
        for name in names:
            try:
                self.rates[name] = read_rate(name)
            except NotMeasured as reason:
                self.missing[name] = str(reason)

    def drop(self, names: Iterable[str], reason: str) -> None:
        """Note that these counters are not measured. One that is missing already keeps its first reason."""
        for name in names:
            self.rates.pop(name, None)
            self.missing.setdefault(name, reason)

    def record(self, scope: Scope, work: Work, seconds: float) -> CounterRecord:
        """Return the record for the journal: for each operation if the benchmark counts those, and else for the trial.

        `seconds` is the length of the measured work.
        """
        seconds_each = work.per_operation(1, TimeWindow(0, seconds))
        per: Per = "trial" if seconds_each is None else "operation"
        if seconds_each is None and not work.is_equal:
            self.drop(list(self.rates), NO_WORK)
        factor = seconds if seconds_each is None else seconds_each
        self.drop([name for name, rate in self.rates.items() if not math.isfinite(rate * factor)], "It is no number.")
        rates = self.rates | {"elapsed_time": 1} if self.rates else {}
        values = {name: float(f"{rates[name] * factor:.{_SIGNIFICANT_DIGITS}g}") for name in COUNTERS if name in rates}
        reasons: dict[str, list[str]] = {}
        for name, reason in self.missing.items():
            reasons.setdefault(reason, []).append(name)
        return CounterRecord(per=per, scope=scope, values=values, not_measured=reasons)


class MachineCounters:
    """A machine's counters within a window, from what counters.sh has printed.

    `follows_marks` says that each edge of the window caused a reading. Otherwise they were taken at intervals.
    `is_steady` says that the benchmark does the same throughout the window, so that less of it can stand for the whole.
    """

    def __init__(
        self, sampled: SamplerOutput, window: TimeWindow, follows_marks: bool, is_steady: bool = False
    ) -> None:
        self._least_coverage = LEAST_STEADY_COVERAGE if is_steady else MIN_COVERAGE
        self._sampled = sampled
        self._window = window
        self._follows_marks = follows_marks
        self._readings = [
            (time, {name: int(value) for name, value in re.findall(r"(\w+)=(-?[0-9]{1,20})(?!\S)", words)})
            for time, words in sampled.lines["counters"]
        ]

    def rate(self, name: str) -> float:
        """Return how much a counter rose in each second of the window. Raises NotMeasured."""
        if name in HARDWARE_EVENTS:
            return self._hardware_rate(HARDWARE_EVENTS[name])
        if name in IN_TICKS and self._window.seconds < LEAST_SECONDS_FOR_TICKS:
            raise NotMeasured(TOO_SHORT_TO_COUNT)
        # Without readings near the edges, that is the reason for every counter.
        self._edges([time for time, __ in self._readings], self._follows_marks)
        readings = [(time, values[name]) for time, values in self._readings if name in values]
        try:
            first, last = self._edges([time for time, __ in readings], self._follows_marks)
        except NotMeasured:
            raise NotMeasured(_WHY_MISSING.get(name, "It cannot be read.")) from None
        (start, before), (end, after) = readings[first], readings[last]
        if name in IN_TICKS:
            # Some are differences of rounded counters, which can fall by a tick.
            return max(after - before, 0) * TICK_SECONDS / (end - start)
        if after < before:
            raise NotMeasured("Its counter was reset.")
        # The other times are in microseconds.
        return (after - before) * (1e-6 if COUNTERS[name].unit == "s" else 1) / (end - start)

    def _edges(self, times: Sequence[float], follows_marks: bool) -> tuple[int, int]:
        """Return the positions of the readings at the window's start and end. Raises NotMeasured if none are near."""
        window = self._window
        late = MOST_LATE_SHARE * window.seconds if follows_marks else 0
        widened = TimeWindow(window.start, window.end + late, window.uncertainty)
        inside = [index for index, time in enumerate(times) if widened.holds(time, time)]
        if inside:
            first, last = inside[0], min(inside, key=lambda index: abs(times[index] - window.end))
            if min(times[last], window.end) - times[first] >= self._least_coverage * window.seconds:
                return first, last
        raise NotMeasured(MARKS_LATE if follows_marks and window.seconds > AMPLE_SECONDS else TOO_SHORT_TO_COUNT)

    def _hardware_rate(self, event: str) -> float:
        """Return the rate of one of perf's events. Each of perf's lines has the count since its line before."""
        if why := _WHY_NO_PERF.get(self._sampled.about.get("perf", "")):
            raise NotMeasured(why)
        lines = [(time, match) for time, text in self._sampled.lines["perf"] if (match := _PERF_LINE.match(text))]
        if not lines:
            has_failed = bool(self._sampled.lines["perf"])
            raise NotMeasured("perf failed. monitor-host.out has its message." if has_failed else TOO_SHORT_TO_COUNT)
        # perf counts its time from its own start. The line that arrived soonest tells when that was.
        started = min(time - float(match[1]) for time, match in lines)
        counts: dict[float, list[str]] = {}
        for __, match in lines:
            # A hybrid CPU has a line for each kind of core, such as cpu_atom/cycles:GH/.
            if event in re.split("[/:]", match[3]):
                counts.setdefault(started + float(match[1]), []).append(match[2])
        if not counts or any("<not supported>" in words for words in counts.values()):
            raise NotMeasured("The CPU, or the hypervisor beneath it, does not count it.")
        times = list(counts)
        first, last = self._edges(times, follows_marks=False)
        words = [word for time in times[first + 1 : last + 1] for word in counts[time]]
        if not all(re.fullmatch("[0-9]{1,20}", word) for word in words):
            raise NotMeasured("perf could not count it, perhaps since another program holds the CPU's counters.")
        return sum(map(int, words)) / (times[last] - times[first])
