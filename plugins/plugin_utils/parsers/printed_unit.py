"""Checks that the unit that a program printed after a number is the one that a user's rule expects.

Programs such as wrk and fio change the unit with the size of the figure, so 850us may follow 1.2ms.
"""

from __future__ import annotations

import math
import re

_SECONDS = {
    **dict.fromkeys(("ns", "nsec"), 1e-9),
    **dict.fromkeys(("us", "usec", "\u00b5s", "\u03bcs"), 1e-6),
    **dict.fromkeys(("ms", "msec", "millisecond"), 1e-3),
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), 60),
    **dict.fromkeys(("h", "hour"), 3600),
}
_WORD = re.compile(r" ?([^\W\d_]+)")
_AMOUNT = re.compile(r"(?P<prefix>[kKMGT]?)i?(?i:b|bits?|bytes?|bps|ops?|iops|pps|hz|flops?|reqs?)")


def other_unit(output: str, end: int, matched_to: int, unit: str, scale: float) -> str | None:
    """The unit that follows the number, if it is of another size than the rule expects. Otherwise None.

    The number ends at `end` in the output, and the pattern's whole match at `matched_to`. A unit that the pattern
    itself matches is accepted. `unit` and `scale` are those of the rule.
    """
    printed = _WORD.match(output, end)
    expected = _WORD.match(unit)
    if not printed or not expected or matched_to >= printed.end():
        return None
    seconds = _seconds_in(printed[1])
    expected_seconds = _seconds_in(expected[1])
    if seconds and expected_seconds:
        return None if math.isclose(seconds, expected_seconds * scale, rel_tol=0.01) else printed[1]
    amount = _AMOUNT.fullmatch(printed[1])
    expected_amount = _AMOUNT.fullmatch(expected[1])
    if amount and expected_amount and scale == 1 and amount["prefix"].upper() != expected_amount["prefix"].upper():
        return printed[1]
    return None


def _seconds_in(word: str) -> float | None:
    """The seconds in a unit of time, which may be a plural, or None if the word is not one."""
    return _SECONDS.get(word) or _SECONDS.get(word.lower().removesuffix("s") if len(word) > 3 else "")
