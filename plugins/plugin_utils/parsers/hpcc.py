"""Reads the report of HPC Challenge (hpccoutf.txt), which holds both HPL and STREAM."""

from __future__ import annotations

from ..model.metric import ParseError
from .quantities import number
from .reading import find_one

_BANNER = "HPC Challenge Benchmark version"
_CLOSING = "End of HPC Challenge tests"
MARKERS = (_BANNER,)


def without_body(text: str) -> str:
    """Cut each report down to its banner, so that its parts do not count as runs of their own."""
    before, *reports = text.split(_BANNER)
    return _BANNER.join([before, *(report.partition(_CLOSING)[2] for report in reports)])


def section(text: str, name: str) -> str:
    """The text between the lines that begin and end the named section."""
    start = find_one(f"Begin of {name} section", text, f"the {name} section").end()
    return text[start : find_one(f"End of {name} section", text, f"the end of the {name} section").start()]


class HpccSummary:
    """The closing KEY=VALUE list of a successful run. Its GB is 10^9 bytes in every release from 0.6 to 1.5."""

    def __init__(self, text: str) -> None:
        self._text = section(text, "Summary")
        if self.value("Success") != 1:
            raise ParseError("HPC Challenge reports that one of its checks failed (Success is not 1)")

    def value(self, key: str, scale: int = 1) -> float:
        """The number that the summary gives for the key, times `scale`."""
        return number(find_one(rf"^{key}=(.*)$", self._text, f"{key} in the summary")[1], key, scale)
