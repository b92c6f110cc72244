"""Each suite's stacks, ranked among those that share a baseline."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import TypedDict

from ..estimate import Estimate
from ..overhead import Measurements, Row, compare_one
from ..score import score_rows
from .model import Results


class Standing(TypedDict):
    """Over the headline metrics that all stacks of the suite with this baseline have."""

    # Stacks with the same number were ranked together.
    group: int
    suite: str | None
    baseline: str
    stack: str
    metrics: int
    # The headline metrics that the suite has.
    of_metrics: int
    geomean_slowdown: float
    ci_low_pct: float | None
    ci_high_pct: float | None
    score: float | None
    # Whether the noise leaves open that it is as cheap as the cheapest.
    may_be_best: bool


def standings(results: Results, leading: list[Row]) -> list[Standing]:
    """From the cheapest, and without the baselines themselves."""
    suites = {(sample.workload, sample.metric): sample.suite for sample in results.leading_samples}
    sizes = Counter(suites.values())
    own: dict[tuple[str | None, str, str], list[Row]] = {}
    for row in (row for row in leading if row["slowdown"] and row["stack"] != row["baseline"]):
        own.setdefault((suites[_key(row)], row["baseline"], row["stack"]), []).append(row)
    groups: dict[tuple[str | None, str], dict[str, list[Row]]] = {}
    for (suite, baseline, stack), rows in own.items():
        groups.setdefault((suite, baseline), {})[stack] = rows
    contests = ((*key, sizes[key[0]], rivals) for key, stacks in groups.items() for rivals in _rivals(stacks))
    return [one for group, contest in enumerate(contests, start=1) for one in _ranked(results, group, *contest)]


def _rivals(stacks: dict[str, list[Row]]) -> Iterator[dict[str, list[Row]]]:
    """All together on the metrics that they share, or else apart by the metrics that they have."""
    metrics = {stack: frozenset(map(_key, rows)) for stack, rows in stacks.items()}
    if shared := frozenset.intersection(*metrics.values()):
        yield {stack: [row for row in rows if _key(row) in shared] for stack, rows in stacks.items()}
        return
    for kind in dict.fromkeys(metrics.values()):
        yield {stack: rows for stack, rows in stacks.items() if metrics[stack] == kind}


def _ranked(
    results: Results, group: int, suite: str | None, baseline: str, size: int, stacks: dict[str, list[Row]]
) -> Iterator[Standing]:
    first, *__ = stacks.values()
    shared = set(map(_key, first))
    samples = [
        # An imported file may name the suite on only some of its rows.
        sample if sample.suite == suite else sample._replace(suite=suite)
        for key in sorted(shared)
        for stack in (baseline, *stacks)
        for sample in results.leading_by_series.get((*key, stack), ())
    ]
    scores = {row["stack"]: row["score"] for row in score_rows(samples)}
    means = {stack: math.exp(fmean(math.log(row["slowdown"] or 1) for row in rows)) for stack, rows in stacks.items()}
    estimates = {stack: _mean(rows, results.pilot) for stack, rows in stacks.items()}
    cheapest = min(means, key=means.__getitem__)
    best, bests = estimates[cheapest], _measurements(results, shared, cheapest)
    for stack in sorted(means, key=means.__getitem__):
        estimate = estimates[stack]
        low, high = estimate.bounds_pct() if estimate else (None, None)
        may_be_best = stack == cheapest or _may_be_as_cheap(_measurements(results, shared, stack), bests, results.pilot)
        if may_be_best is None:
            may_be_best = not (estimate and best) or estimate.over(best).bounds_pct()[0] <= 0
        yield Standing(
            group=group,
            suite=suite,
            baseline=baseline,
            stack=stack,
            metrics=len(shared),
            of_metrics=size,
            geomean_slowdown=means[stack],
            ci_low_pct=low,
            ci_high_pct=high,
            score=scores.get(stack),
            may_be_best=may_be_best,
        )


def _measurements(results: Results, metrics: set[tuple[str, str]], stack: str) -> list[Measurements]:
    return [Measurements(results.leading_by_series[*key, stack]) for key in sorted(metrics)]


def _may_be_as_cheap(own: list[Measurements], best: list[Measurements], pilot: int | None) -> bool | None:
    """Round by round, so that the baseline's noise has no part in it. None without pairs."""
    rows = [compare_one(one, other, 0, pilot) for one, other in zip(own, best, strict=True)]
    if not all(row["n_pairs"] for row in rows):
        return None
    if estimate := _mean(rows, pilot):
        return estimate.bounds_pct()[0] <= 0
    # A rate that stalls has a bound only as the numerator.
    highs = [compare_one(other, one, 0, pilot)["ci_high_pct"] for one, other in zip(own, best, strict=True)]
    return math.prod(math.inf if high is None else 1 + high / 100 for high in highs) >= 1


def _mean(rows: list[Row], pilot: int | None) -> Estimate | None:
    """Workloads have trials of their own. The metrics of one may all err together, so their errors add up."""
    workloads: dict[str, Estimate] = {}
    for row in rows:
        if not (estimate := Estimate.of_row(row, pilot)):
            return None
        log, error, __ = workloads.get(row["workload"], (0, 0, 0))
        workloads[row["workload"]] = estimate._replace(log=log + estimate.log, error=error + estimate.error)
    return Estimate.product(list(workloads.values())).power(1 / len(rows))


def _key(row: Row) -> tuple[str, str]:
    return row["workload"], row["metric"]
