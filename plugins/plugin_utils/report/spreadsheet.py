"""Writes CSV in which a spreadsheet cannot take a cell for a formula, and undoes that protection on reading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

# Text that looks like a formula gets an apostrophe in front. So does such text that already starts with apostrophes, so
# that reading can always take one off.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """The text of a CSV file with a header line, and with these columns of each row."""
    lines = [",".join(columns), *(",".join(_cell(row[column]) for column in columns) for row in rows)]
    return "\n".join(lines) + "\n"


def original_text(cell: str) -> str:
    """The cell without the apostrophe that `csv_text` puts before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    return _text_cell(value)


# Most of a large file is the same few names, again and again.
@lru_cache(maxsize=4096)
def _text_cell(value: str) -> str:
    text = f"'{value}" if _FORMULA.match(value) else value
    # Quoted here, because before Python 3.13 the csv module leaves a carriage return bare unless lines end in one.
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
