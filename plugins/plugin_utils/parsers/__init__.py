"""Turn a benchmark's output into metrics, or refuse it with the cause."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

from ..errors import suggestion
from . import iozone, json_metrics, linpack, netperf, stream
from .metric import Metric, ParseError

__all__ = ["TOOLS", "Metric", "ParseError", "parse"]

_PARSERS: dict[str, Callable[[str], list[Metric]]] = {
    "iozone": iozone.parse,
    "json": json_metrics.parse,
    "linpack": linpack.parse,
    "netperf": netperf.parse,
    "stream": stream.parse,
}
TOOLS = tuple(_PARSERS)


def parse(tool: str, text: str) -> list[Metric]:
    """The metrics of one complete, successful run of `tool`. Names are unique and values are finite."""
    if tool not in TOOLS:
        raise ParseError(f"There is no parser for the tool '{tool}'. {suggestion(tool, TOOLS)}")
    try:
        return _checked(_PARSERS[tool](_normalized(text)))
    except ParseError as error:
        raise ParseError(f"Cannot use this {tool} output: {error}") from None


def _normalized(text: str) -> str:
    """Drop what terminals and editors add: a byte-order mark, carriage returns and trailing blanks."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not any(line.strip() for line in lines):
        raise ParseError("it is empty")
    return "\n".join(line.rstrip() for line in lines)


def _checked(metrics: list[Metric]) -> list[Metric]:
    names = Counter(metric["metric"] for metric in metrics)
    for metric in metrics:
        if names[metric["metric"]] > 1:
            raise ParseError(f"it has more than one result for {metric['metric']}")
        if not math.isfinite(metric["value"]):
            raise ParseError(f"{metric['metric']} is {metric['value']}, not a finite number")
    return metrics
