"""Parses the line of CSV that Bonnie++ 1.03 to 2.00 ends with. Its table is rounded, and in 2.00 partly wrong."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..model.metric import Metric, ParseError, higher_is_better, lower_is_better
from .quantities import KIBI, SECONDS_PER_UNIT, number
from .reading import MANY_RUNS, fail_if_line_matches, find_all, quote_last_line

# The keys that a benchmark may have in its `parser_options`.
OPTIONS = ("needs",)

_TOO_FAST = "+++++"
_DATA_TESTS = ("byte_write", "block_write", "rewrite", "byte_read", "block_read")
_FILE_TESTS = tuple(f"{order}_{verb}" for order in ("sequential", "random") for verb in ("create", "stat", "delete"))
_TESTS = (*_DATA_TESTS, "seeks", *_FILE_TESTS)
# Maps a version of the CSV layout to how many fields come before the first rate.
_LEADING_FIELDS = {"1.93c": 7, "1.96": 7, "1.97": 7, "1.98": 9}
# Between the seeks and the tests of files: the number of files, their sizes, directories and chunk size.
_FILE_SETTINGS = 5
_ROW_START = r"1\.9\d[a-z]?,\d\.\d+\w*,"
# Version 1.03 names no layout. The machine's name and the size are followed by nothing but numbers.
# If only the tests of files ran, the size and the other tests leave 13 empty fields.
_ROW_OF_1_03 = r"^[^,\n]*,(?:\d+[MG](?::\d+k?)?,|,{13})[\d.+,:/]*$"


class BonnieResult(NamedTuple):
    """One test's fields, as printed. A test that was skipped has no latency, and neither has version 1.03."""

    rate: str
    latency: str | None


def parse(text: str, needs: str | None = None) -> list[Metric]:
    """The rate and the longest latency of each test.

    A test that was skipped, or too fast for Bonnie++ to time, gives no rate.
    Raises ParseError if no test has a rate, or if the test that `needs` names has none.
    """
    fail_if_line_matches(r"^(Can't |Bonnie: drastic)", text, "Bonnie++ failed")
    row = _row(text)
    results = _results(row.split(",")) if re.match(_ROW_START, row) else _results_of_1_03(row.split(","))
    rates = [_rate(test, rate) for test, (rate, __) in results.items() if rate not in ("", _TOO_FAST)]
    if not rates or (needs and needs not in (rate["metric"] for rate in rates)):
        raise ParseError(
            f"{needs or 'every test'} was skipped or took under half a second, which Bonnie++ does not time. "
            "Give it a larger size or a smaller block size"
        )
    return rates + [_latency(test, latency) for test, (__, latency) in results.items() if latency is not None]


def _row(text: str) -> str:
    """Find the output's one line of CSV."""
    rows = find_all(rf"^{_ROW_START}.*|{_ROW_OF_1_03}", text)
    tables = find_all(r"-Sequential Output-", text)
    # The last count finds two rows that were joined on one line.
    if len(rows) > 1 or len(tables) > 1 or len(find_all(_ROW_START, text)) > 1:
        raise ParseError(MANY_RUNS)
    if not rows and tables:
        raise ParseError(
            "it has the table, but not the line of CSV that follows it. Keep that line; "
            f"with -q it is all that goes to stdout. {quote_last_line(text)}"
        )
    if not rows:
        raise ParseError(f"it has neither the table of Bonnie++ nor its line of CSV. {quote_last_line(text)}")
    # A table after the line of CSV belongs to a second run.
    if "Sequential" in text[rows[0].end() :]:
        raise ParseError(MANY_RUNS)
    return rows[0][0]


def _results_of_1_03(fields: list[str]) -> dict[str, BonnieResult]:
    """Each test's rate. The name and the size come first, and one field describes the tests of files."""
    leading_fields, file_settings = 2, 1
    # Each test has a rate and a share of the CPU.
    _check_length(fields, leading_fields + file_settings + 2 * len(_TESTS))
    results = {}
    for index, test in enumerate(_TESTS):
        column = leading_fields + 2 * index
        if test in _FILE_TESTS:
            column += file_settings
        results[test] = BonnieResult(fields[column], None)
    return results


def _results(fields: list[str]) -> dict[str, BonnieResult]:
    """Each test's rate and longest operation, from version 1.93 on."""
    if fields[0] not in _LEADING_FIELDS:
        raise ParseError(f"its CSV has the layout {fields[0]}, not one of {', '.join(_LEADING_FIELDS)}")
    first = _LEADING_FIELDS[fields[0]]
    # Each test has a rate, a share of the CPU, and at the end of the line a latency.
    _check_length(fields, first + _FILE_SETTINGS + 3 * len(_TESTS))
    latencies = fields[-len(_TESTS) :]
    results = {}
    for index, test in enumerate(_TESTS):
        column = first + 2 * index
        if test in _FILE_TESTS:
            column += _FILE_SETTINGS
        rate, latency = fields[column], latencies[index]
        # A test that ran keeps even an empty latency, for which _latency then raises an error.
        was_skipped = not rate and not latency
        results[test] = BonnieResult(rate, None if was_skipped else latency)
    return results


def _check_length(fields: list[str], expected: int) -> None:
    if len(fields) != expected:
        raise ParseError(
            f"its line of CSV has {len(fields)} fields, not {expected}: "
            "it is cut off, or the machine's name (-m) has a comma"
        )


def _rate(test: str, word: str) -> Metric:
    scale, unit = (KIBI, "B/s") if test in _DATA_TESTS else (1, "ops/s")
    return higher_is_better(test, number(word, test, scale), unit)


def _latency(test: str, word: str) -> Metric:
    if not (match := re.fullmatch(r"(\d+)(us|ms|s)", word)):
        raise ParseError(f"the latency of {test} is '{word}', so the text is cut off or damaged")
    return lower_is_better(f"{test}_latency_max", number(match[1], test, SECONDS_PER_UNIT[match[2]]), "s")
