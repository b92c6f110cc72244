"""Reads numbers as tools print them, and has the factors that convert them to our units."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import NamedTuple

from ..model.metric import ParseError

MILLI = Decimal("1e-3")
MICRO = Decimal("1e-6")
NANO = Decimal("1e-9")
KILO, MEGA, GIGA, TERA = 10**3, 10**6, 10**9, 10**12
KIBI, MEBI, GIBI = 2**10, 2**20, 2**30
# The seconds in each unit of time, by its usual symbol. Each parser's own pattern says which of them its tool prints.
SECONDS_PER_UNIT: dict[str, int | Decimal] = {"us": MICRO, "ms": MILLI, "s": 1, "m": 60, "h": 3600}

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def number(word: str, what: str, scale: int | Decimal = 1) -> float:
    """The number in `word` times `scale`. Raises ParseError, which calls it `what`, unless all of `word` is a number.

    Decimal arithmetic keeps 442 microseconds from becoming 0.00044199...
    """
    if not is_number(word):
        raise ParseError(f"{what} is '{word}', not a number")
    return float(Decimal(word) * scale)


class Rounded(NamedTuple):
    """A value that a tool printed with few digits, and how far from it the true value can be."""

    value: float
    error: float

    @property
    def relative_error(self) -> float:
        return self.error / self.value if self.value else math.inf

    def agrees_with(self, other: Rounded) -> bool:
        """Whether both can be roundings of one true value."""
        return abs(self.value - other.value) <= self.error + other.error


def rounded(word: str, what: str, scale: int | Decimal = 1) -> Rounded:
    """Like `number`, with half a unit of the last printed digit as the error."""
    value = number(word, what, scale)
    last_digit = int(Decimal(word).as_tuple().exponent)
    return Rounded(value, float(Decimal("0.5").scaleb(last_digit) * scale))


def prefix_factor(prefix: str, base: int) -> int:
    """What k, M, G, T or P stands for, in either case, with a base of 1000 or 1024. No prefix gives 1."""
    return int(base ** ("", "K", "M", "G", "T", "P").index(prefix.upper()))
