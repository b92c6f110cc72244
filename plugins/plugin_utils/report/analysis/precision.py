"""Checks whether a run with adaptive rounds reached the precision that the user asked for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TypedDict

from ...common.number_format import readable_number
from ...model import flags
from ...model.flags import Flag
from ...stats.overhead import Row
from ...stats.precision import precision_pct, rounds_for
from ...stats.verdicts import is_withheld
from ..model import Results


class Precision(TypedDict):
    """The precision of a workload's least precise headline comparison.

    `reached_pct` and `more_rounds` are None if the interval of that comparison has no bounds.
    """

    workload: str
    stack: str
    rounds: int
    wanted_pct: float
    reached_pct: float | None
    more_rounds: int | None


def precisions(results: Results, headline_rows: list[Row]) -> list[Precision]:
    """The precision that each workload reached. The list is empty if the user asked for no precision."""
    wanted = results.precision_pct
    if not wanted:
        return []
    widest: dict[str, float] = {}
    least_precise: dict[str, Precision] = {}
    for row in headline_rows:
        if row["stack"] == row["baseline"] or not row["slowdown"] or is_withheld(row):
            continue
        reached = precision_pct(row)
        rounds = row["n_pairs"] or row["n"]
        more = max(rounds_for(wanted, reached, rounds) - rounds, 0)
        width = math.inf if reached is None else reached
        if width > widest.get(row["workload"], -1):
            widest[row["workload"]] = width
            least_precise[row["workload"]] = Precision(
                workload=row["workload"],
                stack=row["stack"],
                rounds=rounds,
                wanted_pct=wanted,
                reached_pct=reached,
                more_rounds=None if more == math.inf else int(more),
            )
    return list(least_precise.values())


def precision_flags(found: list[Precision]) -> Iterator[Flag]:
    """Flag each workload that would need more rounds."""
    for one in found:
        if one["more_rounds"] == 0:
            continue
        if one["reached_pct"] is None:
            state = "has no bounds, so nothing says how many more it would take"
        else:
            state = f"is {readable_number(one['reached_pct'], 3)}%. That would take about {one['more_rounds']} more"
        detail = f"A precision of {one['wanted_pct']:g}% was asked for. After {one['rounds']} rounds, {one['stack']}'s"
        yield flags.IMPRECISE.about(one["workload"], f"{detail} {state}.")
