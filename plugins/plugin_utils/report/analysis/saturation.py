"""The number of instances past which their total stops growing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple, TypedDict

from ...model.combining import is_counted
from ...model.measurement import is_rate
from ...model.plan import Stack
from ...model.samples import Occasion, Sample
from ...stats.overhead import Measurements, Row, by_metric, compare_one, obstacle_between
from ...stats.totals import is_of_one_instance
from ..model import Results
from .corrections import Corrections


class Saturation(TypedDict):
    """`instances` is the fewest that no larger number is shown to beat. The total may still grow if that is the most.

    `most_gain_pct` is what a larger number may yet add, by the intervals. `verdict` is growing, flat or inconclusive.
    """

    workload: str
    metric: str
    stack: str
    tried: list[int]
    instances: int
    per_target: float
    total: float
    unit: str
    most_gain_pct: float | None
    verdict: str


class _Sweep(NamedTuple):
    """The totals of one stack on one workload."""

    stack: Stack
    # By the number of instances.
    totals: dict[int, Measurements]
    # By the number of instances: each larger number, and how its total compares.
    larger: dict[int, dict[int, Row]]


def saturations(results: Results, corrections: Corrections) -> list[Saturation]:
    if all(stack.instances == 1 for stack in results.stacks.values()):
        return []
    sweeps = list(_sweeps(results))
    corrections.correct_table([row for sweep in sweeps for rows in sweep.larger.values() for row in rows.values()])
    return [_saturation(sweep, results.margin_pct) for sweep in sweeps]


def _sweeps(results: Results) -> Iterator[_Sweep]:
    for found in by_metric(_totals(results)):
        sweeps: dict[Stack, dict[int, Measurements]] = {}
        for name, own in found.items():
            stack = results.stacks[own.samples[0].workload, name]
            sweeps.setdefault(replace(stack, instances=1), {})[stack.instances] = own
        for stack, totals in sweeps.items():
            larger = {
                count: {n: compare_one(totals[n], own, results.margin_pct, results.pilot) for n in totals if n > count}
                for count, own in totals.items()
            }
            if len(totals) > 1:
                yield _Sweep(stack, totals, larger)


def _totals(results: Results) -> list[Sample]:
    """The samples of the headlines that are rates, and were added up over the instances."""
    parts: dict[tuple[str, str, Occasion | None], list[float]] = {}
    for one in results.samples:
        if is_of_one_instance(one.metric, results.workloads[one.workload]["headline"]):
            parts.setdefault((one.workload, one.stack, one.occasion), []).append(one.value)
    totals, added_up = [], set()
    for sample in results.leading_samples:
        if sample.better != "higher" or is_counted(sample.unit):
            continue
        values = parts.get((sample.workload, sample.stack, sample.occasion), [sample.value])
        if not any(math.isclose(sample.value, other(values)) for other in (fmean, min, max)):
            added_up.add(sample.workload)
        # A journal may hold the plain sum. Fixed work is at most all of the work over the slowest instance's time.
        is_fixed = results.workloads[sample.workload].get("work") == "fixed" and is_rate(sample.unit)
        most = min(values) * len(values) if is_fixed else math.inf
        totals.append(sample._replace(value=min(sample.value, most)))
    return [total for total in totals if total.workload in added_up]


def _saturation(sweep: _Sweep, margin_pct: float) -> Saturation:
    stack, totals, tried = sweep.stack, sweep.totals, sorted(sweep.totals)
    knee = next(count for count in tried if all(row["verdict"] != "better" for row in sweep.larger[count].values()))
    larger = sweep.larger[knee]
    lows = [row["ci_low_pct"] for row in larger.values()]
    # An overhead of -20% is a total that is 25% larger.
    gains = [100 * (100 / (100 + low) - 1) for low in lows if low is not None and low > -100]
    most_gain = max(0.0, *gains) if gains and len(gains) == len(lows) else None
    # That more instances add nothing takes the same proof as `equivalent`.
    has_obstacle = any(obstacle_between(totals[n], totals[knee], row["n_pairs"]) for n, row in larger.items())
    is_flat = most_gain is not None and most_gain <= margin_pct and not has_obstacle
    first = totals[knee].samples[0]
    return Saturation(
        workload=first.workload,
        metric=first.metric,
        stack=stack.name,
        tried=tried,
        instances=knee,
        per_target=knee / min(len(stack.targets), knee),
        total=totals[knee].summary.mean,
        unit=first.unit,
        most_gain_pct=most_gain,
        verdict="growing" if not lows else "flat" if is_flat else "inconclusive",
    )
