"""The closing report of GNU's dd, in most languages, and of BusyBox's."""

from __future__ import annotations

from .metric import Metric, ParseError, context, higher, lower
from .quantities import number
from .reading import MANY_RUNS, ending, find_all, find_one, refuse_line

OPTIONS = ("size",)

_RECORDS = r"(\d+)\+(\d+) "
_SUMMARY = r"^(\d+) [^\d\n].*, (\d+(?:[.,]\d+)?(?:e[-+]\d+)?) (?:s|seconds), [\d.,]+ ?\w+/s$"


def parse(text: str, size: int | None = None) -> list[Metric]:
    """An interrupted dd reports like a finished one. Only `size`, the bytes that were due, tells them apart."""
    refuse_line(r"^\S*dd: (?!warning)", text, "dd failed")
    records = find_all(_RECORDS, text)
    if len(records) > 2:
        raise ParseError(MANY_RUNS)
    if len(records) < 2:
        raise ParseError(f"the counts of records in and out are missing. {ending(text)}")
    # The lines of status=progress look like the summary, but come before the counts.
    summary = find_one(_SUMMARY, text[records[1].end() :], "the line of bytes, time and rate")
    copied, seconds = number(summary[1], "the bytes"), number(summary[2].replace(",", "."), "the time")
    if size is not None and copied != size:
        raise ParseError(f"it copied {summary[1]} of {size} bytes")
    if seconds == 0:
        raise ParseError("the time is 0 s, too short to give a rate")
    # The printed rate has two or three digits, and BusyBox's GB is a GiB.
    return [higher("throughput", copied / seconds, "B/s"), lower("time", seconds, "s"), context("bytes", copied, "B")]
