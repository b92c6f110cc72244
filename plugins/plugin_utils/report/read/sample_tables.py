"""Reading samples from CSV. A long table has a row for each sample, and a wide one a column for each stack."""

from __future__ import annotations

import csv
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...common.errors import LabError
from ...model.samples import FIELDS, REQUIRED_FIELDS, RUN_FIELDS, Record, composed
from ..spreadsheet import original_text
from .decimal_marks import check_thousands, decimal_mark, plain_number
from .hyperfine import refuse_summary_table
from .wide_tables import WIDE_FIELDS, TableRow, is_wide, stack_columns

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_SUMMARIES = {"mean", "average", "avg", "median", "stdev", "stddev", "std", "sd", "min", "max", "total", "sum"}


class _Header(NamedTuple):
    line: int
    delimiter: str
    # The titles of the columns as they are written, and the same in lower case.
    titles: list[str]
    names: list[str]


def table_records(text: str) -> list[Record]:
    """A record for each sample in the table, with its numbers spelled as Python spells them."""
    lines = io.StringIO(text, newline="").readlines()
    header = _find_header(lines)
    if twice := [field for field in FIELDS if header.names.count(field) > 1]:
        raise LabError(f"line {header.line}: there are two columns named {twice[0]!r}.")
    rows = list(_rows(lines, header))
    _refuse_summary_rows(header, rows)
    records = list(_wide_records(header, rows) if is_wide(header.names) else _long_records(header, rows))
    mark = decimal_mark([(place, record["value"]) for place, record in records], header.delimiter)
    check_thousands(records, mark)
    for _place, record in records:
        record |= {field: plain_number(record[field], mark) for field in ("value", "round") if field in record}
    return list(records)


def _refuse_summary_rows(header: _Header, rows: list[TableRow]) -> None:
    """Refuse a row such as "mean" that was computed from the others.

    Its label stands in a column that is otherwise ignored, such as `run`.
    """
    for index, name in enumerate(header.names):
        if name in FIELDS and name not in RUN_FIELDS:
            continue
        summaries = [(place, cells[index]) for place, cells in rows if cells[index].lower().rstrip(":") in _SUMMARIES]
        if 0 < 2 * len(summaries) <= len(rows):
            place, word = summaries[0]
            raise LabError(f"{place}: the row {word!r} looks computed from other rows, and is no sample. Remove it.")


def _long_records(header: _Header, rows: Iterable[TableRow]) -> Iterator[tuple[str, dict[str, str]]]:
    columns = {field: header.names.index(field) for field in FIELDS if field in header.names}
    for place, cells in rows:
        yield place, {field: _text(cells[index]) for field, index in columns.items()}


def _wide_records(header: _Header, rows: list[TableRow]) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield a record for each stack in each row. An empty cell means that the stack was not measured in that row."""
    stacks = stack_columns(f"line {header.line}", [_text(title) for title in header.titles], rows)
    for (place, shared), (_place, cells) in zip(_long_records(header, rows), rows, strict=True):
        for stack in stacks:
            shared.pop(stack.lower(), None)
        for stack, index in stacks.items():
            if cells[index]:
                yield f"{place}, column {stack!r}", shared | {"stack": stack, "value": _text(cells[index])}


def _text(cell: str) -> str:
    return composed(original_text(cell))


def _find_header(lines: list[str]) -> _Header:
    """Find the first line that names the columns of a long or a wide table, and its delimiter."""
    # For the error message: the line that comes nearest to being a header, and the columns that it lacks.
    nearest = 1
    missing = list(REQUIRED_FIELDS)
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], start=1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            titles = [cell.strip() for cell in cells]
            names = [title.lower() for title in titles]
            absent = [field for field in REQUIRED_FIELDS if field not in names]
            if not absent or is_wide(names):
                return _Header(number, delimiter, titles, names)
            refuse_summary_table(f"line {number}", names)
            if len(absent) < len(missing):
                nearest, missing = number, absent
    raise LabError(
        f"line {nearest}: the header has no column named {' or '.join(missing)}. "
        f"A file of samples is JSON, or CSV with the columns {', '.join(REQUIRED_FIELDS)}, "
        f"or CSV with the columns {', '.join(WIDE_FIELDS)} and one for each stack."
    )


def _rows(lines: list[str], header: _Header) -> Iterator[TableRow]:
    """Yield the place and the cells of each row of data below the header."""
    start, delimiter, __, names = header
    reader = csv.reader(itertools.islice(lines, start, None), delimiter=delimiter, skipinitialspace=True)
    next_line = start + 1
    try:
        for row in reader:
            place = f"line {next_line}"
            next_line = start + reader.line_num + 1
            cells = [cell.strip() for cell in row]
            # Files that were joined repeat their header.
            if not any(cells) or (cells[0].lower() == names[0] and [cell.lower() for cell in cells] == names):
                continue
            # A cell too many or too few shifts values into other columns.
            if len(cells) != len(names):
                hint = f" A value with {delimiter!r} in it needs quotes." if len(cells) > len(names) else ""
                raise LabError(f"{place}: the header has {len(names)} cells, and this row has {len(cells)}.{hint}")
            yield place, cells
    except csv.Error as error:
        raise LabError(f"line {next_line}: not CSV ({error}). Is a quote left open?") from None
