"""The rows of JMeter's CSV log, whose columns and delimiter are the user's choice."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterable, Iterator

from .metric import ParseError
from .reading import MANY_RUNS, ending

# When it began and how long it took, in milliseconds; why it failed, if it did; and whether it is a transaction.
Sample = tuple[int, int, str | None, bool]

_NEEDED = ("timeStamp", "elapsed", "success")
# JMeter's default columns have always begun like this.
_WITHOUT_HEADER = (
    "timeStamp",
    "elapsed",
    "label",
    "responseCode",
    "responseMessage",
    "threadName",
    "dataType",
    "success",
)
_FIRST_LINE = re.compile(r"(timeStamp|\d{13})([,;|\t])", re.ASCII)
_TRANSACTION = "Number of samples in transaction"
# Milliseconds since 1970 have thirteen digits. One stray time would stretch the run, and shrink its throughput.
_EARLIEST, _LATEST = 10**12, 10**13


def samples(lines: Iterable[str]) -> Iterator[Sample]:
    lines = iter(lines)
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise ParseError("it is empty")
    if not (layout := _FIRST_LINE.match(first)):
        raise ParseError(
            f"it is not a CSV log with times in milliseconds. {ending(first).replace('ends', 'begins', 1)}"
        )
    rows = csv.reader(_complete(itertools.chain([first], lines), layout[2]), delimiter=layout[2], strict=True)
    try:
        head = next(rows)
        if layout[1] == "timeStamp":
            yield from _read(rows, head, len(head))
        else:
            yield from _read(itertools.chain([head], rows), list(_WITHOUT_HEADER[: len(head)]), len(head))
    except (csv.Error, ValueError) as error:
        raise ParseError(f"line {rows.line_num} is cut off or damaged: {error}") from None


def _complete(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    line = ""
    for line in lines:
        yield line
    if line.endswith(delimiter):
        raise ValueError("its last field is missing")


def _read(rows: Iterable[list[str]], columns: list[str], width: int) -> Iterator[Sample]:
    if missing := [name for name in _NEEDED if name not in columns]:
        raise ParseError(f"it has no column {missing[0]}")
    at_start, at_elapsed, at_success = map(columns.index, _NEEDED)
    at_code, at_message = (columns.index(n) if n in columns else 0 for n in ("responseCode", "responseMessage"))
    for row in rows:
        if not row:
            continue
        if row[0] == "timeStamp":
            raise ParseError(MANY_RUNS)
        if len(row) != width:
            raise ValueError(f"it has {len(row)} fields, and not {width}")
        start, elapsed, success = int(row[at_start]), int(row[at_elapsed]), row[at_success]
        if not (_EARLIEST <= start < _LATEST and 0 <= elapsed < _EARLIEST):
            raise ValueError(f"no sample begins at {start} ms and takes {elapsed} ms")
        if success not in ("true", "false"):
            raise ValueError(f"success is '{success[:40]}', and not true or false")
        cause = None if success == "true" else _cause(row[at_code] if at_code else "")
        yield start, elapsed, cause, row[at_message].startswith(_TRANSACTION)


def _cause(code: str) -> str:
    if not code.isdecimal():
        return code.removeprefix("Non HTTP response code: ")[:80] or "unknown"
    # JMeter fails a response below 400 only for an assertion or an embedded resource.
    return f"HTTP {code} that failed a check" if code < "400" else f"HTTP {code}"
