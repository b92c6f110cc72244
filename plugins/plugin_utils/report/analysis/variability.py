"""How much each stack's trials scatter, against its baseline's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypedDict

from ...model.plan import LINUX_AFTER
from ...model.samples import Sample
from ...stats.intervals import finite
from ...stats.overhead import Measurements, Row
from ...stats.spread import compare_spreads
from ...stats.verdicts import holm
from ..model import Results


class Variability(TypedDict):
    """`ratio` is that of the two coefficients of variation. `ci_high` is None if the trials are too few to bound it."""

    workload: str
    metric: str
    stack: str
    cv_pct: float
    baseline_cv_pct: float
    ratio: float
    ci_low: float
    ci_high: float | None
    verdict: Literal["noisier", "steadier", "inconclusive"]
    p_value: float
    p_adjusted: float


def variability(results: Results, leading: Sequence[Row], significance: float) -> list[Variability]:
    """A row for each headline comparison in which both sides vary, with Holm's correction over them all."""
    series = {key: _first_stage(samples) for key, samples in results.leading_by_series.items()}
    found = []
    for row in (row for row in leading if row["stack"] != row["baseline"]):
        own = series[row["workload"], row["metric"], row["stack"]]
        baseline = series.get((row["workload"], row["metric"], row["baseline"]))
        if baseline and (compared := _compare(own, baseline)):
            found.append(compared)
    for one, p_adjusted in zip(found, holm([one["p_value"] for one in found]), strict=True):
        one["p_adjusted"] = p_adjusted
        if p_adjusted < significance and one["ci_low"] > 1:
            one["verdict"] = "noisier"
        elif p_adjusted < significance and one["ci_high"] is not None and one["ci_high"] < 1:
            one["verdict"] = "steadier"
    return found


def _first_stage(samples: list[Sample]) -> Measurements:
    """Of a baseline that ran again after other stages, the first set, since the step between the two is drift."""
    return Measurements([sample for sample in samples if sample.stage != LINUX_AFTER] or samples)


def _compare(own: Measurements, baseline: Measurements) -> Variability | None:
    """The row without its verdict. As for an overhead, only whole pairs count if there are any."""
    shared = [occasion for occasion in own.by_occasion if occasion in baseline.by_occasion]
    if shared:
        own, baseline = own.on(shared), baseline.on(shared)
    own_cv, baseline_cv = _cv_pct(own), _cv_pct(baseline)
    if not (own_cv and baseline_cv and finite(own_cv / baseline_cv)):
        return None
    test = compare_spreads(own.values, baseline.values, own_cv / baseline_cv, is_paired=bool(shared))
    first = own.samples[0]
    return Variability(
        workload=first.workload,
        metric=first.metric,
        stack=first.stack,
        cv_pct=own_cv,
        baseline_cv_pct=baseline_cv,
        ratio=own_cv / baseline_cv,
        ci_low=test.low,
        ci_high=test.high,
        verdict="inconclusive",
        p_value=test.p_value,
        p_adjusted=test.p_value,
    )


def _cv_pct(measurements: Measurements) -> float | None:
    summary = measurements.summary
    if not (summary.stdev and summary.mean):
        return None
    return finite(100 * (summary.stdev / abs(summary.mean)))
