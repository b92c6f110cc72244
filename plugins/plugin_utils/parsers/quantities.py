"""Numbers as tools print them, and the factors that bring them to our units."""

from __future__ import annotations

import re
from decimal import Decimal

from .metric import ParseError

MICRO = Decimal("1e-6")
KILO, MEGA, GIGA, TERA = 10**3, 10**6, 10**9, 10**12
KIBI, MEBI, GIBI = 2**10, 2**20, 2**30

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def number(word: str, what: str, scale: int | Decimal = 1) -> float:
    """The whole of `word` times `scale`. Decimal arithmetic keeps 442 microseconds from becoming 0.00044199..."""
    if not is_number(word):
        raise ParseError(f"{what} is '{word}', not a number")
    return float(Decimal(word) * scale)
