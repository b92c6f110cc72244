"""Reads the total time and the number of events, with which a sysbench report ends."""

from __future__ import annotations

from typing import NamedTuple

from ..model.metric import ParseError
from .quantities import number
from .reading import find_one


class SysbenchSummary(NamedTuple):
    """The number of events that a run finished, and the seconds that it took."""

    events: int
    seconds: float


def read_summary(text: str) -> SysbenchSummary:
    find_one(r"^ *execution time \(avg/stddev\):", text, "the last line of the report")
    events = int(find_one(r"^ *total number of events: +(\d+)$", text, "the number of events")[1])
    if not events:
        raise ParseError("no event finished, so nothing was measured")
    seconds = read_value(text, r"(?:total time|time elapsed): +(\S+)s", "the total time")
    if seconds <= 0:
        raise ParseError("the run was too short for sysbench to time it. Give it more work")
    return SysbenchSummary(events, seconds)


def read_value(text: str, pattern: str, what: str, scale: int = 1) -> float:
    """The number in the group of `pattern`, which must match one whole line but for its indentation."""
    return number(find_one(rf"^ *{pattern}$", text, what)[1], what, scale)
