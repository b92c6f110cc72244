"""How much of a machine's CPU, memory, disks and network was in use, according to its sampler's output."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from .sampler_output import SamplerOutput
from .series import NotMeasured, Reading, Span, TimeSeries

XENTOP_INTERVAL = 1
# A domain's line in xentop's output. After the name, which may hold spaces, come the state, CPU(sec), CPU(%) and
# MEM(k).
_DOMAIN = re.compile(r" [d-][s-][b-][c-][p-][r-] +\d+ +(\d+\.\d+) +(\d+) ")
_FRAME = re.compile(r"NAME +STATE +CPU\(sec\) +CPU\(%\) +MEM\(k\)")
_NO_DISK = "It has no disk of its own."
_NO_NIC = "It has no network interface of its own."


class Utilization:
    """The time series of one machine's utilization. Each method raises NotMeasured if the sampler lacks its data."""

    def __init__(self, sampled: SamplerOutput, interval: float) -> None:
        self._sampled = sampled
        self._interval = interval
        self._hypervisor = sampled.about.get("hypervisor")

    @property
    def cpus(self) -> int:
        if not self._sampled.about.get("cpus", "").isdigit():
            raise NotMeasured("The number of its CPUs is unknown.")
        return int(self._sampled.about["cpus"])

    @property
    def rates(self) -> dict[str, tuple[str, Callable[[], TimeSeries]]]:
        """The quantities that are only context: by name, the unit and a function that gives the series."""
        return {
            "steal": ("%", self.steal),
            "frequency": ("Hz", self._frequency),
            "disk_read": ("B/s", partial(self._counter, "read", _NO_DISK)),
            "disk_write": ("B/s", partial(self._counter, "written", _NO_DISK)),
            "network_received": ("bit/s", partial(self._counter, "received", _NO_NIC, 8)),
            "network_sent": ("bit/s", partial(self._counter, "sent", _NO_NIC, 8)),
        }

    def cpu(self) -> TimeSeries:
        """The use of the CPUs, in percent of all of them."""
        if self._hypervisor == "xen":
            shares = [(time, sum(pct for pct, __ in domains) / self.cpus) for time, domains in self._xentop()]
            return TimeSeries.of_means(shares, XENTOP_INTERVAL)
        return self._share("busy")

    def busiest_cpu(self) -> TimeSeries:
        """The use of whichever CPU was the busiest in each interval, in percent."""
        return TimeSeries.of_means(self._sampled.readings("busiest"), self._interval)

    def steal(self) -> TimeSeries:
        """The time for which a hypervisor below this machine withheld its CPUs, in percent."""
        if self._hypervisor:
            raise NotMeasured("The hypervisor does not count it.")
        return self._share("steal")

    def memory(self) -> list[Reading]:
        """The readings of the memory in use, in bytes."""
        if self._hypervisor == "xen":
            return [(time, 1024 * sum(size for __, size in domains)) for time, domains in self._xentop()]
        return self._sampled.readings("memory")

    def _frequency(self) -> TimeSeries:
        why = "The hypervisor governs it." if self._hypervisor else "Its kernel has no cpufreq driver."
        return TimeSeries.of_gauge(self._sampled.readings("khz", why, 1000), self._interval)

    def _counter(self, key: str, otherwise: str = "It cannot be read.", scale: float = 1) -> TimeSeries:
        return TimeSeries.of_counter(self._sampled.readings(key, otherwise, scale), self._interval)

    def _share(self, key: str) -> TimeSeries:
        """One counter of /proc/stat, in percent of all clock ticks."""
        part, whole = self._counter(key), self._counter("ticks")
        totals = {span[:2]: span.value for span in whole.spans}
        spans = [Span(*span[:2], 100 * span.value / totals[span[:2]]) for span in part.spans if totals.get(span[:2])]
        still = [(*times, "Its counter stood still.") for times, total in totals.items() if not total]
        return TimeSeries(self._interval, spans, [*part.faults, *whole.faults, *still])

    def _xentop(self) -> list[tuple[float, list[tuple[float, int]]]]:
        """The time of each table that xentop printed, with the CPU percentage and the KiB of memory of each domain."""
        frames: list[tuple[float, list[tuple[float, int]]]] = []
        for time, line in self._sampled.lines["xentop"]:
            if _FRAME.search(line):
                frames.append((time, []))
            elif frames and (domain := _DOMAIN.search(line)):
                frames[-1][1].append((float(domain[1]), int(domain[2])))
        if not any(domains for __, domains in frames):
            messages = (line for __, line in self._sampled.lines["xentop"] if not _FRAME.search(line))
            raise NotMeasured(f"xentop listed no domain. {next(messages, '')}".strip())
        # The end of the sampler may have cut the last frame short.
        if len(frames) > 1 and len(frames[-1][1]) < len(frames[-2][1]):
            frames.pop()
        return [(time, domains) for time, domains in frames if domains]
