"""IOzone's table.

Its values do not stay under their headings: a skipped test leaves a blank of the wrong width, and in older
versions wide values run together. So position is never used. The -i options on the echoed command line
say which columns a row must have, and a row with any other number of values is refused.
"""

from __future__ import annotations

import re

from .metric import Metric, ParseError, context, higher, lower
from .quantities import KIBI, MICRO, number
from .reading import MANY_RUNS, find_all, find_one, refuse_line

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
_UNITS = r"Output is in (k[bB]ytes/sec|K[bB]ytes/sec|operations per second|microseconds per operation)"


def parse(text: str) -> list[Metric]:
    if len(find_all(r"Iozone: Performance Test", text)) > 1:
        raise ParseError(MANY_RUNS)
    refuse_line(r"Throughput test with", text, "throughput mode (-t) is not read; run instances instead")
    refuse_line(r"I/O error during|Data mismatch|exiting iozone", text, "the run failed")
    header = find_one(r"^[ \t]*[kK]B +reclen +(.*)$", text, "the header of IOzone's table")
    preamble, rest = text[: header.start()], text[header.end() :]
    table = rest[: find_one(r"^iozone test complete", rest, "the line 'iozone test complete'").start()]
    options = find_one(r"Command line used: (.*)$", preamble, "the line 'Command line used'")[1]
    unit = find_one(_UNITS, preamble, "the line 'Output is in' with a known unit")[1]

    names = _measured_columns(header[1].split(), options)
    rows = [line.split() for line in table.split("\n") if re.match(r"\s*\d", line)]
    if not rows:
        raise ParseError("its table has no rows")
    skipped = _RETESTS if "-+n" in options.split() else set()
    return [metric for row in rows for metric in _row_metrics(row, names, skipped, unit, alone=len(rows) == 1)]


def _measured_columns(headings: list[str], options: str) -> list[str]:
    columns = _COLUMNS[: len(headings)]
    if headings != [column[1] for column in columns]:
        raise ParseError(f"its columns are not the known ones: {' '.join(headings)}")
    tests = {int(test) for test in re.findall(r"(?<!\S)-[a-zA-Z]*i *(\d{1,2})(?!\S)", options)}
    return [name for test, __, name in columns if test in tests or not tests]


def _row_metrics(row: list[str], names: list[str], skipped: set[str], unit: str, *, alone: bool) -> list[Metric]:
    if len(row) != len(names) + 2:
        raise ParseError(
            f"the row '{' '.join(row)}' should hold the two sizes and {', '.join(names)}. "
            "Values are missing or have run together, so their columns are unknown"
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
        return higher(name, number(value, name), "ops/s")
    if unit == "microseconds per operation":
        if (seconds := number(value, name, MICRO)) == 0:
            raise ParseError(f"{name} took under the one microsecond that -N can print; use -O instead")
        return lower(name, seconds, "s/op")
    return higher(name, number(value, name, KIBI), "B/s")
