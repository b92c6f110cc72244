"""Reads the samples in JMeter's log: XML, or CSV whose columns, delimiter and time format are the user's choice."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from operator import itemgetter
from typing import NamedTuple

from ..model.metric import ParseError
from . import jmeter_xml
from .jmeter_subresults import SubResults
from .reading import MANY_RUNS, quote_last_line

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
_FIRST_LINE = re.compile(r'"?(timeStamp|\d{13}|\d+[-/.]\d+[-/.]\d+[ T]\d+:[\d:.+Z-]+)"?([,;|\t])', re.ASCII)
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(?P<fraction>[.,]\d{3})?(Z|[-+][\d:]+)?", re.ASCII)
ASK_FOR_MILLISECONDS = "Set jmeter.save.saveservice.timestamp_format=ms"
# Milliseconds since 1970 have thirteen digits. One stray time would stretch the run, and shrink its throughput.
_EARLIEST, _LATEST = 10**12, 10**13


class Batch(NamedTuple):
    """A batch of samples, which are either all requests or all transactions. Times are in milliseconds."""

    are_transactions: bool
    starts: list[int]
    times: list[int]
    # Why each failed sample failed, by its place in the batch.
    causes: dict[int, str]
    # Whether the log has its starts in whole seconds.
    is_coarse: bool


def batches(lines: Iterable[str]) -> Iterator[Batch]:
    """Detect the format of the log, and yield its samples in batches."""
    lines = iter(lines)
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise ParseError("it is empty")
    lines = itertools.chain([first.lstrip()], lines)
    try:
        if first.lstrip().startswith("<"):
            yield from _read(jmeter_xml.rows(lines), list(jmeter_xml.COLUMNS), len(jmeter_xml.COLUMNS))
        elif layout := _FIRST_LINE.match(first):
            yield from _read_csv(_rows(lines, layout[2]), has_header=layout[1] == "timeStamp")
        else:
            raise ParseError(
                "it is not a log of samples with their times, such as `jmeter -l FILE` writes. "
                + quote_last_line(first).replace("ends", "begins", 1)
            )
    except (csv.Error, ValueError) as error:
        raise ParseError(f"a row is cut off or damaged: {error}") from None


def _read_csv(rows: Iterator[list[str]], *, has_header: bool) -> Iterator[Batch]:
    head = next(rows, [])
    if has_header:
        return _read(rows, head, len(head))
    return _read(itertools.chain([head], rows), list(_WITHOUT_HEADER[: len(head)]), len(head))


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
    """Yield the rows in batches, with transactions apart from requests, and without sub-results."""
    if missing := [name for name in _NEEDED if name not in columns]:
        raise ParseError(f"it has no column {missing[0]}")
    sub_results = SubResults(columns)
    is_transaction = _transaction_test(columns)
    while chunk := list(itertools.islice(rows, _BATCH)):
        if any(row[0] == "timeStamp" for row in chunk):
            raise ParseError(MANY_RUNS)
        if wrong_widths := set(map(len, chunk)) - {width}:
            raise ValueError(f"it has {wrong_widths.pop()} fields, and not {width}")
        is_coarse = _dates_to_milliseconds(chunk, columns.index("timeStamp"))
        if is_transaction and (transactions := list(filter(is_transaction, chunk))):
            yield _batch(transactions, columns, are_transactions=True, is_coarse=is_coarse)
            chunk = list(itertools.filterfalse(is_transaction, chunk))
        if chunk := sub_results.remove_from(chunk):
            _refuse_summaries(chunk, columns)
            yield _batch(chunk, columns, are_transactions=False, is_coarse=is_coarse)


def _transaction_test(columns: list[str]) -> Callable[[list[str]], bool] | None:
    """A function that tells whether a row is a transaction controller's, if these columns can tell."""
    if "responseMessage" in columns:
        message = columns.index("responseMessage")
        return lambda row: jmeter_xml.TRANSACTION in row[message]
    if "dataType" in columns and "URL" in columns:
        kind, url = columns.index("dataType"), columns.index("URL")
        return lambda row: not row[kind] and row[url] == "null"
    return None


def _dates_to_milliseconds(rows: list[list[str]], column: int) -> bool:
    """Replaces the dates in that column, if it has dates. Returns whether they were in whole seconds."""
    first = rows[0][column]
    if first.isdecimal():
        return False
    if not (date := _DATE.fullmatch(first)):
        raise ParseError(f"the time '{first[:40]}' is in no form that begins with the year. {ASK_FOR_MILLISECONDS}")
    for row in rows:
        moment = datetime.fromisoformat(row[column].replace("/", "-"))
        row[column] = str(round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))
    return not date["fraction"]


def _refuse_summaries(rows: list[list[str]], columns: list[str]) -> None:
    if "SampleCount" in columns and set(map(itemgetter(columns.index("SampleCount")), rows)) - {"1"}:
        raise ParseError("a row stands for several samples, as with mode=Statistical. Use mode=StrippedBatch")


def _batch(rows: list[list[str]], columns: list[str], *, are_transactions: bool, is_coarse: bool) -> Batch:
    fields = {name: list(map(itemgetter(columns.index(name)), rows)) for name in _NEEDED}
    starts = list(map(int, fields["timeStamp"]))
    times = list(map(int, fields["elapsed"]))
    for start in (min(starts), max(starts)):
        if not _EARLIEST <= start < _LATEST:
            raise ValueError(f"no sample begins at {start} ms")
    for time in (min(times), max(times)):
        if not 0 <= time < _EARLIEST:
            raise ValueError(f"no sample takes {time} ms")
    if unknown := set(fields["success"]) - {"true", "false"}:
        raise ValueError(f"success is '{unknown.pop()[:40]}', and not true or false")
    code_column = columns.index("responseCode") if "responseCode" in columns else None
    failed = (index for index, success in enumerate(fields["success"]) if success == "false")
    causes = {index: _cause("" if code_column is None else rows[index][code_column]) for index in failed}
    return Batch(are_transactions, starts, times, causes, is_coarse)


def _cause(code: str) -> str:
    """The cause of a failure, in words, from the sample's response code."""
    if not code.isdecimal():
        return code.removeprefix("Non HTTP response code: ")[:80] or "unknown"
    # JMeter fails a response below 400 only for an assertion or an embedded resource.
    return f"HTTP {code} that failed a check" if code < "400" else f"HTTP {code}"
