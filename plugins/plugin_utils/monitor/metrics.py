"""From series to a trial's metrics, each with the direction that makes its comparison fair."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..model.metric import Metric
from .series import NotMeasured, TimeSeries, TimeWindow
from .use import Use

SERIES_FILE = "series.csv"
# From the one that holds most of the machine's power.
POWER_SOURCES = ("wall", "bmc", "psys", "package")
_OURS = re.compile(
    r"(host|client)_(cpu_(mean|peak|time|time_per_op)|memory_peak|(steal|frequency|disk_\w+|network_\w+)_mean)"
    r"|host_(power|energy)_\w+"
)


def is_monitored(metric: str) -> bool:
    return _OURS.fullmatch(metric) is not None


@dataclass(frozen=True)
class Work:
    """What a trial did, and so which of its costs can be compared."""

    # Whether it did the same as every trial that it is compared with.
    is_equal: bool = False
    # The benchmark's own count of its operations, or their rate.
    operations: Metric | None = None
    # A guest holds its memory whatever runs in it, and while it is paused.
    has_guests: bool = False
    # Not if the client's cost is in the machine's figures for one stack, and elsewhere for its baseline.
    is_comparable: bool = True

    def per_operation(self, rate: float, window: TimeWindow) -> float | None:
        if not self.operations or self.operations["value"] <= 0:
            return None
        if self.operations["unit"].endswith("/s"):
            return rate / self.operations["value"]
        is_count = self.operations["better"] == "none" and self.operations["unit"] in ("count", "B")
        return rate * window.seconds / self.operations["value"] if is_count else None


@dataclass
class Usage:
    """What one machine spent in one trial."""

    # "host", or "client" for the load generator's machine.
    prefix: str
    work: Work
    metrics: list[Metric] = field(default_factory=list)
    # By source, the reason.
    missing: dict[str, str] = field(default_factory=dict)
    # By quantity: its unit, its series, and the window in that clock.
    series: dict[str, tuple[str, TimeSeries, TimeWindow]] = field(default_factory=dict)

    @contextmanager
    def trying(self, *sources: str) -> Iterator[None]:
        try:
            yield
        except NotMeasured as reason:
            self.missing |= dict.fromkeys(sources, str(reason))

    def value(self, name: str) -> float | None:
        return next((one["value"] for one in self.metrics if one["metric"] == f"{self.prefix}_{name}"), None)

    def add_use(self, use: Use, window: TimeWindow, interval: float) -> None:
        with self.trying("cpu"):
            cpu = self._kept("cpu", "%", use.cpu(), window)
            mean, cpus = cpu.mean(window), use.cpus
            self._add_cost("cpu_mean", mean, "%")
            self._add_cost("cpu_peak", cpu.peak(window), "%")
            self._add_totals("cpu_time", mean / 100 * cpus, "s", window)
        with self.trying("memory"):
            readings = use.memory()
            # The mean checks that the readings cover the window.
            self._kept("memory", "B", TimeSeries.of_gauge(readings, interval), window).mean(window)
            inside = (size for time, size in readings if window.holds(time, time) and not isinstance(size, str))
            self._add("memory_peak", max(inside), "B", self.work.is_equal and not self.work.has_guests)
        for name, (unit, read) in use.rates.items():
            with self.trying(name.partition("_")[0]):
                self._add(f"{name}_mean", self._kept(name, unit, read(), window).mean(window), unit, False)

    def add_power(self, source: str, read: Callable[[], TimeSeries], window: TimeWindow) -> None:
        with self.trying(source):
            watts = self._kept(f"power_{source}", "W", read(), window).mean(window)
            if watts <= 0:
                raise NotMeasured("Its counter stood still.")
            self._add_cost(f"power_{source}", watts, "W")
            self._add_totals(f"energy_{source}", watts, "J", window)

    def rows(self) -> Iterator[Sequence[object]]:
        """For plots: quantity, unit, start, end and mean, with the seconds counted from the window's start."""
        for name, (unit, series, window) in self.series.items():
            for start, end, value in series.spans:
                times = (round(moment - window.start, 3) for moment in (start, end))
                yield f"{self.prefix}_{name}", unit, *times, f"{value:.6g}"

    def _kept(self, name: str, unit: str, series: TimeSeries, window: TimeWindow) -> TimeSeries:
        self.series[name] = unit, series, window
        return series

    def _add_totals(self, name: str, rate: float, unit: str, window: TimeWindow) -> None:
        self._add_cost(name, rate * window.seconds, unit)
        if (each := self.work.per_operation(rate, window)) is not None:
            self._add(f"{name}_per_op", each, f"{unit}/op", True)

    def _add_cost(self, name: str, value: float, unit: str) -> None:
        self._add(name, value, unit, self.work.is_equal)

    def _add(self, name: str, value: float, unit: str, is_compared: bool) -> None:
        metric, is_compared = f"{self.prefix}_{name}", is_compared and self.work.is_comparable
        self.metrics.append(Metric(metric=metric, value=value, unit=unit, better="lower" if is_compared else "none"))
