"""Decides which columns of a wide table are stacks. A wide table has a column of values for each stack."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Sequence
from statistics import fmean

from ...common.errors import LabError
from ...model.samples import FIELDS

# A row's place, and its cells.
TableRow = tuple[str, list[str]]

WIDE_FIELDS = ("workload", "metric", "unit", "better")
# Titles of columns that label a row. pandas calls its index "Unnamed: 0".
_LABEL = re.compile(
    r"(notes?|comments?|remarks?|description|date|date ?time|time ?stamp|id|index|row|#|no\.?|nr\.?|unnamed: \d+"
    r"|(run|trial|iteration|iter|repetition|repeat|rep|sample)([ _]?(id|no\.?|number|#))?)"
)
# Titles of columns that hold a setting, or a figure that was computed from the stacks' columns.
_SETTING = re.compile(
    r"(n|num|nr)?[ _]?(n|count|threads|jobs|clients|users|workers|connections|concurrency|instances|cpus|cores)"
    r"|(block[ _]?)?size|bs|(io)?depth|seed"
)
_COMPUTED = re.compile(
    r"%|(?<![a-z])(overhead|slowdown|speed-?up|ratio|diff|difference|delta|change|pct|percent"
    r"|mean|average|avg|median|stdev|stddev|std|sd|min|max|total|sum|err|error|ci|sem|var|variance)(?![a-z])"
)
_NUMBER = re.compile(r"[-+\u2212.,]*\d[\d.,eE+-]*")
# A column this many times as large or as small as all others may hold something else.
_UNLIKE_FACTOR = 50


def is_wide(names: Sequence[str]) -> bool:
    """Whether these columns, named in lower case, are those of a wide table."""
    others = [name for name in names if name and (name not in FIELDS or name == "baseline")]
    has_fields = all(field in names for field in WIDE_FIELDS)
    return has_fields and "stack" not in names and "value" not in names and len(others) > 1


def stack_columns(header_place: str, titles: Sequence[str], rows: Sequence[TableRow]) -> dict[str, int]:
    """The index of each stack's column, by its title. Raises LabError for a column that may not be a stack."""
    stacks: dict[str, int] = {}
    for index, title in enumerate(titles):
        name = title.lower()
        cells = [row[index] for _place, row in rows]
        # R and pandas number the rows in a first column with no title.
        is_label = _LABEL.fullmatch(name) or (index == 0 and not name)
        if is_label or not any(cells) or (name in FIELDS and not _is_stack_named_like_field(name, cells, titles)):
            continue
        if not name:
            raise LabError(f"{header_place}: column {index + 1} has values and no title. Give it its stack's name.")
        if title in stacks:
            raise LabError(f"{header_place}: there are two columns named {title!r}.")
        stacks[title] = index
    columns = {title: [cells[index] for _place, cells in rows] for title, index in stacks.items()}
    for title, cells in columns.items():
        if objection := _objection(title.lower(), cells) or _objection_beside_others(title, columns):
            raise LabError(
                f"{header_place}: with no columns stack and value, each further column is read as a stack, "
                f"but {title!r} {objection}. If it is a stack, use the columns stack and value."
            )
    return stacks


def _is_stack_named_like_field(name: str, cells: Sequence[str], titles: Sequence[str]) -> bool:
    """Whether a column with a field's name, such as `baseline`, holds measurements and is therefore a stack."""
    if not all(_NUMBER.fullmatch(cell) and cell not in titles for cell in cells if cell):
        return False
    return name == "baseline" or (name in ("machine", "stage", "suite") and not all(map(str.isdecimal, cells)))


def _objection_beside_others(title: str, columns: dict[str, list[str]]) -> str | None:
    """Why the column is too unlike the others to be a stack, and what to do about it. None if it is like them.

    With three columns or more, one that is unlike all others is more likely a setting or an error bar.
    """
    others = [cells for other, cells in columns.items() if other != title]
    if len(others) < 2:
        return None
    column = columns[title]
    if len(column) > 2 and len(set(column)) == 1 and all(len(set(cells)) > 1 for cells in others):
        return "is the same in every row, as a setting is. Remove it"
    gaps = [_mean_log10(column) - _mean_log10(cells) for cells in others]
    if all(abs(gap) > math.log10(_UNLIKE_FACTOR) for gap in gaps):
        return "is of quite another size than the other columns. Remove it"
    return None


def _mean_log10(cells: Sequence[str]) -> float:
    """The mean logarithm of a column's plain numbers, or nan if it has none."""
    numbers = [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"\d+([.,]\d+)?", cell)]
    return fmean(map(math.log10, numbers)) if numbers and all(numbers) else math.nan


def _objection(name: str, cells: Sequence[str]) -> str | None:
    """Why the column may not be a stack, and what to do about it, as the end of a sentence.

    None if it looks like one.
    """
    if not any(re.match(r"[-+\u2212.,]*\d", cell) for cell in cells):
        return "holds no number. Remove it, or call it notes"
    if _SETTING.fullmatch(name):
        return "looks like a setting. Make it a part of the workload's name"
    if _COMPUTED.search(name):
        return "looks computed from other values. Remove it"
    if _counts_rows(cells):
        return "counts the rows. Remove it, or call it round if a row's values were measured close together"
    return None


def _counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 1, perhaps several times."""
    if not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    is_counting = all(later in (earlier + 1, 1) for earlier, later in itertools.pairwise(numbers))
    return numbers[:2] == [1, 2] and is_counting
