"""Estimates how many rounds it takes to reach a precision. docs/statistics.md has the rule."""

from __future__ import annotations

import math
from collections.abc import Iterable

from .overhead import Row


def precision_pct(row: Row) -> float | None:
    """The row's precision: half of the width of its interval, in percent of its slowdown. None without an interval."""
    if row["ci_low_pct"] is None or row["ci_high_pct"] is None or not row["slowdown"]:
        return None
    return (row["ci_high_pct"] - row["ci_low_pct"]) / 2 / row["slowdown"]


def is_beyond_doubt(row: Row, margin_pct: float) -> bool:
    """Whether the row's interval is further outside the margin than it is wide, so that its verdict will stand."""
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    if low is None or high is None:
        return False
    return max(low, -high) - margin_pct > high - low


def rounds_for(wanted_pct: float, reached_pct: float | None, rounds: int) -> float:
    """The number of rounds that would give `wanted_pct`, if `rounds` gave `reached_pct`.

    It is infinite if `reached_pct` is None, which stands for an interval without bounds.
    """
    return math.inf if reached_pct is None else math.ceil(rounds * (reached_pct / wanted_pct) ** 2 - 1e-9)


def rounds_for_rows(rows: Iterable[Row], wanted_pct: float) -> float:
    """The number of rounds with which every comparison would reach the precision, or 0 if none ever can.

    For the rows of a pilot this is Stein's two-stage rule. A single boot gives no interval, with any number of rounds.
    """
    needs: list[float] = [0]
    for row in rows:
        rounds = row["n_pairs"] or row["n"]
        if row["stack"] != row["baseline"] and row["slowdown"] and rounds > 1 and row["n_boots"] != 1:
            needs.append(rounds_for(wanted_pct, precision_pct(row), rounds))
    return max(needs)
