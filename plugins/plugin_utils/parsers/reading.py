"""Helpers that find things in a tool's output, and raise a ParseError that says what is wrong if they are missing."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..model.metric import Metric, ParseError

MANY_RUNS = "it holds more than one run; parse each by itself"


class Format(NamedTuple):
    """One program's output. Each marker is a pattern that a run prints once."""

    name: str
    markers: tuple[str, ...]
    parse: Callable[[str], list[Metric]]


def format_of(text: str, formats: Sequence[Format]) -> Format:
    """The format of the one run in `text`."""
    runs = [form for form in formats for __ in range(max(len(find_all(marker, text)) for marker in form.markers))]
    if len(runs) > 1:
        raise ParseError(MANY_RUNS)
    if not runs:
        raise ParseError(
            f"it is not the output of {' or '.join(form.name for form in formats)}. {quote_last_line(text)}"
        )
    return runs[0]


def find_all(pattern: str, text: str) -> list[re.Match[str]]:
    """All matches of the pattern, in which ^ and $ match at each line."""
    return list(re.finditer(pattern, text, re.MULTILINE))


def find_one(pattern: str, text: str, what: str) -> re.Match[str]:
    """The only match of the pattern. Raises ParseError, which calls it `what`, if there is none or more than one."""
    matches = find_all(pattern, text)
    if not matches:
        raise ParseError(f"{what} is missing, so the run failed or the text is cut off. {quote_last_line(text)}")
    if len(matches) > 1:
        raise ParseError(f"{what} appears {len(matches)} times: {MANY_RUNS}")
    return matches[0]


def fail_if_line_matches(pattern: str, text: str, cause: str) -> None:
    """If a line matches the pattern, raise ParseError with the cause and with that line."""
    if match := re.search(pattern, text, re.MULTILINE):
        line = text.split("\n")[text.count("\n", 0, match.start())]
        raise ParseError(f"{cause}: {_quoted(line)}")


def quote_last_line(text: str) -> str:
    """A sentence for an error message that quotes the last line, which is where a tool that gave up says why."""
    last_line = text.rstrip().rpartition("\n")[2]
    return f"It ends with {_quoted(last_line)}"


def _quoted(line: str) -> str:
    words = " ".join(line.split())
    return repr(words if len(words) <= 200 else f"{words[:200]}...")
