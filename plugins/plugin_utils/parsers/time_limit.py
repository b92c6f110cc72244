"""The time limit on parsing one output."""

from __future__ import annotations

from collections.abc import Callable

from ..common.cpu_limit import CpuLimitExceeded, with_cpu_limit
from ..model.metric import Metric, ParseError

# Parsing may take this many seconds of CPU time, and one more for each _BYTES_PER_SECOND bytes of output.
SECONDS = 5
_BYTES_PER_SECOND = 2_000_000
# On an output of up to this many bytes, our own patterns are quick whatever it holds. Only a user's can take for ever.
_SHORT_OUTPUT = 10_000
_SLOW_PATTERN = (
    "A metric's pattern is too slow. Begin it with ^ or with fixed text, and put no + or * on a group that has one."
)


def within_time_limit(parse: Callable[[], list[Metric]], tool: str, size: int) -> list[Metric]:
    """Return what `parse` returns, or raise ParseError if it takes too long for an output of `size` bytes."""
    if tool != "command" and size <= _SHORT_OUTPUT:
        # The process that enforces the limit would take a quarter of a short trial's time.
        return parse()
    limit = SECONDS + size // _BYTES_PER_SECOND
    try:
        return with_cpu_limit(parse, limit)
    except CpuLimitExceeded:
        advice = f" {_SLOW_PATTERN}" if tool == "command" else ""
        raise ParseError(f"Parsing the output was cut off at its time limit of {limit} s.{advice}") from None
