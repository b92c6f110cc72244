"""Compares how much each stack's trials scatter with how much those of its baseline do."""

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
    """The scatter of one stack against that of its baseline.

    `ratio` divides the stack's coefficient of variation by the baseline's. `ci_high` is None if the trials are too few
    to bound that ratio.
    """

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


def variability(results: Results, headline_rows: Sequence[Row], significance: float) -> list[Variability]:
    """A row for each headline comparison in which both sides vary, with Holm's correction over them all."""
    series = {key: _first_stage(samples) for key, samples in results.headline_samples_by_series.items()}
    found = []
    for row in headline_rows:
        if row["stack"] == row["baseline"]:
            continue
        stack = series[row["workload"], row["metric"], row["stack"]]
        baseline = series.get((row["workload"], row["metric"], row["baseline"]))
        if baseline and (compared := _compare(stack, baseline)):
            found.append(compared)
    for entry, p_adjusted in zip(found, holm([entry["p_value"] for entry in found]), strict=True):
        entry["p_adjusted"] = p_adjusted
        if p_adjusted < significance and entry["ci_low"] > 1:
            entry["verdict"] = "noisier"
        elif p_adjusted < significance and entry["ci_high"] is not None and entry["ci_high"] < 1:
            entry["verdict"] = "steadier"
    return found


def _first_stage(samples: list[Sample]) -> Measurements:
    """The samples without those of a baseline's second run, after other stages.

    The step between a baseline's two runs is drift, and must not count as scatter.
    """
    return Measurements([sample for sample in samples if sample.stage != LINUX_AFTER] or samples)


def _compare(stack: Measurements, baseline: Measurements) -> Variability | None:
    """Compare the scatter of two stacks, and leave the verdict inconclusive. None if either does not vary.

    As for an overhead, only whole pairs count if there are any.
    """
    shared = [occasion for occasion in stack.by_occasion if occasion in baseline.by_occasion]
    if shared:
        stack, baseline = stack.on(shared), baseline.on(shared)
    stack_cv, baseline_cv = _cv_pct(stack), _cv_pct(baseline)
    if not (stack_cv and baseline_cv and finite(stack_cv / baseline_cv)):
        return None
    test = compare_spreads(stack.values, baseline.values, stack_cv / baseline_cv, is_paired=bool(shared))
    first = stack.samples[0]
    return Variability(
        workload=first.workload,
        metric=first.metric,
        stack=first.stack,
        cv_pct=stack_cv,
        baseline_cv_pct=baseline_cv,
        ratio=stack_cv / baseline_cv,
        ci_low=test.low,
        ci_high=test.high,
        verdict="inconclusive",
        p_value=test.p_value,
        p_adjusted=test.p_value,
    )


def _cv_pct(measurements: Measurements) -> float | None:
    """The coefficient of variation: the standard deviation in percent of the mean.

    None if either is zero or unknown.
    """
    summary = measurements.summary
    if not (summary.stdev and summary.mean):
        return None
    return finite(100 * (summary.stdev / abs(summary.mean)))
