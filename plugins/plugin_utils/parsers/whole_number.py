"""Checks that a user's pattern took all of a number, and not just a piece such as the 250 of 1,250."""

from __future__ import annotations

import re

# What stands between the thousands: blanks of any width, apostrophes and the underscore.
_GROUPING = "[ \u00a0\u2007\u2009\u202f'\u2019_]"
_MINUS = "[-\u2212\u2013]"
_TIME_UNITS = r"(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|ms|us)"
_MULTIPLIERS = r"[kK]i?|[MGTP]i?|bn|(?i:thousand|million|billion|mio)"
# No number is longer than this many characters, so the rest of a long line need not be searched.
_MAX_NUMBER_LENGTH = 40

_CUT_BEFORE = re.compile(
    r"(\d[,.]?"  # 835.85 from 5835.85, and 250 from 1,250
    r"|(?<![\w.])\."  # 5 from .5
    rf"|\d\.?[eE](\+|{_MINUS})?"  # 6 from 1e6
    rf"|(?<![\w-]){_MINUS}\.?"  # 3 from -3, but not 7 from run-7
    r"|(?<![\w.])0[xX][0-9a-fA-F]*"  # 10 from 0x10
    r"|(?<![\w.])\d+:"  # 02.50 from 1:02.50, but not 12 from p99:12
    r"|(?<![\w.])\d+(d|h|m|min)"  # 2.5 from 1m2.5s
    r")\Z"
)
_CUT_AFTER = re.compile(
    r"[,.:]?\d"  # 1 from 1,250 or from 1:02.50
    rf"|\.?[eE](\+|{_MINUS})?\d"  # 1 from 1e6
    r"|-\d\d:\d\d"  # 1 from 1-02:03:04, as ps prints days
    r"| ?[x\u00d7*] ?10(\^|\*\*)|\^\d"  # 1.5 from 1.5 x 10^6
    rf"| ?{_TIME_UNITS}\d"  # 1 from 1m2.5s
)
# These look like two numbers side by side, so both parts must fit.
_GROUP_BEFORE = re.compile(rf"(?<![\w.,])(?<!\d[-:/])\d{{1,3}}{_GROUPING}\Z")
_GROUP_AFTER = re.compile(rf"{_GROUPING}\d{{3}}(?!\d)")
_DURATION_PART = rf"\d+(\.\d+)? ?(?P<unit>{_TIME_UNITS})\b"
_DURATION_BEFORE = re.compile(rf"(?<![\w.])\d+ ?(?P<unit>{_TIME_UNITS})\b,? \Z")
_UNIT_AFTER = re.compile(rf" ?(?P<unit>{_TIME_UNITS})\b")
_SUFFIX = re.compile(rf" ?(?P<multiplier>{_MULTIPLIERS}|m|g)(?![^\W\d])")


def is_cut(output: str, start: int, end: int) -> bool:
    """Whether more of the number stands before or after output[start:end]."""
    before = output[max(start - _MAX_NUMBER_LENGTH, 0) : start]
    taken = output[start:end]
    after = output[end : end + _MAX_NUMBER_LENGTH]
    if _CUT_BEFORE.search(before) or _CUT_AFTER.match(after):
        return True
    if taken == "0" and re.match(r"[xX][0-9a-fA-F]", after):
        return True
    if _GROUP_BEFORE.search(before) and re.match(r"\d{3}(?!\d)", taken):
        return True
    if _GROUP_AFTER.match(after) and re.fullmatch(r"[-+]?\d{1,3}", taken):
        return True
    return _is_part_of_duration(before, taken, after)


def lost_multiplier(output: str, end: int, matched_to: int, unit: str, is_scaled: bool) -> str | None:
    """The multiplier after the number, such as the k of 10.1k, if the rule would drop it. Otherwise None.

    The number ends at `end` in the output, and the pattern's whole match at `matched_to`. The rule allows for the
    multiplier if its unit starts with it, or if it has a scale and its pattern matches the multiplier too.
    """
    suffix = _SUFFIX.match(output, end)
    if not suffix:
        return None
    multiplier = suffix["multiplier"]
    if _starts_with(unit, multiplier) or (is_scaled and matched_to >= suffix.end()):
        return None
    return multiplier


def _starts_with(unit: str, multiplier: str) -> bool:
    """Whether the unit starts with the multiplier. The k of 10k is that of kB and KiB, but M is not the m of ms."""
    if multiplier[0] in "kK" or len(multiplier) > 2:
        return unit.lower().startswith(multiplier.lower())
    if multiplier == "m":
        return re.match(r"m(in(ute)?s?)?\b|M", unit) is not None
    return unit.startswith((multiplier, multiplier.upper()))


def _is_part_of_duration(before: str, taken: str, after: str) -> bool:
    """Whether the number is one part of a duration such as `1 min 2.5 s`.

    In such a duration, a whole number comes before a smaller unit. `1.2ms 850us` are two separate durations.
    """
    current = _UNIT_AFTER.match(after)
    if not current:
        return False
    earlier = _DURATION_BEFORE.search(before)
    later = re.match(rf",? {_DURATION_PART}", after[current.end() :])
    if earlier and _rank(earlier["unit"]) < _rank(current["unit"]):
        return True
    return later is not None and taken.isdecimal() and _rank(current["unit"]) < _rank(later["unit"])


def _rank(unit: str) -> int:
    """0 for days, and one more for each smaller unit."""
    return ["d", "h", "m", "s", "ms", "us"].index(unit if unit in ("ms", "us") else unit[0])
