"""Reading a column of numbers whose decimal mark may be a point or a comma."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import LabError

_SPACERS = " \u00a0\u202f\u2009'\u2019"
_OTHER_MARK = {".": ",", ",": "."}
_MINUS_SIGN = "\u2212"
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
        raise LabError(
            f"{place}: in the value {text!r}, '{mark}' may mark decimals or thousands. "
            f"Write {text + '0'!r} for decimals, or save the numbers without thousands separators."
        )
    return decided


def plain_number(text: str, mark: str) -> str:
    """Spell a number as Python does. What is no number stays as it is, to be refused by name."""
    return text.translate(_TO_PLAIN[mark]) if _SPELLINGS[mark].fullmatch(text) else text
