"""Sizes and durations, as users write them and as the plan prints them."""

from __future__ import annotations

import math
import re
from decimal import Decimal

# A bare letter is binary, as in Docker and IOzone. A unit that is spelled out means what it says.
_BINARY = {"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_DECIMAL = {"kB": 10**3, "MB": 10**6, "GB": 10**9, "TB": 10**12}
_BYTES = (
    {"": 1, "b": 1}
    | {letter + suffix: size for letter, size in _BINARY.items() for suffix in ("", "i", "ib")}
    | {unit.lower(): size for unit, size in _DECIMAL.items()}
)
_BITS = {"kbit": 10**3, "mbit": 10**6, "gbit": 10**9}
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}


def _scaled(text: object, units: dict[str, int]) -> Decimal | None:
    """The number in the text times the factor of its unit, or None if it is not a number with one of these units."""
    match = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]{1,12})?|\.[0-9]{1,12})\s*([A-Za-z]*)\s*", str(text))
    if not match or match[2].lower() not in units:
        return None
    return Decimal(match[1]) * units[match[2].lower()]


def parse_size(text: object) -> int | None:
    """The bytes in a size such as 4096, 100m, 2.3 GB or 1GiB, or None if the text is not a size."""
    size = _scaled(text, _BYTES)
    # Without a prefix such as k, a point can only be a mistake: in many countries 1.000 means a thousand.
    is_fraction_of_a_byte = "." in str(text) and not re.search("[kmgt]", str(text).lower())
    return None if size is None or is_fraction_of_a_byte else round(size)


def parse_rate(text: object) -> int | None:
    """The bits per second in a rate such as 100mbit, 1 Gbit/s or 10Gbps, or None if the text is not such a rate.

    A bare number and MB/s are not accepted, since they could mean either bits or bytes.
    """
    rate = _scaled(re.sub(r"(?:bit/s|bits?|bps|b/s)\s*$", "bit", str(text)), _BITS)
    return None if rate is None else round(rate)


def parse_duration(text: object) -> float | None:
    """The seconds in a duration such as 90, 90s, 5m or 1.5h, or None if the text is not a duration."""
    seconds = _scaled(text, _SECONDS)
    return None if seconds is None else float(seconds)


def spell_size(size: int) -> str:
    """The shortest spelling that parse_size reads back exactly, so that one size has one name."""
    units = _BINARY | _DECIMAL
    spellings = [f"{round(size / factor, 2):g}{unit}" for unit, factor in units.items() if size >= factor]
    exact = [text for text in spellings if parse_size(text) == size]
    return min(exact, key=len, default=str(size))


def approximate_size(size: float) -> str:
    """A number of bytes, rounded for a message, as in "512 MiB" or "1.5 GiB"."""
    mebibytes = math.ceil(size / (1 << 20))
    return f"{size / (1 << 30):.1f} GiB" if mebibytes >= 1024 else f"{mebibytes} MiB"


def approximate_duration(seconds: float) -> str:
    """A number of seconds, rounded for a message, as in "3 min 20 s" or "2 h 5 min"."""
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def cpu_set(text: str) -> set[int]:
    """The CPUs of a list as Linux writes it, such as 0-3,8."""
    ranges = re.findall(r"([0-9]+)(?:-([0-9]+))?", text)
    return {cpu for first, last in ranges for cpu in range(int(first), int(last or first) + 1)}
