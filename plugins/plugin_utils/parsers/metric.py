"""What every parser returns, and what it raises instead."""

from __future__ import annotations

from typing import Literal, TypedDict

from ..errors import LabError

Better = Literal["higher", "lower", "none"]


class Metric(TypedDict):
    metric: str
    value: float
    unit: str
    better: Better


class ParseError(LabError):
    """The text is not the complete output of one successful run."""


def higher(name: str, value: float, unit: str) -> Metric:
    """A rate. None is ever zero: that is how tools print a test that did no work."""
    if value <= 0:
        raise ParseError(f"{name} is {value:g} {unit}, so nothing was measured")
    return Metric(metric=name, value=value, unit=unit, better="higher")


def lower(name: str, value: float, unit: str) -> Metric:
    """A cost."""
    if value < 0:
        raise ParseError(f"{name} is {value:g} {unit}, and cannot be negative")
    return Metric(metric=name, value=value, unit=unit, better="lower")


def context(name: str, value: float, unit: str) -> Metric:
    """A value that describes the run and gets no overhead."""
    return Metric(metric=name, value=value, unit=unit, better="none")
