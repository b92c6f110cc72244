"""Turns the monitor's time series into a trial's metrics.

A metric is marked as "lower is better" only where comparing it is fair. Otherwise it is context, with no overhead.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..model.metric import Metric
from .series import NotMeasured, TimeSeries, TimeWindow
from .utilization import Utilization

# The file in a trial's raw output that holds the rows of `Usage.rows`.
SERIES_FILE = "series.csv"
# The sources of power, in order from the one that covers most of the machine to the one that covers least.
POWER_SOURCES = ("wall", "bmc", "psys", "package")
_MONITOR_METRIC = re.compile(
    r"(host|client)_(cpu_(mean|peak|time|time_per_op)|memory_peak|(steal|frequency|disk_\w+|network_\w+)_mean)"
    r"|host_(power|energy)_\w+"
)

# The machine that a trial measures, and the one of its load generator. Only the first has its power measured.
MEASURED_MACHINE = "host"
CLIENT_MACHINE = "client"


def is_monitored(metric: str) -> bool:
    """Whether the name is that of a metric that the monitor gives, and not the benchmark."""
    return _MONITOR_METRIC.fullmatch(metric) is not None


@dataclass(frozen=True)
class Work:
    """The work that a trial did, which decides which of its costs can be compared with those of other trials."""

    # Whether the trial did the same work as every trial that it is compared with.
    is_equal: bool = False
    # The benchmark's own count of its operations, or their rate.
    operations: Metric | None = None
    # Whether the run has any guests. A guest holds its memory whatever runs in it, and even while it is paused, so the
    # use of memory is then not compared.
    has_guests: bool = False
    # False if the client's cost is in this machine's figures for a stack, but on another machine for its baseline.
    is_comparable: bool = True

    def per_operation(self, rate: float, window: TimeWindow) -> float | None:
        """Convert a cost per second into a cost per operation. None if the benchmark does not count its operations."""
        if not self.operations or self.operations["value"] <= 0:
            return None
        if self.operations["unit"].endswith("/s"):
            return rate / self.operations["value"]
        is_count = self.operations["better"] == "none" and self.operations["unit"] in ("count", "B")
        return rate * window.seconds / self.operations["value"] if is_count else None


@dataclass
class Usage:
    """What one machine spent in one trial."""

    # MEASURED_MACHINE or CLIENT_MACHINE. It starts the name of each metric.
    prefix: str
    work: Work
    metrics: list[Metric] = field(default_factory=list)
    # Why each source that was not measured is missing.
    missing: dict[str, str] = field(default_factory=dict)
    # Maps a quantity to its unit, its series, and the measured window in the clock of that series.
    series: dict[str, tuple[str, TimeSeries, TimeWindow]] = field(default_factory=dict)

    @contextmanager
    def noting_missing(self, *sources: str) -> Iterator[None]:
        """If the body raises NotMeasured, note its reason as why these sources are missing, and go on."""
        try:
            yield
        except NotMeasured as reason:
            self.missing |= dict.fromkeys(sources, str(reason))

    def value(self, name: str) -> float | None:
        """The value of the metric with this name, given without its prefix, or None if it was not measured."""
        return next((one["value"] for one in self.metrics if one["metric"] == f"{self.prefix}_{name}"), None)

    def add_utilization(self, use: Utilization, window: TimeWindow, interval: float) -> None:
        """Add the metrics of the CPU, the memory, the disks and the network."""
        with self.noting_missing("cpu"):
            cpu = self._keep_series("cpu", "%", use.cpu(), window)
            mean = cpu.mean(window)
            cpus = use.cpus
            self._add_cost("cpu_mean", mean, "%")
            self._add_cost("cpu_peak", cpu.peak(window), "%")
            self._add_totals("cpu_time", mean / 100 * cpus, "s", window)
        with self.noting_missing("memory"):
            readings = use.memory()
            # The mean is computed only because it raises NotMeasured unless the readings cover the window.
            self._keep_series("memory", "B", TimeSeries.of_gauge(readings, interval), window).mean(window)
            inside = (size for time, size in readings if window.holds(time, time) and not isinstance(size, str))
            self._add("memory_peak", max(inside), "B", self.work.is_equal and not self.work.has_guests)
        for name, (unit, read) in use.rates.items():
            with self.noting_missing(name.partition("_")[0]):
                self._add(f"{name}_mean", self._keep_series(name, unit, read(), window).mean(window), unit, False)

    def add_power(self, source: str, read: Callable[[], TimeSeries], window: TimeWindow) -> None:
        """Add the mean power and the energy of one source. `read` gives its series in watts."""
        with self.noting_missing(source):
            watts = self._keep_series(f"power_{source}", "W", read(), window).mean(window)
            if watts <= 0:
                raise NotMeasured("Its counter stood still.")
            self._add_cost(f"power_{source}", watts, "W")
            self._add_totals(f"energy_{source}", watts, "J", window)

    def rows(self) -> Iterator[Sequence[object]]:
        """The rows of SERIES_FILE: quantity, unit, start, end and mean. Times are seconds from the window's start."""
        for name, (unit, series, window) in self.series.items():
            for start, end, value in series.spans:
                times = (round(moment - window.start, 3) for moment in (start, end))
                yield f"{self.prefix}_{name}", unit, *times, f"{value:.6g}"

    def _keep_series(self, name: str, unit: str, series: TimeSeries, window: TimeWindow) -> TimeSeries:
        self.series[name] = unit, series, window
        return series

    def _add_totals(self, name: str, rate: float, unit: str, window: TimeWindow) -> None:
        """Add a cost that accrues at `rate`: its total over the window, and if possible its amount per operation."""
        self._add_cost(name, rate * window.seconds, unit)
        if (each := self.work.per_operation(rate, window)) is not None:
            self._add(f"{name}_per_op", each, f"{unit}/op", True)

    def _add_cost(self, name: str, value: float, unit: str) -> None:
        self._add(name, value, unit, self.work.is_equal)

    def _add(self, name: str, value: float, unit: str, is_compared: bool) -> None:
        metric = f"{self.prefix}_{name}"
        is_compared = is_compared and self.work.is_comparable
        self.metrics.append(Metric(metric=metric, value=value, unit=unit, better="lower" if is_compared else "none"))
