"""Writing CSV that a spreadsheet cannot take for formulas, and undoing that on reading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

# Text that already starts with apostrophes gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    lines = [",".join(columns), *(",".join(_cell(row[column]) for column in columns) for row in rows)]
    return "\n".join(lines) + "\n"


def original_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    # Quoted here, because before Python 3.13 the csv module leaves a carriage return bare unless lines end in one.
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
