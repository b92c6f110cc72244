"""Two ways to sum up a suite. docs/statistics.md says what each is good for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from ..model.samples import Direction, Sample
from .overhead import Measurements, by_metric, compare_one


class Score(TypedDict):
    suite: str | None
    stack: str
    score: float | None
    geomean_slowdown: float | None


def score_rows(samples: Sequence[Sample], baseline: str | None = None) -> list[Score]:
    """Without `baseline`, each suite's first stack is one."""
    suites: dict[str | None, list[Sample]] = {}
    for sample in (sample for sample in samples if sample.better != "none"):
        suites.setdefault(sample.suite, []).append(sample)
    rows: list[Score] = []
    for suite, own in suites.items():
        stacks = list(dict.fromkeys(sample.stack for sample in own))
        shared = [found for found in by_metric(own) if len(found) == len(stacks)]
        means = [
            (found[stacks[0]].samples[0].better, {stack: each.summary.mean for stack, each in found.items()})
            for found in shared
        ]
        against = stacks[0] if baseline is None else baseline
        slowdowns = [each for found in shared if against in found and (each := _slowdowns(found, against))]
        rows += [
            Score(suite=suite, stack=stack, score=_score(means, stack), geomean_slowdown=_mean(slowdowns, stack))
            for stack in stacks
        ]
    return rows


def _score(metrics: list[tuple[Direction, dict[str, float]]], stack: str) -> float | None:
    terms = [
        means[stack] / largest * (1 if better == "higher" else -1)
        for better, means in metrics
        if (largest := max(means.values())) > 0
    ]
    return math.fsum(terms) if terms else None


def _slowdowns(found: dict[str, Measurements], baseline: str) -> dict[str, float] | None:
    """A metric in which any stack has zero is left out for all."""
    slowdowns = {stack: compare_one(own, found[baseline], 0)["slowdown"] or 0 for stack, own in found.items()}
    return slowdowns if all(slowdowns.values()) else None


def _mean(metrics: list[dict[str, float]], stack: str) -> float | None:
    logs = [math.log(slowdowns[stack]) for slowdowns in metrics]
    return math.exp(fmean(logs)) if logs and fmean(logs) < 700 else None
