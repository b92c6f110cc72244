"""The scales of Phoronix test profiles that can mean only one thing. MB/s is not one: it may be MiB/s."""

from __future__ import annotations

import re
from decimal import Decimal

from .quantities import GIBI, GIGA, KIBI, KILO, MEBI, MEGA, MICRO, TERA

_PER_SECOND = r"(?i: ?/ ?s(ec(ond)?)?| per sec(ond)?)"
# Case matters in symbols, and not in words.
_SCALES: tuple[tuple[str, int | Decimal, str], ...] = (
    (r"(?i:minutes)", 60, "s"),
    (r"s|(?i:sec|seconds)", 1, "s"),
    (r"ms|(?i:msec|milli-?seconds)", Decimal("1e-3"), "s"),
    ("[u\u00b5\u03bc]s|(?i:usec|micro-?seconds)", MICRO, "s"),
    (r"ns|(?i:nsec|nano-?seconds)", Decimal("1e-9"), "s"),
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
    """The factor and our unit, or 1 and the scale as printed."""
    known = ((factor, unit) for pattern, factor, unit in _SCALES if re.fullmatch(pattern, scale))
    return next(known, (1, scale or "score"))
