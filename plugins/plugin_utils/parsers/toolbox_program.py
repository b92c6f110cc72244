"""The layout that layercost-linpack and layercost-stream share: a banner, `name: value` lines, a closing line."""

from __future__ import annotations

from ..model.metric import ParseError
from .quantities import number
from .reading import find_one, refuse_line

LAYOUT_VERSION = "1"


def markers(program: str) -> tuple[str, str]:
    return rf"{program} (\d+) \(", rf"end of {program}"


def require_success(program: str, text: str) -> None:
    refuse_line(r"^check: FAILED", text, "the result failed its check")
    banner, closing = markers(program)
    version = find_one(banner, text, "the banner")[1]
    if version != LAYOUT_VERSION:
        raise ParseError(f"it has layout {version} of {program}, and this collection reads layout {LAYOUT_VERSION}")
    find_one(closing, text, "the closing line")
    find_one(r"^check: PASSED$", text, "the line 'check: PASSED'")


def value(text: str, name: str, unit: str = "") -> float:
    suffix = f" {unit}" if unit else ""
    return number(find_one(rf"^{name}: (\S+){suffix}$", text, f"the line '{name}: NUMBER{suffix}'")[1], name)
