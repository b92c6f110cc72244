"""Parses IOzone's throughput mode (-t, or -l with -u), in which several processes or threads run a test at once."""

from __future__ import annotations

import re

from ..model.metric import Metric, ParseError, context, higher_is_better
from .quantities import KIBI, number
from .reading import find_all, find_one

# IOzone's name for the workers of each test, and the name that the same test has in the table.
_TESTS = {
    "initial writers": "write",
    "rewriters": "rewrite",
    "readers": "read",
    "re-readers": "reread",
    "reverse readers": "reverse_read",
    "stride readers": "stride_read",
    "random readers": "random_read",
    "random writers": "random_write",
    "mixed workload": "mixed",
    "pwrite writers": "pwrite",
    "pread readers": "pread",
    "fwriters": "fwrite",
    "freaders": "fread",
}
_TOTAL = r"^[ \t]*(Children see|Parent sees) throughput for +(\d+) ([a-z -]+?)\s*= *(\S+) (\S+)/sec$"
_SIZES = r"Each \w+ writes a (\d+) [kK][bB]yte file in (\d+) [kK][bB]yte records"


def parse(text: str) -> list[Metric]:
    """Each test's total over the processes. With several numbers of processes, names end in the number."""
    report = text[: find_one(r"^iozone test complete", text, "the line 'iozone test complete'").start()]
    totals = find_all(_TOTAL, report)
    counts = {total[2] for total in totals if total[1] == "Children see"}
    if not counts:
        raise ParseError("its throughput test has no line 'Children see throughput'")
    metrics = [_total(total, suffix=f"_x{total[2]}" if len(counts) > 1 else "") for total in totals]
    if len(counts) == 1:
        metrics.append(context("processes", number(counts.pop(), "the number of processes"), "count"))
    if sizes := re.search(_SIZES, report):
        metrics.append(context("file_size", number(sizes[1], "the file size", KIBI), "B"))
        metrics.append(context("record_size", number(sizes[2], "the record size", KIBI), "B"))
    return metrics


def _total(line: re.Match[str], suffix: str) -> Metric:
    """The metric of one line with a total.

    The children's total is the result. The parent's time includes starting and stopping them, so it is only context.
    """
    observer, __, workers, value, printed_unit = line.groups()
    if workers not in _TESTS or printed_unit not in ("kB", "KB", "ops"):
        raise ParseError(f"the test or the unit of '{' '.join(line[0].split())}' is not a known one")
    name = _TESTS[workers] + suffix
    scale, unit = (1, "ops/s") if printed_unit == "ops" else (KIBI, "B/s")
    if observer == "Parent sees":
        return context(f"parent_{name}", number(value, name, scale), unit)
    return higher_is_better(name, number(value, name, scale), unit)
