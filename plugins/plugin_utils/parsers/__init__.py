"""The parsers, which turn a benchmark's output into metrics or raise ParseError with the cause.

Each tool has a module of its name. Modules with a longer name, such as fio_json, read one format of that tool.
The exception is the tool `json`, any script that prints its own metrics, whose module is json_metrics.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from ..common.errors import suggestion
from ..model.metric import Metric, ParseError, without_combine
from ..model.timeline import Timeline
from . import (
    bonnie,
    command,
    dd,
    fio,
    iozone,
    iperf3,
    jmeter,
    json_metrics,
    linpack,
    netperf,
    phoronix,
    pi,
    postgres,
    probe,
    redis,
    scimark,
    sqlite,
    startup,
    stream,
    sysbench,
    visits,
    wrk,
    ycsb,
)

__all__ = [
    "TOOLS",
    "Metric",
    "ParseError",
    "check_options",
    "expected_metrics",
    "has_timeline",
    "parse",
    "parse_file",
    "read_timeline",
]

# The module of each tool. It has parse(text), or parse_lines(lines) if the output is a log of any length.
# It may also have:
#   OPTIONS                      the names of the keyword arguments that its parse function takes
#   check_options(**options)     raises LabError for options that cannot work
#   expected_metrics(**options)  returns the metrics that the options define
#   timeline(text)               returns the load and its answers over time
_PARSERS = {
    "bonnie": bonnie,
    "command": command,
    "dd": dd,
    "fio": fio,
    "iozone": iozone,
    "iperf3": iperf3,
    "jmeter": jmeter,
    "json": json_metrics,
    "linpack": linpack,
    "netperf": netperf,
    "phoronix": phoronix,
    "pi": pi,
    "postgres": postgres,
    "probe": probe,
    "redis": redis,
    "scimark": scimark,
    "sqlite": sqlite,
    "startup": startup,
    "stream": stream,
    "sysbench": sysbench,
    "visits": visits,
    "wrk": wrk,
    "ycsb": ycsb,
}
TOOLS = tuple(_PARSERS)

Options = Mapping[str, Any]


def parse(tool: str, text: str, options: Options | None = None) -> list[Metric]:
    """The metrics of one complete run of `tool`. Names are unique and values are finite.

    This is for the filter parse_benchmark, whose results have no key `combine`. Trials use `parse_file`.
    """
    metrics = _parse(tool, lambda: text, _lines(text.removeprefix("\ufeff")), options or {})
    return [without_combine(metric) for metric in metrics]


def parse_file(tool: str, path: Path, options: Options | None = None) -> list[Metric]:
    """Like `parse`, but for a file, so that a log of many lines is never in memory as a whole.

    The metrics keep their key `combine`, which says how to add them up over several instances.
    """
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return _parse(tool, file.read, file, options or {})


def has_timeline(tool: str | None) -> bool:
    """Whether a tool's output tells how the load went over time."""
    return tool is not None and hasattr(_module(tool), "timeline")


def read_timeline(tool: str, text: str) -> Timeline:
    """The timeline in the output of a tool that has one."""
    timeline: Timeline = _module(tool).timeline(_normalized(text))
    return timeline


def check_options(tool: str, options: Options) -> None:
    """Raise LabError unless the tool's parser can work with these options."""
    module = _module(tool)
    known = getattr(module, "OPTIONS", ())
    for name in options:
        if name not in known:
            hint = suggestion(name, known) if known else ""
            raise ParseError(f"The parser of {tool} has no option '{name}'. {hint}")
    if hasattr(module, "check_options"):
        module.check_options(**options)


def expected_metrics(tool: str, options: Options) -> list[Metric]:
    """The metrics that the options define, which are therefore known before a run. Their values mean nothing."""
    module = _module(tool)
    return module.expected_metrics(**options) if hasattr(module, "expected_metrics") else []


def _module(tool: str) -> ModuleType:
    if tool not in TOOLS:
        raise ParseError(f"There is no parser for the tool '{tool}'. {suggestion(tool, TOOLS)}")
    return _PARSERS[tool]


def _parse(tool: str, text: Callable[[], str], lines: Iterable[str], options: Options) -> list[Metric]:
    check_options(tool, options)
    module = _module(tool)
    try:
        if hasattr(module, "parse_lines"):
            return _checked(module.parse_lines(lines, **options))
        return _checked(module.parse(_normalized(text()), **options))
    except ParseError as error:
        raise ParseError(f"Cannot use this {tool} output: {error}") from None


def _lines(text: str) -> Iterator[str]:
    """Yield the lines of the text as a text file does, with each kind of line end turned into a newline."""
    for match in re.finditer(r"(?=[\s\S])([^\r\n]*)(\r\n?|\n)?", text):
        line, line_end = match.groups()
        yield f"{line}\n" if line_end else line


def _normalized(text: str) -> str:
    """Drop what terminals and editors add: a byte-order mark, carriage returns and trailing blanks."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not any(line.strip() for line in lines):
        raise ParseError("it is empty")
    return "\n".join(line.rstrip() for line in lines)


def _checked(metrics: list[Metric]) -> list[Metric]:
    """Return the metrics, after checking that their names are unique and their values finite."""
    names = Counter(metric["metric"] for metric in metrics)
    for metric in metrics:
        if names[metric["metric"]] > 1:
            raise ParseError(f"it has more than one result for {metric['metric']}")
        if not math.isfinite(metric["value"]):
            raise ParseError(f"{metric['metric']} is {metric['value']}, not a finite number")
    return metrics
