"""Reads the rates of sysbench's fileio test, which has one layout before version 1.0, one in 1.0 and one in 1.1."""

from __future__ import annotations

import re

from ..model.metric import Metric, ParseError, higher_is_better
from .quantities import KIBI, MEBI, number
from .reading import find_all, find_one
from .sysbench_summary import SysbenchSummary, read_value

# Below this, the two decimals of MiB/s are fewer than four digits.
COARSE_RATE = 10 * MEBI

_CALLS = ("read", "write", "fsync")
_PREFIXES = ("", "K", "M", "G", "T")


def read_totals(text: str, summary: SysbenchSummary) -> list[Metric]:
    """The metrics of versions before 1.0, which print counts and sizes."""
    counts = find_one(
        r"^ *Operations performed: +(\d+) (?:Read|reads), (\d+) (?:Write|writes), (\d+) Other = ",
        text,
        "the number of operations",
    )
    sizes = find_one(
        r"^ *Read (\S+) +Written (\S+) +Total transferred \S+ +\((\S+)/sec\)$", text, "the amount transferred"
    )
    read, written, rate = map(_bytes, sizes.groups())
    if not read + written:
        raise ParseError("nothing was read or written")
    calls = {kind: int(count) / summary.seconds for kind, count in zip(_CALLS, counts.groups(), strict=True)}
    return _metrics({"read": rate * (read / (read + written)), "write": rate * (written / (read + written))}, calls)


def read_rates(text: str, _summary: SysbenchSummary) -> list[Metric]:
    """The metrics of sysbench 1.0, which prints each rate on a line of its own."""
    calls = {kind: read_value(text, rf"{kind}s/s: +(\S+)", f"the rate of {kind}s") for kind in _CALLS}
    printed = {
        kind: read_value(text, rf"{label}, MiB/s: +(\S+)", f"the MiB/s {label}", MEBI)
        for kind, label in (("read", "read"), ("write", "written"))
    }
    return _metrics({kind: _byte_rate(text, rate, calls[kind]) for kind, rate in printed.items()}, calls)


def has_no_summary(text: str) -> bool:
    """Whether this is sysbench 1.1's fileio report, which has neither the total time nor the number of events."""
    return bool(find_all(r"^ *(read|write|fsync): +IOPS=", text))


def read_iops(text: str) -> list[Metric]:
    """The metrics of sysbench 1.1, which prints a line for each kind of call."""
    calls = {kind: read_value(text, rf"{kind}: +IOPS=(\S+).*", f"the IOPS of {kind}") for kind in _CALLS}
    printed = {
        kind: read_value(text, rf"{kind}: +IOPS=\S+ (\S+) MiB/s .*", f"the MiB/s of {kind}", MEBI)
        for kind in ("read", "write")
    }
    return _metrics({kind: _byte_rate(text, rate, calls[kind]) for kind, rate in printed.items()}, calls)


def _metrics(moved: dict[str, float], calls: dict[str, float]) -> list[Metric]:
    """The metrics from the bytes per second (`moved`) and the calls per second of each kind of call."""
    return [
        higher_is_better("throughput", sum(moved.values()), "B/s"),
        *(higher_is_better(f"{kind}_throughput", rate, "B/s") for kind, rate in moved.items() if rate),
        *(higher_is_better(f"{kind}_rate", rate, "ops/s") for kind, rate in calls.items() if rate),
    ]


def _byte_rate(text: str, printed: float, calls: float) -> float:
    """The most precise rate in B/s. On a slow disk, calls times the block size has digits that `printed` lacks."""
    if printed >= COARSE_RATE or not calls:
        return printed
    exact = calls * _bytes(find_one(r"^Block size (\S+)$", text, "the block size")[1])
    return exact if abs(exact - printed) <= 0.01 * MEBI else printed


def _bytes(size: str) -> float:
    """The bytes in a size such as 16KiB. Versions before 1.0 write that as 16Kb."""
    if not (match := re.fullmatch(r"([\d.]+)([KMGT]?)(?:b|i?B)", size)):
        raise ParseError(f"'{size}' is not a size")
    return number(match[1], "a size", KIBI ** _PREFIXES.index(match[2]))
