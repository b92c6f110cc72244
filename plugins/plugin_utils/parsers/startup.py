"""Parses the output of the role bench_startup into the time that a stack took to start.

The output has two times: when the engine started the stack, and when layercost-answer got an answer from it.
"""

from __future__ import annotations

from decimal import Decimal

from ..model.metric import Metric, ParseError, lower_is_better
from .reading import find_one


def parse(text: str) -> list[Metric]:
    find_one(r"^layercost-answer$", text, "the program's name")
    answered, started = (
        Decimal(find_one(rf"^{event} (\d+\.\d{{6}}) s$", text, f"the time at which it {event}")[1])
        for event in ("answered", "started")
    )
    if answered <= started:
        raise ParseError("the answer came before the start, so something else gave it, or the clock was set")
    return [lower_is_better("time", float(answered - started), "s")]
