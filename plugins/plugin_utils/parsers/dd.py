"""Parses the closing report of dd: GNU's in any language, BSD's, macOS's, BusyBox's, Toybox's and that of uutils."""

from __future__ import annotations

import re

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from .quantities import KIBI, KILO, Rounded, number, prefix_factor, rounded
from .reading import MANY_RUNS, fail_if_line_matches, find_all, find_one, quote_last_line

OPTIONS = ("size",)

# The count in a line such as "16+0 records in".
_RECORDS = r"(?<![\d.])\d+\+\d+(?![\d.])"
_DECIMAL = r"\d+(?:[.,]\d+)?(?:e[-+]\d+)?"
# Translators change the words, their order and the punctuation, but the numbers always come in this order.
_SUMMARY = (
    r"^[^\d\n]*(?P<bytes>\d+)(?![\d.,+])[^\n]*?(?<![\d.])(?<!\d,)"
    rf"(?P<seconds>{_DECIMAL}) ?[^\W\d]+\.?(?:[,;\uff0c\u3001] ?| \()"
    rf"(?P<rate>{_DECIMAL})(?P<unit> ?[^\W\d]+)/[^\W\d]+\.?\)?$"
)
# In every language, the warning about a short read names this option.
_ERROR = r"^\S*dd ?: (?!warning|.*iflag=fullblock)"


def parse(text: str, size: int | None = None) -> list[Metric]:
    """The throughput, the time and the bytes of one copy.

    An interrupted dd reports just like a finished one. Only `size`, the expected number of bytes, tells them apart.
    """
    text = re.sub("[\u00a0\u202f]", " ", text)
    fail_if_line_matches(_ERROR, text, "dd failed")
    summary = _summary(text)
    copied = number(summary["bytes"], "the bytes")
    if size is not None and copied != size:
        raise ParseError(f"it copied {summary['bytes']} of {size} bytes")
    seconds = _seconds(copied, summary)
    return [
        higher_is_better("throughput", copied / seconds, "B/s"),
        lower_is_better("time", seconds, "s"),
        context("bytes", copied, "B"),
    ]


def _summary(text: str) -> re.Match[str]:
    """The line of bytes, time and rate. The lines of status=progress look the same, but come before the counts."""
    records = find_all(_RECORDS, text)
    alone = re.fullmatch(_SUMMARY, text.strip())
    # A line of progress has whole seconds.
    if alone and not records and not alone["seconds"].isdecimal():
        return alone
    if len(records) > 2:
        raise ParseError(f"{MANY_RUNS}. A dd that is sent SIGUSR1 or SIGINFO also reports more than once")
    if len(records) < 2:
        raise ParseError(
            f"it lacks dd's closing report, which goes to stderr unless status=none. {quote_last_line(text)}"
        )
    closing = text[records[1].end() :].partition("\n")[2]
    if not closing.strip():
        raise ParseError(
            "it ends after the counts of records, with no time. It is cut off, or dd ran with status=noxfer, "
            "or is a BusyBox built without that line; use GNU's dd"
        )
    # A log may put a time or a host's name before each line. Those digits must not be read as the bytes.
    prefix = text[: records[0].start()].rpartition("\n")[2]
    if re.search(r"\d", prefix):
        closing = re.sub("^" + re.sub(r"\d+", r"\\d+", re.escape(prefix)), "", closing, flags=re.MULTILINE)
    return find_one(_SUMMARY, closing, "the line of bytes, time and rate")


def _seconds(copied: float, summary: re.Match[str]) -> float:
    """The printed time, unless it has so few digits that the printed rate gives a better one."""
    printed = rounded(summary["seconds"].replace(",", "."), "the time")
    if printed.value == 0:
        raise ParseError(f"the time is {summary['seconds']} s, too short to give a rate; raise count")
    rate = _rate(summary)
    if copied and not rate.value / 2 - rate.error <= copied / printed.value <= 2 * (rate.value + rate.error):
        raise ParseError(f"{copied:.0f} bytes in {printed.value:g} s are far from its own rate, so the line is damaged")
    if not copied or rate.relative_error >= printed.relative_error:
        return printed.value
    implied = Rounded(copied / rate.value, copied / rate.value * rate.relative_error)
    is_better = implied.agrees_with(printed) and abs(implied.value - printed.value) > implied.error
    return implied.value if is_better else printed.value


def _rate(summary: re.Match[str]) -> Rounded:
    """The printed rate in B/s. BusyBox's `1.8GB/s` and Toybox's `1.8 G/s` are powers of 1024."""
    unit = summary["unit"]
    prefix = unit.strip()[0] if unit.strip()[0] in "kKMGT" else ""
    is_decimal = unit == f" {prefix}B"
    return rounded(summary["rate"].replace(",", "."), "the rate", prefix_factor(prefix, KILO if is_decimal else KIBI))
