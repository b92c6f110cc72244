"""Parses IOzone's table, or its report of throughput mode.

The table's values do not stay under their headings: a skipped test leaves a blank of the wrong width, and in older
versions wide values run together. So position is never used. A row with a value for every heading is clear.
For any other, the -i options on the echoed command line say which columns it must have.
"""

from __future__ import annotations

import getopt
import re

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from . import iozone_throughput
from .quantities import KIBI, MICRO, number
from .reading import MANY_RUNS, fail_if_line_matches, find_all, find_one

# In the order printed: the test's number for -i, the heading's second line, our name.
_COLUMNS = (
    (0, "write", "write"),
    (0, "rewrite", "rewrite"),
    (1, "read", "read"),
    (1, "reread", "reread"),
    (2, "read", "random_read"),
    (2, "write", "random_write"),
    (3, "read", "reverse_read"),
    (4, "rewrite", "record_rewrite"),
    (5, "read", "stride_read"),
    (6, "fwrite", "fwrite"),
    (6, "frewrite", "frewrite"),
    (7, "fread", "fread"),
    (7, "freread", "freread"),
    (9, "pwrite", "pwrite"),
    (9, "repwrite", "repwrite"),
    (10, "pread", "pread"),
    (10, "repread", "repread"),
    (11, "pwritev", "pwritev"),
    (11, "repwritev", "repwritev"),
    (12, "preadv", "preadv"),
    (12, "repreadv", "repreadv"),
)
# -+n skips these second passes, and prints 0 for them.
_RETESTS = {"rewrite", "reread", "frewrite", "freread", "repwrite", "repread", "repwritev", "repreadv"}
# What IOzone passes to getopt.
_OPTION_LETTERS = "ZQNIBDGCTOMREWovAxamwphcezKJ:j:k:V:r:t:s:f:F:d:l:u:U:S:L:H:+:P:i:b:X:Y:g:n:y:q:"
_LAST_TEST = 13
_UNITS = r"Output is in (k[bB]ytes/sec|K[bB]ytes/sec|operations per second|microseconds per operation)"


def parse(text: str) -> list[Metric]:
    """A metric for each measured column of each row, with the row's file size and record size as context."""
    if len(find_all(r"Iozone: Performance Test", text)) > 1:
        raise ParseError(MANY_RUNS)
    fail_if_line_matches(r"I/O error during|Data mismatch|exiting iozone", text, "the run failed")
    fail_if_line_matches(r"Microsecond mode not supported", text, "the run failed; with -t, use -O in place of -N")
    if "Throughput test with" in text:
        return iozone_throughput.parse(text)
    header = find_one(r"^[ \t]*[kK]B +reclen +(.*)$", text, "the header of IOzone's table")
    preamble, rest = text[: header.start()], text[header.end() :]
    table = rest[: find_one(r"^iozone test complete", rest, "the line 'iozone test complete'").start()]
    unit = find_one(_UNITS, preamble, "the line 'Output is in' with a known unit")[1]

    rows = [line.split() for line in table.split("\n") if re.match(r"\s*\d", line)]
    if not rows:
        raise ParseError("its table has no rows")
    names = _measured_columns(header[1].split(), rows, preamble)
    skipped = _RETESTS if re.search(r"No retest option selected|\s-\+n\s", preamble) else set()
    return [metric for row in rows for metric in _row_metrics(row, names, skipped, unit, alone=len(rows) == 1)]


def _measured_columns(headings: list[str], rows: list[list[str]], preamble: str) -> list[str]:
    """The names of the columns that hold values."""
    columns = _COLUMNS[: len(headings)]
    if headings != [column[1] for column in columns]:
        raise ParseError(f"its columns are not the known ones: {' '.join(headings)}")
    if all(len(row) == len(columns) + 2 for row in rows):
        return [column[2] for column in columns]
    tests = _selected_tests(find_one(r"Command line used: (.*)$", preamble, "the line 'Command line used'")[1])
    return [name for test, __, name in columns if test in tests or not tests]


def _selected_tests(command_line: str) -> set[int]:
    """The numbers of the tests that the command line selects. If it selects none, all ran."""
    try:
        options, __ = getopt.gnu_getopt(command_line.split()[1:], _OPTION_LETTERS)
    except getopt.GetoptError as error:
        raise ParseError(f"its command line does not say which columns were measured: {error}") from None
    tests = set()
    for option, value in options:
        if option == "-i":
            # IOzone reads the number with atoi, so `4-` is 4. Anything that is no test's number is test 0.
            digits = re.match(r"\+?(\d{1,9})", value)
            tests.add(int(digits[1]) if digits and int(digits[1]) <= _LAST_TEST else 0)
        elif option == "-A":
            tests |= {0, 1}
    return tests


def _row_metrics(row: list[str], names: list[str], skipped: set[str], unit: str, *, alone: bool) -> list[Metric]:
    """The metrics of one row. Unless the row is `alone` in its table, their names end in its file and record size."""
    if len(row) != len(names) + 2:
        raise ParseError(
            f"the row '{' '.join(row)}' should hold the two sizes and {', '.join(names)}. "
            "Values are missing or have run together, so their columns are unknown. "
            "Where they run together, -O prints shorter numbers"
        )
    size, record, *values = row
    suffix = "" if alone else f"_{size}k_{record}k"
    return [
        *(
            _metric(name + suffix, value, unit)
            for name, value in zip(names, values, strict=True)
            if name not in skipped
        ),
        context(f"file_size{suffix}", number(size, "the file size", KIBI), "B"),
        context(f"record_size{suffix}", number(record, "the record size", KIBI), "B"),
    ]


def _metric(name: str, value: str, unit: str) -> Metric:
    if unit == "operations per second":
        return higher_is_better(name, number(value, name), "ops/s")
    if unit == "microseconds per operation":
        seconds = number(value, name, MICRO)
        if seconds == 0:
            raise ParseError(f"{name} took under the one microsecond that -N can print; use -O instead")
        return lower_is_better(name, seconds, "s/op")
    return higher_is_better(name, number(value, name, KIBI), "B/s")
