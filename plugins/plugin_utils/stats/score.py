"""Sums up a suite's metrics as a score and as a geometric mean. docs/statistics.md says what each is good for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from ..model.samples import Direction, Sample
from .overhead import Measurements, by_metric, compare_one


class Score(TypedDict):
    """One stack's summary of one suite. The filter `score` documents the fields."""

    suite: str | None
    stack: str
    score: float | None
    geomean_slowdown: float | None


def score_rows(samples: Sequence[Sample], baseline: str | None = None) -> list[Score]:
    """A row for each suite and stack, from the metrics that all stacks of the suite have.

    If `baseline` is None, each suite's first stack is its baseline.
    """
    suites: dict[str | None, list[Sample]] = {}
    for sample in samples:
        if sample.better != "none":
            suites.setdefault(sample.suite, []).append(sample)
    rows: list[Score] = []
    for suite, suite_samples in suites.items():
        stacks = list(dict.fromkeys(sample.stack for sample in suite_samples))
        shared = [by_stack for by_stack in by_metric(suite_samples) if len(by_stack) == len(stacks)]
        means = [
            (by_stack[stacks[0]].samples[0].better, {stack: each.summary.mean for stack, each in by_stack.items()})
            for by_stack in shared
        ]
        against = stacks[0] if baseline is None else baseline
        slowdowns = [each for by_stack in shared if against in by_stack and (each := _slowdowns(by_stack, against))]
        rows += [
            Score(
                suite=suite, stack=stack, score=_score(means, stack), geomean_slowdown=_geometric_mean(slowdowns, stack)
            )
            for stack in stacks
        ]
    return rows


def _score(metrics: list[tuple[Direction, dict[str, float]]], stack: str) -> float | None:
    """The score of Lubomski and others, or None if no metric has a positive mean.

    Each metric adds the stack's mean divided by the largest mean of any stack, or subtracts it if lower is better.
    """
    terms = [
        means[stack] / largest * (1 if better == "higher" else -1)
        for better, means in metrics
        if (largest := max(means.values())) > 0
    ]
    return math.fsum(terms) if terms else None


def _slowdowns(by_stack: dict[str, Measurements], baseline: str) -> dict[str, float] | None:
    """Each stack's slowdown in one metric. None if any stack has none or zero, which leaves the metric out for all."""
    slowdowns = {
        stack: compare_one(measurements, by_stack[baseline], 0)["slowdown"] or 0
        for stack, measurements in by_stack.items()
    }
    return slowdowns if all(slowdowns.values()) else None


def _geometric_mean(metrics: list[dict[str, float]], stack: str) -> float | None:
    logs = [math.log(slowdowns[stack]) for slowdowns in metrics]
    return math.exp(fmean(logs)) if logs and fmean(logs) < 700 else None
