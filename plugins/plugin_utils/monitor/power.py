"""The sources of power that a host reads itself. Each is a series of its own, since they overlap and never add up."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from .sampled import Sampled
from .series import NotMeasured, Reading, TimeSeries

MICRO = 1e-6
MOST_WATTS = 100_000
# Of one socket or one sensor with a counter.
MOST_COUNTED_WATTS = 3000
NO_READING = "It gave no reading."
Sources = dict[str, Callable[[], TimeSeries]]
_RAPL_DOMAINS = ("package", "core", "dram", "psys")


def checked(watts: float) -> float | str:
    """A machine that runs draws something. Zero is how meters and BMCs say that they know nothing."""
    return watts if 0 < watts <= MOST_WATTS else "It gave a power that no running machine draws."


def read_dcmi(line: str) -> float | str | None:
    """Of a line of `ipmitool dcmi power reading`; None if it says nothing of use."""
    label, __, value = (part.strip() for part in line.partition(":"))
    if label == "Instantaneous power reading":
        watts = re.fullmatch(r"(\d+) Watts", value)
        return checked(int(watts[1])) if watts else "It gave something that is no number."
    if label == "Power reading state is" and value != "activated":
        return "The BMC says that its power reading is deactivated."
    return None


def of_meter(readings: list[Reading], interval: float) -> TimeSeries:
    if not readings:
        raise NotMeasured(NO_READING)
    return TimeSeries.of_gauge(readings, interval)


def inband_bmc(sampled: Sampled, interval: float) -> TimeSeries:
    readings: list[Reading] = []
    said = ""
    for time, line in sampled.lines["bmc"]:
        if line == "failed":
            readings.append((time, f"ipmitool failed: {said}"))
        elif (value := read_dcmi(line)) is not None:
            readings.append((time, value))
        said = line.strip() or said
    return of_meter(readings, interval)


def rapl(sampled: Sampled, interval: float) -> Sources:
    """Each domain, summed over the sockets."""
    if sampled.about.get("hypervisor") == "xen":
        raise NotMeasured("Xen blocks RAPL, even for dom0.")
    zones = [zone for zone in sampled.about if zone.startswith("intel-rapl")]
    # The memory-mapped interface shows the same counters again.
    zones = [zone for zone in zones if "mmio" not in zone] or zones
    domains: dict[str, list[str]] = {}
    for zone in zones:
        domains.setdefault(sampled.about[zone].partition(" ")[0].partition("-")[0], []).append(zone)
    if domains.keys().isdisjoint(_RAPL_DOMAINS):
        raise NotMeasured("It has no RAPL counters in powercap, as most virtual machines have not.")
    return {name: partial(_domain, sampled, interval, name, domains[name]) for name in _RAPL_DOMAINS if name in domains}


def hwmon(sampled: Sampled, interval: float) -> Sources:
    sensors = dict(_sensors(sampled))
    if not sensors:
        raise NotMeasured("It has no power sensor in hwmon.")
    return {name: partial(_sensor, sampled, interval, key) for name, key in sensors.items()}


def _domain(sampled: Sampled, interval: float, name: str, zones: list[str]) -> TimeSeries:
    # Vendors 2 and 9 are AMD and Hygon.
    if name == "core" and re.search(r"ven000[29]", sampled.about.get("cpu", "")):
        raise NotMeasured("On AMD's CPUs, powercap counts only one core of each socket.")
    parts = []
    for zone in zones:
        limit = sampled.about[zone].partition(" ")[2]
        readings = sampled.readings(zone, scale=MICRO)
        part = TimeSeries.of_counter(
            readings, interval, int(limit) * MICRO if limit.isdigit() else None, MOST_COUNTED_WATTS
        )
        # Only cores can sleep so deeply that they use nothing.
        parts.append(_moving(part, part.patience if name == "core" else 0))
    return TimeSeries.of_sum(parts)


def _sensors(sampled: Sampled) -> Iterator[tuple[str, str]]:
    """Named by chip and label, since the number of a hwmon device changes with each boot."""
    seen: Counter[str] = Counter()
    for key in sorted((key for key in sampled.about if key.startswith("hwmon")), key=sampled.about.__getitem__):
        name = re.sub(r"[^a-z0-9]+", "_", f"hwmon {sampled.about[key].partition('|')[0].lower()}").strip("_")
        seen[name] += 1
        yield (name if seen[name] == 1 else f"{name}_{seen[name]}"), key


def _sensor(sampled: Sampled, interval: float, key: str) -> TimeSeries:
    readings = sampled.readings(key, scale=MICRO)
    if "energy" in key:
        series = TimeSeries.of_counter(readings, interval, fastest=MOST_COUNTED_WATTS)
        return _moving(series, series.patience)
    return of_meter([(time, value if isinstance(value, str) else checked(value)) for time, value in readings], interval)


def _moving(series: TimeSeries, longest: float) -> TimeSeries:
    """A counter of energy that rests for longer has stalled, and one that never moves is not connected."""
    if series.spans and not any(span.value for span in series.spans):
        raise NotMeasured("Its counter stands still.")
    since: float | None = None
    for span in series.spans:
        since = None if span.value else span.start if since is None else since
        if since is not None and span.end - since > longest:
            series.faults.append((span.start, span.end, "Its counter stood still."))
    return series
