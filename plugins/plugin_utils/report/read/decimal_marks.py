"""Reading a column of numbers whose decimal mark may be a point or a comma."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...common.errors import LabError
from ...model.samples import Record

_SPACERS = " \u00a0\u202f\u2009'\u2019"
_OTHER_MARK = {".": ",", ",": "."}
_MINUS_SIGN = "\u2212"
# `2` beside `1.998` is a decimal that lost its zeros. A whole number this many times as large is not taken for one.
_ALIKE_WITHIN = 4
# The same for a number with decimals.
_FAR_APART = 100
_SPELLINGS = {
    mark: re.compile(
        rf"[+\-{_MINUS_SIGN}]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}{_SPACERS}])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in _OTHER_MARK.items()
}
_TO_PLAIN = {
    mark: str.maketrans({mark: ".", _MINUS_SIGN: "-"} | dict.fromkeys(other + _SPACERS))
    for mark, other in _OTHER_MARK.items()
}


def decimal_mark(cells: Sequence[tuple[str, str]], delimiter: str) -> str:
    """The mark that the (place, text) cells use. Those that can be read only one way decide for all."""
    proofs: dict[str, str] = {}
    two_ways: dict[str, tuple[str, str]] = {}
    groups_thousands = False
    for place, text in cells:
        marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
        if len(marks) == 1:
            other = _OTHER_MARK[marks[0]]
            if other in proofs:
                raise LabError(f"{place}: {text!r} has another decimal mark than {proofs[other]}. Use one mark.")
            proofs.setdefault(marks[0], f"{text!r} at {place}")
            groups_thousands |= other in text
        elif marks and ("." in text or "," in text):
            two_ways.setdefault("." if "." in text else ",", (place, text))
    # Spreadsheets delimit with semicolons where the comma is the decimal mark. Tabs say nothing of it.
    decided = next(iter(proofs), "," if delimiter == ";" else ".")
    if proofs or delimiter != "\t" or all(decided in text for _place, text in cells):
        two_ways.pop(decided, None)
    if two_ways and not groups_thousands:
        mark, (place, text) = next(iter(two_ways.items()))
        raise _ambiguous(place, text, mark)
    return decided


def check_thousands(records: Iterable[Record], mark: str) -> None:
    """Refuse a metric in whose values the mark that is read as decimal may separate thousands.

    `1.020` beside `980` is how a spreadsheet shows 1020. If each value has the mark, the ratios are right either way.
    """
    by_metric: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for place, record in records:
        if isinstance(record, dict):
            key = str(record.get("workload")), str(record.get("metric"))
            by_metric.setdefault(key, []).append((place, _spelling(record.get("value"))))
    for cells in by_metric.values():
        _check_metric(cells, mark)


def plain_number(text: str, mark: str) -> str:
    """Spell a number as Python does. What is no number stays as it is, to be refused by name."""
    return text.translate(_TO_PLAIN[mark]) if _SPELLINGS[mark].fullmatch(text) else text


def _spelling(value: object) -> str:
    """A value as text. A fraction that JSON gave as a number gets digits enough to leave no doubt."""
    return f"{value:.6f}" if isinstance(value, float) else str(value)


def _check_metric(cells: Sequence[tuple[str, str]], mark: str) -> None:
    numbers = [(place, text) for place, text in cells if _SPELLINGS[mark].fullmatch(text)]
    marked = [(place, text) for place, text in numbers if mark in text]
    whole = [(place, text) for place, text in numbers if mark not in text]
    is_proved_decimal = any(not _SPELLINGS[_OTHER_MARK[mark]].fullmatch(text) for _place, text in marked)
    if is_proved_decimal:
        _check_mixed(numbers, mark)
    if is_proved_decimal or not whole:
        return
    largest_place, largest = max(whole, key=lambda cell: _size(cell[1], mark))
    for place, text in marked:
        if _size(largest, mark) > _ALIKE_WITHIN * _size(text, mark):
            raise _ambiguous(place, text, mark, f" beside {largest!r} at {largest_place}")


def _check_mixed(numbers: Sequence[tuple[str, str]], mark: str) -> None:
    """Refuse `1.020` beside `980.5` too. A value that was converted wrongly once may have been saved as a decimal."""
    two_ways = [cell for cell in numbers if mark in cell[1] and _SPELLINGS[_OTHER_MARK[mark]].fullmatch(cell[1])]
    doubtful = set(two_ways)
    largest_place, largest = max((cell for cell in numbers if cell not in doubtful), key=lambda c: _size(c[1], mark))
    for place, text in two_ways:
        if _FAR_APART * _size(text, mark) < _size(largest, mark) < 1000:
            raise _ambiguous(place, text, mark, f" beside {largest!r} at {largest_place}")


def _size(text: str, mark: str) -> float:
    return abs(float(plain_number(text, mark)))


def _ambiguous(place: str, text: str, mark: str, evidence: str = "") -> LabError:
    return LabError(
        f"{place}: the value {text!r}{evidence} is ambiguous: '{mark}' may mark decimals or thousands. "
        f"Write {text + '0'!r} for decimals, or save the numbers without thousands separators."
    )
