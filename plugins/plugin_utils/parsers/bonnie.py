"""The line of CSV that Bonnie++ 1.96 to 2.00 ends with. Its table is rounded, and in 2.00 partly wrong."""

from __future__ import annotations

import re
from decimal import Decimal

from .metric import Metric, ParseError, higher, lower
from .quantities import KIBI, MICRO, number
from .reading import MANY_RUNS, find_all, find_one, refuse_line

OPTIONS = ("needs",)

_TOO_FAST = "+++++"
_DATA_TESTS = ("byte_write", "block_write", "rewrite", "byte_read", "block_read")
_FILE_TESTS = tuple(f"{order}_{verb}" for order in ("sequential", "random") for verb in ("create", "stat", "delete"))
_TESTS = (*_DATA_TESTS, "seeks", *_FILE_TESTS)
# By the version of the CSV layout: how many fields come before the first rate.
_LEADING_FIELDS = {"1.96": 7, "1.97": 7, "1.98": 9}
# Between the seeks and the tests of files: the number of files, their sizes, directories and chunk size.
_FILE_SETTINGS = 5
_SECONDS = {"us": MICRO, "ms": Decimal("1e-3"), "s": Decimal(1)}
_ROW_START = r"1\.9\d,\d\.\d+\w*,"


def parse(text: str, needs: str | None = None) -> list[Metric]:
    """A test that was skipped, or too fast for Bonnie++ to time, gives no rate. The one named by `needs` must."""
    refuse_line(r"^(Can't |Bonnie: drastic)", text, "Bonnie++ failed")
    if len(find_all(_ROW_START, text)) > 1 or len(find_all(r"-Sequential Output-", text)) > 1:
        raise ParseError(MANY_RUNS)
    row = find_one(rf"^{_ROW_START}.*", text, "the line of CSV")
    if "Sequential" in text[row.end() :]:
        raise ParseError(MANY_RUNS)
    results = _results(row[0].split(","))
    rates = [_rate(test, rate) for test, (rate, __) in results.items() if rate not in ("", _TOO_FAST)]
    if not rates or (needs and needs not in (rate["metric"] for rate in rates)):
        raise ParseError(
            f"{needs or 'every test'} was skipped or took under half a second, which Bonnie++ does not time. "
            "Give it a larger size or a smaller block size"
        )
    return rates + [_latency(test, latency) for test, (rate, latency) in results.items() if rate or latency]


def _results(fields: list[str]) -> dict[str, tuple[str, str]]:
    """Each test's rate and longest operation, as printed."""
    if fields[0] not in _LEADING_FIELDS:
        raise ParseError(f"its CSV has the layout {fields[0]}, not one of {', '.join(_LEADING_FIELDS)}")
    first = _LEADING_FIELDS[fields[0]]
    # Each test has a rate, a share of the CPU, and at the end of the line a latency.
    due = first + _FILE_SETTINGS + 3 * len(_TESTS)
    if len(fields) != due:
        raise ParseError(f"its line of CSV has {len(fields)} fields, not {due}")
    columns = [first + 2 * place + _FILE_SETTINGS * (test in _FILE_TESTS) for place, test in enumerate(_TESTS)]
    return {
        test: (fields[column], latency)
        for test, column, latency in zip(_TESTS, columns, fields[-len(_TESTS) :], strict=True)
    }


def _rate(test: str, word: str) -> Metric:
    scale, unit = (KIBI, "B/s") if test in _DATA_TESTS else (1, "ops/s")
    return higher(test, number(word, test, scale), unit)


def _latency(test: str, word: str) -> Metric:
    if not (match := re.fullmatch(r"(\d+)(us|ms|s)", word)):
        raise ParseError(f"the latency of {test} is '{word}', so the text is cut off or damaged")
    return lower(f"{test}_latency_max", number(match[1], test, _SECONDS[match[2]]), "s")
