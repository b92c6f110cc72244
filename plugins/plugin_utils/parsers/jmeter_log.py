"""The rows of JMeter's CSV log, whose columns and delimiter are the user's choice."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from .metric import ParseError
from .reading import MANY_RUNS, ending

# Built-in functions go through a batch of rows much faster than a loop goes through the same rows.
_BATCH = 500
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


class Batch(NamedTuple):
    """Some requests, or some transactions. Times are in milliseconds."""

    are_transactions: bool
    starts: list[int]
    times: list[int]
    # Why each failed sample failed, by its place in the batch.
    causes: dict[int, str]


def batches(lines: Iterable[str]) -> Iterator[Batch]:
    lines = iter(lines)
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise ParseError("it is empty")
    if not (layout := _FIRST_LINE.match(first)):
        raise ParseError(
            f"it is not a CSV log with times in milliseconds. {ending(first).replace('ends', 'begins', 1)}"
        )
    rows = _rows(itertools.chain([first], lines), layout[2])
    try:
        head = next(rows, [])
        if layout[1] == "timeStamp":
            yield from _read(rows, head, len(head))
        else:
            yield from _read(itertools.chain([head], rows), list(_WITHOUT_HEADER[: len(head)]), len(head))
    except (csv.Error, ValueError) as error:
        raise ParseError(f"a row is cut off or damaged: {error}") from None


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    line = ""
    for line in lines:
        # The csv module takes three times as long, so it gets only the rows with quotes, which may span lines.
        if '"' in line:
            yield from itertools.islice(csv.reader(itertools.chain([line], lines), delimiter=delimiter, strict=True), 1)
        elif row := line.rstrip("\r\n"):
            yield row.split(delimiter)
    if line.endswith(delimiter):
        raise ValueError("its last field is missing")


def _read(rows: Iterator[list[str]], columns: list[str], width: int) -> Iterator[Batch]:
    if missing := [name for name in _NEEDED if name not in columns]:
        raise ParseError(f"it has no column {missing[0]}")
    while some := list(itertools.islice(rows, _BATCH)):
        if any(row[0] == "timeStamp" for row in some):
            raise ParseError(MANY_RUNS)
        if odd := set(map(len, some)) - {width}:
            raise ValueError(f"it has {odd.pop()} fields, and not {width}")
        if "responseMessage" in columns:
            at = columns.index("responseMessage")
            if transactions := [row for row in some if _TRANSACTION in row[at]]:
                yield _batch(transactions, columns, are_transactions=True)
                some = [row for row in some if _TRANSACTION not in row[at]]
        if some:
            yield _batch(some, columns, are_transactions=False)


def _batch(rows: list[list[str]], columns: list[str], *, are_transactions: bool) -> Batch:
    fields = {name: list(map(itemgetter(columns.index(name)), rows)) for name in _NEEDED}
    starts, times = list(map(int, fields["timeStamp"])), list(map(int, fields["elapsed"]))
    for start in (min(starts), max(starts)):
        if not _EARLIEST <= start < _LATEST:
            raise ValueError(f"no sample begins at {start} ms")
    for time in (min(times), max(times)):
        if not 0 <= time < _EARLIEST:
            raise ValueError(f"no sample takes {time} ms")
    if odd := set(fields["success"]) - {"true", "false"}:
        raise ValueError(f"success is '{odd.pop()[:40]}', and not true or false")
    at_code = columns.index("responseCode") if "responseCode" in columns else None
    failed = (place for place, success in enumerate(fields["success"]) if success == "false")
    causes = {place: _cause("" if at_code is None else rows[place][at_code]) for place in failed}
    return Batch(are_transactions, starts, times, causes)


def _cause(code: str) -> str:
    if not code.isdecimal():
        return code.removeprefix("Non HTTP response code: ")[:80] or "unknown"
    # JMeter fails a response below 400 only for an assertion or an embedded resource.
    return f"HTTP {code} that failed a check" if code < "400" else f"HTTP {code}"
