"""Reads a column of numbers whose decimal mark may be a point or a comma.

`1.020` is about 1 in one country and 1020 in another. Where the other values do not settle that, the file is refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...common.errors import LabError
from ...model.samples import Record

# Spaces and apostrophes that can separate thousands.
_GROUP_SEPARATORS = " \u00a0\u202f\u2009'\u2019"
_OTHER_MARK = {".": ",", ",": "."}
_MINUS_SIGN = "\u2212"
# `2` beside `1.998` is a decimal that lost its zeros. But a whole number that is more than this many times as large
# suggests that `1.998` means 1998.
_MAX_RATIO_TO_WHOLE = 4
# The same limit, where the larger number has decimals.
_MAX_RATIO_TO_DECIMAL = 100
# For each decimal mark, the pattern of a number that is written with it.
_SPELLINGS = {
    mark: re.compile(
        rf"[+\-{_MINUS_SIGN}]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}{_GROUP_SEPARATORS}])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in _OTHER_MARK.items()
}
_TO_PLAIN = {
    mark: str.maketrans({mark: ".", _MINUS_SIGN: "-"} | dict.fromkeys(other + _GROUP_SEPARATORS))
    for mark, other in _OTHER_MARK.items()
}


def decimal_mark(cells: Sequence[tuple[str, str]], delimiter: str) -> str:
    """The decimal mark that the (place, text) cells use.

    A cell that can be read in only one way decides for all. Raises LabError if the cells disagree or stay ambiguous.
    """
    # For each mark, the first cell that proves it, and the first cell that has it but can be read either way.
    evidence: dict[str, str] = {}
    ambiguous: dict[str, tuple[str, str]] = {}
    groups_thousands = False
    for place, text in cells:
        marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
        if len(marks) == 1:
            other = _OTHER_MARK[marks[0]]
            if other in evidence:
                raise LabError(f"{place}: {text!r} has another decimal mark than {evidence[other]}. Use one mark.")
            evidence.setdefault(marks[0], f"{text!r} at {place}")
            groups_thousands |= other in text
        elif marks and ("." in text or "," in text):
            ambiguous.setdefault("." if "." in text else ",", (place, text))
    # Spreadsheets delimit with semicolons where the comma is the decimal mark. Tabs say nothing of it.
    decided = next(iter(evidence), "," if delimiter == ";" else ".")
    if evidence or delimiter != "\t" or all(decided in text for _place, text in cells):
        ambiguous.pop(decided, None)
    if ambiguous and not groups_thousands:
        mark, (place, text) = next(iter(ambiguous.items()))
        raise _ambiguous(place, text, mark)
    return decided


def check_thousands(records: Iterable[Record], mark: str) -> None:
    """Raise LabError if, within a metric, the mark that is read as decimal may really separate thousands.

    `1.020` beside `980` is how a spreadsheet shows 1020. If every value has the mark, the ratios are right either way.
    """
    by_metric: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for place, record in records:
        if isinstance(record, dict):
            key = str(record.get("workload")), str(record.get("metric"))
            by_metric.setdefault(key, []).append((place, _spelling(record.get("value"))))
    for cells in by_metric.values():
        _check_metric(cells, mark)


def plain_number(text: str, mark: str) -> str:
    """Rewrite a number as Python spells it. Other text is returned unchanged, so that validation can quote it."""
    return text.translate(_TO_PLAIN[mark]) if _SPELLINGS[mark].fullmatch(text) else text


def _spelling(value: object) -> str:
    """The value as text. A float from JSON gets six decimals, so that its point cannot be taken for thousands."""
    return f"{value:.6f}" if isinstance(value, float) else str(value)


def _check_metric(cells: Sequence[tuple[str, str]], mark: str) -> None:
    """Do the check of `check_thousands` on the (place, text) cells of one metric."""
    numbers = [(place, text) for place, text in cells if _SPELLINGS[mark].fullmatch(text)]
    marked = [(place, text) for place, text in numbers if mark in text]
    whole = [(place, text) for place, text in numbers if mark not in text]
    is_proved_decimal = any(not _SPELLINGS[_OTHER_MARK[mark]].fullmatch(text) for _place, text in marked)
    if is_proved_decimal:
        _check_among_decimals(numbers, mark)
    if is_proved_decimal or not whole:
        return
    largest_place, largest = max(whole, key=lambda cell: _magnitude(cell[1], mark))
    for place, text in marked:
        if _magnitude(largest, mark) > _MAX_RATIO_TO_WHOLE * _magnitude(text, mark):
            raise _ambiguous(place, text, mark, f" beside {largest!r} at {largest_place}")


def _check_among_decimals(numbers: Sequence[tuple[str, str]], mark: str) -> None:
    """Refuse `1.020` beside `980.5` too.

    A value that a spreadsheet once converted wrongly may have been saved as a decimal.
    """
    ambiguous = [cell for cell in numbers if mark in cell[1] and _SPELLINGS[_OTHER_MARK[mark]].fullmatch(cell[1])]
    ambiguous_cells = set(ambiguous)
    largest_place, largest = max(
        (cell for cell in numbers if cell not in ambiguous_cells), key=lambda cell: _magnitude(cell[1], mark)
    )
    for place, text in ambiguous:
        if _MAX_RATIO_TO_DECIMAL * _magnitude(text, mark) < _magnitude(largest, mark) < 1000:
            raise _ambiguous(place, text, mark, f" beside {largest!r} at {largest_place}")


def _magnitude(text: str, mark: str) -> float:
    return abs(float(plain_number(text, mark)))


def _ambiguous(place: str, text: str, mark: str, evidence: str = "") -> LabError:
    return LabError(
        f"{place}: the value {text!r}{evidence} is ambiguous: '{mark}' may mark decimals or thousands. "
        f"Write {text + '0'!r} for decimals, or save the numbers without thousands separators."
    )
