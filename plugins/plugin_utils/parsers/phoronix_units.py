"""Converts the units of Phoronix test profiles, which it calls scales, to ours.

Only those that can mean just one thing are converted. MB/s is not, because it may mean MiB/s.
"""

from __future__ import annotations

import re
from decimal import Decimal

from .quantities import GIBI, GIGA, KIBI, KILO, MEBI, MEGA, MICRO, MILLI, NANO, TERA

_PER_SECOND = r"(?i: ?/ ?s(ec(ond)?)?| per sec(ond)?)"
# Case matters in symbols, and not in words.
_SCALES: tuple[tuple[str, int | Decimal, str], ...] = (
    (r"(?i:minutes)", 60, "s"),
    (r"s|(?i:sec|seconds)", 1, "s"),
    (r"ms|(?i:msec|milli-?seconds)", MILLI, "s"),
    ("[u\u00b5\u03bc]s|(?i:usec|micro-?seconds)", MICRO, "s"),
    (r"ns|(?i:nsec|nano-?seconds)", NANO, "s"),
    (rf"(B|(?i:bytes?)){_PER_SECOND}", 1, "B/s"),
    (rf"KiB{_PER_SECOND}", KIBI, "B/s"),
    (rf"MiB{_PER_SECOND}", MEBI, "B/s"),
    (rf"GiB{_PER_SECOND}", GIBI, "B/s"),
    (rf"[kK]bits?{_PER_SECOND}", KILO, "bit/s"),
    (rf"Mbits?{_PER_SECOND}", MEGA, "bit/s"),
    (rf"Gbits?{_PER_SECOND}", GIGA, "bit/s"),
    (r"M(?i:flop/?s)", MEGA, "FLOP/s"),
    (r"G(?i:flop/?s)", GIGA, "FLOP/s"),
    (r"T(?i:flop/?s)", TERA, "FLOP/s"),
    (rf"IOPS|(?i:ops?|operations|requests|transactions|queries){_PER_SECOND}", 1, "ops/s"),
)


def base_unit(scale: str) -> tuple[int | Decimal, str]:
    """The factor that converts a scale to our unit, and that unit. An unknown scale is kept, with the factor 1."""
    known = ((factor, unit) for pattern, factor, unit in _SCALES if re.fullmatch(pattern, scale))
    return next(known, (1, scale or "score"))
