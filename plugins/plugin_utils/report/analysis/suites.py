"""Ranks the stacks within each suite, such as the disk suite. Only stacks that share a baseline are ranked together."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple, TypedDict

from ...stats.estimate import Estimate
from ...stats.overhead import Measurements, Row
from ...stats.score import score_rows
from ...stats.verdicts import has_verdict, is_withheld
from ..model import Results
from .withholding import compare_fairly


class SuiteRank(TypedDict):
    """One stack's entry in a ranking. It covers the headline metrics that all stacks of the ranking have."""

    # Stacks with the same number were ranked together.
    group: int
    suite: str | None
    baseline: str
    stack: str
    # The number of headline metrics that were ranked.
    metrics: int
    # The number of headline metrics that the suite has.
    of_metrics: int
    # How many of the ranked metrics have no verdict against the baseline.
    inconclusive_metrics: int
    geomean_slowdown: float
    ci_low_pct: float | None
    ci_high_pct: float | None
    score: float | None
    # False only if the stack is shown to cost more than the cheapest.
    may_be_best: bool


class _RankingGroup(NamedTuple):
    """Stacks that are ranked together, each with its headline rows. `size` is the suite's number of headlines."""

    suite: str | None
    baseline: str
    size: int
    stacks: dict[str, list[Row]]


def rank_suites(results: Results, headline_rows: list[Row], significance: float) -> list[SuiteRank]:
    """The entries of all rankings. Each ranking starts with its cheapest stack, and leaves out the baseline."""
    suites = {(sample.workload, sample.metric): sample.suite for sample in results.headline_samples}
    sizes = Counter(suites.values())
    rows_of_stack: dict[tuple[str | None, str, str], list[Row]] = {}
    for row in headline_rows:
        if row["slowdown"] and row["stack"] != row["baseline"]:
            rows_of_stack.setdefault((suites[_key(row)], row["baseline"], row["stack"]), []).append(row)
    groups: dict[tuple[str | None, str], dict[str, list[Row]]] = {}
    for (suite, baseline, stack), rows in rows_of_stack.items():
        groups.setdefault((suite, baseline), {})[stack] = rows
    groups_to_rank = [
        _RankingGroup(suite, baseline, sizes[suite], comparable)
        for (suite, baseline), stacks in groups.items()
        for comparable in _comparable_sets(stacks)
    ]
    # Bonferroni's correction. The data choose the cheapest, so any pair of stacks could have been tested.
    pairs = sum(math.comb(len(ranking.stacks), 2) for ranking in groups_to_rank)
    return [
        rank
        for group, ranking in enumerate(groups_to_rank, start=1)
        for rank in _ranked(results, group, ranking, significance / max(pairs, 1))
    ]


def _comparable_sets(stacks: dict[str, list[Row]]) -> Iterator[dict[str, list[Row]]]:
    """Divide stacks into sets that can be ranked together.

    If some metrics are common to all stacks, there is one set, reduced to those metrics. Otherwise the stacks that have
    the same metrics make a set.
    """
    metrics = {stack: frozenset(map(_key, rows)) for stack, rows in stacks.items()}
    if shared := frozenset.intersection(*metrics.values()):
        yield {stack: [row for row in rows if _key(row) in shared] for stack, rows in stacks.items()}
        return
    for kind in dict.fromkeys(metrics.values()):
        yield {stack: rows for stack, rows in stacks.items() if metrics[stack] == kind}


def _ranked(results: Results, group: int, ranking: _RankingGroup, significance: float) -> Iterator[SuiteRank]:
    """Yield the entries of one ranking, by the geometric mean of the slowdowns, from the cheapest."""
    suite, baseline, size, stacks = ranking
    first, *__ = stacks.values()
    shared = set(map(_key, first))
    samples = [
        # An imported file may name the suite on only some of its rows.
        sample if sample.suite == suite else sample._replace(suite=suite)
        for key in sorted(shared)
        for stack in (baseline, *stacks)
        for sample in results.headline_samples_by_series.get((*key, stack), ())
    ]
    scores = {row["stack"]: row["score"] for row in score_rows(samples)}
    means = {stack: math.exp(fmean(math.log(row["slowdown"] or 1) for row in rows)) for stack, rows in stacks.items()}
    estimates = {stack: _geometric_mean(rows, results.pilot) for stack, rows in stacks.items()}
    cheapest = min(means, key=means.__getitem__)
    of_cheapest = _measurements(results, shared, cheapest)
    for stack in sorted(means, key=means.__getitem__):
        estimate = estimates[stack]
        low, high = estimate.bounds_pct() if estimate else (None, None)
        of_stack = _measurements(results, shared, stack)
        yield SuiteRank(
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
            may_be_best=stack == cheapest or not _costs_more(results, of_stack, of_cheapest, significance),
        )


def _measurements(results: Results, metrics: set[tuple[str, str]], stack: str) -> list[Measurements]:
    return [Measurements(results.headline_samples_by_series[*key, stack]) for key in sorted(metrics)]


def _costs_more(
    results: Results, of_stack: list[Measurements], of_cheapest: list[Measurements], significance: float
) -> bool:
    """Whether a stack is shown to cost more than the cheapest one.

    The two are compared directly, so that the baseline's noise plays no part.
    """
    pairs = list(zip(of_stack, of_cheapest, strict=True))
    rows = [compare_fairly(results, stack, cheapest, 0) for stack, cheapest in pairs]
    if any(map(is_withheld, rows)):
        return False
    if estimate := _geometric_mean(rows, results.pilot):
        is_beyond_margin = estimate.bounds_pct()[1] > results.margin_pct
        return estimate.log > 0 and is_beyond_margin and estimate.p_value < significance
    # A rate that stalls has a bounded interval only as the numerator, so the comparison is reversed.
    reversed_rows = [compare_fairly(results, cheapest, stack, 0) for stack, cheapest in pairs]
    highs = [math.inf if row["ci_high_pct"] is None else 1 + row["ci_high_pct"] / 100 for row in reversed_rows]
    p_values = [row["p_value"] for row in reversed_rows if row["verdict"] == "better" and row["p_value"] is not None]
    return math.prod(highs) < 1 and min(p_values, default=1) * len(reversed_rows) < significance


def _geometric_mean(rows: list[Row], pilot: int | None) -> Estimate | None:
    """The geometric mean of the rows' slowdowns, or None if one of them has no interval or is withheld.

    Different workloads have their own trials, so their errors are independent. The metrics of one workload may all err
    together, so their errors add up.
    """
    workloads: dict[str, Estimate] = {}
    for row in rows:
        if is_withheld(row) or not (estimate := Estimate.of_row(row, pilot)):
            return None
        log, error, __ = workloads.get(row["workload"], (0, 0, 0))
        workloads[row["workload"]] = estimate._replace(log=log + estimate.log, error=error + estimate.error)
    return Estimate.product(list(workloads.values())).power(1 / len(rows))


def _key(row: Row) -> tuple[str, str]:
    return row["workload"], row["metric"]
