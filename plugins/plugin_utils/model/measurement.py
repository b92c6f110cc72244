"""What a unit measures, and which values only mark a run that failed."""

from __future__ import annotations

import math
import re

from ..common.errors import LabError

# A duration, alone or for each piece of work: "ms", "Seconds", "CPU-s", "ns/op", "cycles per byte".
_TIME_UNIT = re.compile(
    r"((cpu|core|wall|user)[ _-]?)?"
    r"(([pnuµμm]|pico|nano|micro|milli)?[ -]?(s|secs?|seconds?|sek|sekunden|secondes?|segundos?)"
    r"|millis|micros|nanos|mins?|minutes?|h|hrs?|hours?|days?|ticks?|jiffies|cycles?|clocks?)\.?"
    r"( ?(/|\(|per\b).*)?",
    re.IGNORECASE,
)
# Words in a metric's name that make it a time, whatever its unit is called.
_TIME_WORDS = frozenset(
    {"time", "runtime", "walltime", "duration", "elapsed", "latency", "lat", "rtt", "delay", "seconds"}
)
# A count or a share of something, as in "requests over the latency limit", is no time.
_COUNT_UNIT = re.compile(r"%|percent|count|(error|event|request|packet|sample|operation)s?", re.IGNORECASE)
# Times that all agree have a spread of zero.
_SPREAD_WORDS = frozenset({"stdev", "stddev", "deviation", "jitter"})
_MEMORY_WORDS = frozenset({"rss", "maxrss", "memory", "mem", "footprint"})
_ENERGY_UNIT = re.compile(r"([nuµμmkM]?(J|W|Wh)|[Jj]oules?|[Ww]atts?)(/.*)?")
# Scales whose zero is a convention.
_SIGNED_UNIT = re.compile(r"dB[A-Za-z]{0,2}|(°|deg ?)[CF]|[Cc]elsius|[Ff]ahrenheit")
_TIME = r"([pnuµμm]|nano|micro|milli)?-?(s|secs?|seconds?)|m|mins?|minutes?|h|hrs?|hours?|d|days?"
_PER_TIME = re.compile(rf"(?P<amount>.*?) ?(/|\bper\b|_per_) ?({_TIME})\.?", re.IGNORECASE)
# Symbols in which "per second" is a letter or two, such as GFLOPS, Mpps and TPS.
_RATE_SYMBOL = re.compile(r"[kmgt]?(flop|iop|ip|bp|pp)s|[tqrf]ps", re.IGNORECASE)


def is_rate(unit: str) -> bool:
    """Whether the unit is an amount per time. A time per time is a share, and MB/s/core is no total."""
    if per_time := _PER_TIME.fullmatch(unit):
        amount = per_time["amount"]
        return not re.fullmatch(_TIME, amount) and not re.search(r"/|\bper\b", amount)
    return _RATE_SYMBOL.fullmatch(unit) is not None


def is_time_per_time(unit: str) -> bool:
    """Whether the unit is one such as ns/day, which a simulation has for its speed."""
    return _PER_TIME.fullmatch(unit) is not None and is_time(unit)


def is_time(unit: str) -> bool:
    """Whether the unit is that of a duration, or of a duration for each piece of work."""
    return _TIME_UNIT.fullmatch(unit.strip()) is not None


def check_measurement(metric: str, unit: str, better: str, value: float, may_be_negative: bool = False) -> None:
    """Refuse a value that would be compared, although no run that worked can give it.

    Scripts store 0 or -1 for a run that failed. A cost that counts something, such as retransmits, can really be 0.
    """
    if math.isnan(value):
        raise LabError(f"{metric} is nan, not a finite number")
    if value > 0 or better == "none" or _SIGNED_UNIT.fullmatch(unit.strip()):
        return
    if better == "higher":
        what = "a rate or score of zero or less"
    elif _measures_time(metric, unit):
        what = "a time of zero or less"
    elif _ENERGY_UNIT.fullmatch(unit.strip()):
        what = "an energy or power of zero or less"
    elif _words(metric) & _MEMORY_WORDS and not _COUNT_UNIT.fullmatch(unit.strip()):
        what = "a use of memory of zero or less"
    elif value < 0 and not may_be_negative:
        what = "a cost below zero"
    else:
        return
    raise LabError(f"{metric} is {value:g} {unit}, and {what} is no measurement.")


def _measures_time(metric: str, unit: str) -> bool:
    """Whether a metric is a duration that cannot really be zero, judged by its name and its unit."""
    words = _words(metric)
    # Tools that count whole milliseconds often have a fastest request of 0.
    if words & _SPREAD_WORDS or {"latency", "min"} <= words:
        return False
    # As in "[s]" and "wall-clock s".
    if any(map(is_time, re.findall(r"[^\W\d_]+", re.split(r"/|\bper\b", unit)[0]))):
        return True
    return bool(words & _TIME_WORDS) and not _COUNT_UNIT.fullmatch(unit.strip())


def _words(metric: str) -> set[str]:
    """Return the words of a name such as build_time or buildTime, in lower case."""
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", metric)}
