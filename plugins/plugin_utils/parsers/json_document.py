"""Finds and reads the JSON in a tool's output, which may have lines of messages around it."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from ..model.metric import ParseError
from .reading import MANY_RUNS, quote_last_line

_START = re.compile(r"^(\{|\[\s*\{)", re.MULTILINE)
# A bare nan is what C's printf makes of 0/0. Strings are matched too, so that a nan inside one is left alone.
_STRING_OR_NAN = re.compile(r'("(?:[^"\\\n]|\\.)*")|-?\bnan\b')


def read(text: str) -> Any:
    """The one document in the text."""
    first, *others = read_all(text)
    if others:
        raise ParseError(MANY_RUNS)
    return first


def read_all(text: str) -> list[Any]:
    """Every document in the text. A bare nan becomes None, and so spoils only the value that it stands for."""
    start = _START.search(text)
    if not start:
        raise ParseError(f"it holds no JSON document. {quote_last_line(text)}")
    if "}" in text[: start.start()]:
        raise ParseError(MANY_RUNS)
    rest = text[start.start() :]
    if "nan" in rest:
        rest = _STRING_OR_NAN.sub(lambda match: match[1] or "null", rest)
    documents = []
    position = 0
    while position >= 0:
        try:
            document, end = json.JSONDecoder().raw_decode(rest, position)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"its JSON is cut off or damaged ({error}). {quote_last_line(text)}") from None
        documents.append(document)
        position = rest.find("{", end)
    return documents


def find(document: Any, *path: str) -> Any:
    """The value that these keys lead to, or None if one of them is missing."""
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def amount(document: Any, *path: str) -> float:
    """The number at the path, which must be there and not be negative."""
    value = find(document, *path)
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
        shown = "missing or nan" if value is None else json.dumps(value)[:40]
        raise ParseError(f"{'.'.join(path)} is {shown}, and must be a number that is not negative")
    return float(value)
