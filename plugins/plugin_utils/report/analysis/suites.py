"""Each suite's stacks, ranked among those that share a baseline."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple, TypedDict

from ...stats.estimate import Estimate
from ...stats.overhead import Measurements, Row, compare_one
from ...stats.score import score_rows
from ...stats.verdicts import has_verdict
from ..model import Results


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
    # How many of the ranked metrics have no verdict against the baseline.
    inconclusive_metrics: int
    geomean_slowdown: float
    ci_low_pct: float | None
    ci_high_pct: float | None
    score: float | None
    # False only if it is shown to cost more than the cheapest.
    may_be_best: bool


class _Contest(NamedTuple):
    """Stacks that are ranked together, each with its headline rows. `size` is the suite's number of headlines."""

    suite: str | None
    baseline: str
    size: int
    stacks: dict[str, list[Row]]


def standings(results: Results, leading: list[Row], significance: float) -> list[Standing]:
    """The stacks of each ranking from the cheapest, and without the baselines themselves."""
    suites = {(sample.workload, sample.metric): sample.suite for sample in results.leading_samples}
    sizes = Counter(suites.values())
    own: dict[tuple[str | None, str, str], list[Row]] = {}
    for row in (row for row in leading if row["slowdown"] and row["stack"] != row["baseline"]):
        own.setdefault((suites[_key(row)], row["baseline"], row["stack"]), []).append(row)
    groups: dict[tuple[str | None, str], dict[str, list[Row]]] = {}
    for (suite, baseline, stack), rows in own.items():
        groups.setdefault((suite, baseline), {})[stack] = rows
    contests = [
        _Contest(suite, baseline, sizes[suite], rivals)
        for (suite, baseline), stacks in groups.items()
        for rivals in _rivals(stacks)
    ]
    # Bonferroni's correction. The data choose the cheapest, so any pair of stacks could have been tested.
    pairs = sum(math.comb(len(contest.stacks), 2) for contest in contests)
    return [
        one
        for group, contest in enumerate(contests, start=1)
        for one in _ranked(results, group, contest, significance / max(pairs, 1))
    ]


def _rivals(stacks: dict[str, list[Row]]) -> Iterator[dict[str, list[Row]]]:
    """All together on the metrics that they share, or else apart by the metrics that they have."""
    metrics = {stack: frozenset(map(_key, rows)) for stack, rows in stacks.items()}
    if shared := frozenset.intersection(*metrics.values()):
        yield {stack: [row for row in rows if _key(row) in shared] for stack, rows in stacks.items()}
        return
    for kind in dict.fromkeys(metrics.values()):
        yield {stack: rows for stack, rows in stacks.items() if metrics[stack] == kind}


def _ranked(results: Results, group: int, contest: _Contest, significance: float) -> Iterator[Standing]:
    suite, baseline, size, stacks = contest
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
    bests = _measurements(results, shared, cheapest)
    for stack in sorted(means, key=means.__getitem__):
        estimate = estimates[stack]
        low, high = estimate.bounds_pct() if estimate else (None, None)
        own = _measurements(results, shared, stack)
        yield Standing(
            group=group,
            suite=suite,
            baseline=baseline,
            stack=stack,
            metrics=len(shared),
            of_metrics=size,
            inconclusive_metrics=sum(not has_verdict(row) for row in stacks[stack]),
            geomean_slowdown=means[stack],
            ci_low_pct=low,
            ci_high_pct=high,
            score=scores.get(stack),
            may_be_best=stack == cheapest or not _costs_more(results, own, bests, significance),
        )


def _measurements(results: Results, metrics: set[tuple[str, str]], stack: str) -> list[Measurements]:
    return [Measurements(results.leading_by_series[*key, stack]) for key in sorted(metrics)]


def _costs_more(results: Results, own: list[Measurements], best: list[Measurements], significance: float) -> bool:
    """Whether a stack is shown to cost more than the cheapest. The two meet directly, without the baseline's noise."""
    pairs = list(zip(own, best, strict=True))
    rows = [compare_one(one, other, 0, results.pilot) for one, other in pairs]
    if estimate := _mean(rows, results.pilot):
        is_beyond_margin = estimate.bounds_pct()[1] > results.margin_pct
        return estimate.log > 0 and is_beyond_margin and estimate.p_value < significance
    # A rate that stalls has bounds only as the numerator, so the comparison is turned round.
    turned = [compare_one(other, one, 0, results.pilot) for one, other in pairs]
    highs = [math.inf if row["ci_high_pct"] is None else 1 + row["ci_high_pct"] / 100 for row in turned]
    p_values = [row["p_value"] for row in turned if row["verdict"] == "better" and row["p_value"] is not None]
    return math.prod(highs) < 1 and min(p_values, default=1) * len(turned) < significance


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
