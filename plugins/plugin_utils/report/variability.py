"""How much each stack's trials scatter, against its baseline's."""

from __future__ import annotations

from typing import Literal, TypedDict

from ..overhead import Row
from ..plan.model import LINUX_AFTER
from ..statistics import spread_interval, summarize
from .model import Results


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


def variability(results: Results, leading: list[Row]) -> list[Variability]:
    rows, found = {(row["workload"], row["metric"], row["stack"]): _scatter(results, row) for row in leading}, []
    for row in (row for row in leading if row["stack"] != row["baseline"]):
        (own, n), (baseline, baseline_n) = (
            rows.get((row["workload"], row["metric"], row[side]), (None, 0)) for side in ("stack", "baseline")
        )
        if not (own and baseline):
            continue
        ratio = own / baseline
        low, high = spread_interval(ratio, n, baseline_n)
        found.append(
            Variability(
                workload=row["workload"],
                metric=row["metric"],
                stack=row["stack"],
                cv_pct=own,
                baseline_cv_pct=baseline,
                ratio=ratio,
                ci_low=low,
                ci_high=high,
                verdict="noisier" if low > 1 else "steadier" if high < 1 else "inconclusive",
            )
        )
    return found


def _scatter(results: Results, row: Row) -> tuple[float | None, int]:
    """Of a baseline that ran again after other stages, the first set, since the step between the two is drift."""
    samples = results.leading_by_series[row["workload"], row["metric"], row["stack"]]
    first = [sample.value for sample in samples if sample.stage != LINUX_AFTER]
    if len(first) in (0, len(samples)):
        return row["cv_pct"], row["n"]
    summary = summarize(first)
    return summary.stdev and summary.mean and 100 * summary.stdev / abs(summary.mean), summary.n
