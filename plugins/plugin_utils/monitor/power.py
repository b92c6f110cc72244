"""The sources of power that a host reads by itself: RAPL, hwmon, and its own BMC.

RAPL is the CPU's counters of energy, and hwmon is Linux's interface to sensors. The sources overlap, so each is a
series of its own and they are never added up.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from .sampler_output import SamplerOutput
from .series import NotMeasured, Reading, TimeSeries

MICRO = 1e-6
MAX_WATTS = 100_000
# The most that is plausible for one socket or one sensor that counts energy.
MAX_COUNTED_WATTS = 3000
NO_READING = "It gave no reading."
# Maps the name of each source to a function that gives its series in watts or raises NotMeasured.
Sources = dict[str, Callable[[], TimeSeries]]
_RAPL_DOMAINS = ("package", "core", "dram", "psys")


def checked(watts: float) -> float | str:
    """The watts if they are plausible, and otherwise the reason why they are not.

    A running machine draws some power. Zero is how meters and BMCs say that they know nothing.
    """
    return watts if 0 < watts <= MAX_WATTS else "It gave a power that no running machine draws."


def read_dcmi(line: str) -> float | str | None:
    """Read a line of `ipmitool dcmi power reading`.

    Returns the watts, or the reason why there are none, or None if the line is about something else.
    """
    label, __, value = (part.strip() for part in line.partition(":"))
    if label == "Instantaneous power reading":
        watts = re.fullmatch(r"(\d+) Watts", value)
        return checked(int(watts[1])) if watts else "It gave something that is no number."
    if label == "Power reading state is" and value != "activated":
        return "The BMC says that its power reading is deactivated."
    return None


def of_meter(readings: list[Reading], interval: float) -> TimeSeries:
    """The series of a meter's readings. Raises NotMeasured if there are none."""
    if not readings:
        raise NotMeasured(NO_READING)
    return TimeSeries.of_gauge(readings, interval)


def inband_bmc(sampled: SamplerOutput, interval: float) -> TimeSeries:
    """The series of the power that the host read from its own BMC with ipmitool."""
    readings: list[Reading] = []
    last_message = ""
    for time, line in sampled.lines["bmc"]:
        if line == "failed":
            readings.append((time, f"ipmitool failed: {last_message}"))
        elif (value := read_dcmi(line)) is not None:
            readings.append((time, value))
        last_message = line.strip() or last_message
    return of_meter(readings, interval)


def rapl(sampled: SamplerOutput, interval: float) -> Sources:
    """A source for each RAPL domain, such as the package or the DRAM, summed over the sockets."""
    if sampled.about.get("hypervisor") == "xen":
        raise NotMeasured("Xen blocks RAPL, even for dom0.")
    zones = [zone for zone in sampled.about if zone.startswith("intel-rapl")]
    # The memory-mapped interface shows the same counters again.
    zones = [zone for zone in zones if "mmio" not in zone] or zones
    domains: dict[str, list[str]] = {}
    for zone in zones:
        # A zone has a name such as package-0 or dram.
        zone_name = sampled.about[zone].partition(" ")[0]
        domain = zone_name.partition("-")[0]
        domains.setdefault(domain, []).append(zone)
    if domains.keys().isdisjoint(_RAPL_DOMAINS):
        raise NotMeasured("It has no RAPL counters in powercap, as most virtual machines have not.")
    return {name: partial(_domain, sampled, interval, name, domains[name]) for name in _RAPL_DOMAINS if name in domains}


def hwmon(sampled: SamplerOutput, interval: float) -> Sources:
    """A source for each of the host's sensors of power or energy."""
    sensors = dict(_sensors(sampled))
    if not sensors:
        raise NotMeasured("It has no power sensor in hwmon.")
    return {name: partial(_sensor, sampled, interval, key) for name, key in sensors.items()}


def _domain(sampled: SamplerOutput, interval: float, name: str, zones: list[str]) -> TimeSeries:
    """The power of one RAPL domain: the sum of its zones, of which each socket or each die has one."""
    # Vendors 2 and 9 are AMD and Hygon.
    is_amd = re.search(r"ven000[29]", sampled.about.get("cpu", ""))
    if is_amd and name == "core":
        raise NotMeasured("On AMD's CPUs, powercap counts only one core of each socket.")
    if is_amd and name == "package":
        zones = _one_for_each_socket(sampled, zones)
    parts = []
    for zone in zones:
        limit = sampled.about[zone].partition(" ")[2]
        readings = sampled.readings(zone, scale=MICRO)
        part = TimeSeries.of_counter(
            readings, interval, int(limit) * MICRO if limit.isdigit() else None, MAX_COUNTED_WATTS
        )
        # Only cores can sleep so deeply that they use nothing.
        parts.append(_checked_for_stalls(part, part.stall_seconds if name == "core" else 0))
    return TimeSeries.of_sum(parts)


def _one_for_each_socket(sampled: SamplerOutput, zones: list[str]) -> list[str]:
    """Keep one zone of each socket.

    AMD has one counter for a whole socket. Some kernels show it once for each die, as package-0-die-0 and so on.
    """
    by_socket = {re.split(r"-die-| ", sampled.about[zone])[0]: zone for zone in zones}
    return list(by_socket.values())


def _sensors(sampled: SamplerOutput) -> Iterator[tuple[str, str]]:
    """Yield each sensor's name and its key in the sampler's output.

    The name is made of the chip and the label, since the number of a hwmon device changes with each boot.
    """
    seen: Counter[str] = Counter()
    for key in sorted((key for key in sampled.about if key.startswith("hwmon")), key=sampled.about.__getitem__):
        name = re.sub(r"[^a-z0-9]+", "_", f"hwmon {sampled.about[key].partition('|')[0].lower()}").strip("_")
        seen[name] += 1
        yield (name if seen[name] == 1 else f"{name}_{seen[name]}"), key


def _sensor(sampled: SamplerOutput, interval: float, key: str) -> TimeSeries:
    readings = sampled.readings(key, scale=MICRO)
    if "energy" in key:
        series = TimeSeries.of_counter(readings, interval, fastest=MAX_COUNTED_WATTS)
        return _checked_for_stalls(series, series.stall_seconds)
    watts = [(time, value if isinstance(value, str) else checked(value)) for time, value in readings]
    return replace(of_meter(watts, interval), lag=_lag(sampled, key))


def _lag(sampled: SamplerOutput, key: str) -> float:
    """How many seconds into the past a sensor's reading may reach. Raises NotMeasured if that is unknown."""
    milliseconds = sampled.about.get(f"averaging.{key}")
    if milliseconds is None:
        return 0
    if not re.fullmatch(r"[1-9][0-9]{0,19}", milliseconds):
        raise NotMeasured("It gives a mean, and does not say over how long a time.")
    # Twice its interval, since a sensor may renew its mean only once in each.
    return 2 * int(milliseconds) / 1000


def _checked_for_stalls(series: TimeSeries, longest: float) -> TimeSeries:
    """Mark as a fault each stretch in which an energy counter stood still for more than `longest` seconds.

    Returns the same series. Raises NotMeasured if the counter never moves, which means that it is not connected.
    """
    if series.spans and not any(span.value for span in series.spans):
        raise NotMeasured("Its counter stands still.")
    still_since: float | None = None
    for span in series.spans:
        if span.value:
            still_since = None
            continue
        if still_since is None:
            still_since = span.start
        if span.end - still_since > longest:
            series.faults.append((span.start, span.end, "Its counter stood still."))
    return series
