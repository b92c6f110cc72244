"""How much each stack's trials scatter, against its baseline's."""

from __future__ import annotations

from typing import Literal, TypedDict

from ..overhead import Row
from ..statistics import spread_interval


class Variability(TypedDict):
    """`ratio` is that of the two coefficients of variation."""

    workload: str
    metric: str
    stack: str
    cv_pct: float
    baseline_cv_pct: float
    ratio: float
    ci_low: float
    ci_high: float
    verdict: Literal["noisier", "steadier", "inconclusive"]


def variability(leading: list[Row]) -> list[Variability]:
    rows, found = {(row["workload"], row["metric"], row["stack"]): row for row in leading}, []
    for row in leading:
        baseline = rows.get((row["workload"], row["metric"], row["baseline"]))
        if baseline is None or baseline is row or not (row["cv_pct"] and baseline["cv_pct"]):
            continue
        ratio = row["cv_pct"] / baseline["cv_pct"]
        low, high = spread_interval(ratio, row["n"], baseline["n"])
        found.append(
            Variability(
                workload=row["workload"],
                metric=row["metric"],
                stack=row["stack"],
                cv_pct=row["cv_pct"],
                baseline_cv_pct=baseline["cv_pct"],
                ratio=ratio,
                ci_low=low,
                ci_high=high,
                verdict="noisier" if low > 1 else "steadier" if high < 1 else "inconclusive",
            )
        )
    return found
