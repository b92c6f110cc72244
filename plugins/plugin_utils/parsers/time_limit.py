"""The time limit on parsing one output."""

from __future__ import annotations

from collections.abc import Callable

from ..common.cpu_limit import OutOfTime, with_cpu_limit
from ..model.metric import Metric, ParseError

# Parsing may take this much CPU time, and a second more for each of so many bytes.
SECONDS = 5
_BYTES_PER_SECOND = 2_000_000
_SLOW_PATTERN = (
    "A metric's pattern is too slow. Begin it with ^ or with fixed text, and put no + or * on a group that has one."
)


def within_time_limit(parse: Callable[[], list[Metric]], tool: str, size: int) -> list[Metric]:
    """What `parse` gives for an output of that tool and size, unless it takes too long."""
    limit = SECONDS + size // _BYTES_PER_SECOND
    try:
        return with_cpu_limit(parse, limit)
    except OutOfTime:
        advice = f" {_SLOW_PATTERN}" if tool == "command" else ""
        raise ParseError(f"Parsing the output was cut off at its time limit of {limit} s.{advice}") from None
