"""Finds the number of instances of a workload beyond which their total rate stops growing."""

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
from ...stats.overhead import Measurements, Row, by_metric, equivalence_obstacle_between
from ...stats.totals import is_of_one_instance
from ...stats.verdicts import is_withheld
from ..model import Results
from .corrections import Corrections
from .withholding import compare_fairly


class Saturation(TypedDict):
    """The number of instances at which one stack saturates on one workload.

    `instances` is the smallest number that no larger one is shown to beat. If it is the largest that was tried, the
    total may still grow. `most_gain_pct` is the most that a larger number could add, according to the intervals.
    `verdict` is growing, flat or inconclusive.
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
    """The total rates of one stack on one workload, at each number of instances that was tried."""

    stack: Stack
    # Maps a number of instances to their total.
    totals: dict[int, Measurements]
    # Maps a number of instances, and then each larger number, to how the larger one's total compares.
    larger: dict[int, dict[int, Row]]


def saturations(results: Results, corrections: Corrections) -> list[Saturation]:
    """The saturation of each stack and workload that ran with more than one number of instances."""
    if all(stack.instances == 1 for stack in results.stacks.values()):
        return []
    sweeps = list(_sweeps(results))
    corrections.correct_table([row for sweep in sweeps for rows in sweep.larger.values() for row in rows.values()])
    return [_saturation(sweep, results.margin_pct) for sweep in sweeps]


def _sweeps(results: Results) -> Iterator[_Sweep]:
    for by_stack in by_metric(_totals(results)):
        sweeps: dict[Stack, dict[int, Measurements]] = {}
        for name, measurements in by_stack.items():
            stack = results.stacks[measurements.samples[0].workload, name]
            sweeps.setdefault(replace(stack, instances=1), {})[stack.instances] = measurements
        for stack, totals in sweeps.items():
            larger = {
                count: {
                    n: compare_fairly(results, totals[n], measurements, results.margin_pct) for n in totals if n > count
                }
                for count, measurements in totals.items()
            }
            if len(totals) > 1:
                yield _Sweep(stack, totals, larger)


def _totals(results: Results) -> list[Sample]:
    """The headline samples that are rates and are totals over the instances.

    A workload is left out if its headline is always the mean, the least or the most of its instances' values.
    """
    instance_values: dict[tuple[str, str, Occasion | None], list[float]] = {}
    for one in results.samples:
        if is_of_one_instance(one.metric, results.workloads[one.workload]["headline"]):
            instance_values.setdefault((one.workload, one.stack, one.occasion), []).append(one.value)
    totals = []
    added_up = set()
    for sample in results.headline_samples:
        if sample.better != "higher" or is_counted(sample.unit):
            continue
        values = instance_values.get((sample.workload, sample.stack, sample.occasion), [sample.value])
        if not any(math.isclose(sample.value, combine(values)) for combine in (fmean, min, max)):
            added_up.add(sample.workload)
        # A journal may hold the plain sum of the rates. But with a fixed amount of work, the total cannot exceed all of
        # the work divided by the time of the slowest instance.
        is_fixed = results.workloads[sample.workload].get("work") == "fixed" and is_rate(sample.unit)
        ceiling = min(values) * len(values) if is_fixed else math.inf
        totals.append(sample._replace(value=min(sample.value, ceiling)))
    return [total for total in totals if total.workload in added_up]


def _saturation(sweep: _Sweep, margin_pct: float) -> Saturation:
    stack = sweep.stack
    totals = sweep.totals
    tried = sorted(totals)
    enough = next(count for count in tried if all(row["verdict"] != "better" for row in sweep.larger[count].values()))
    larger = sweep.larger[enough]
    lows = [row["ci_low_pct"] for row in larger.values()]
    # An overhead of -20% is a total that is 25% larger.
    gains = [100 * (100 / (100 + low) - 1) for low in lows if low is not None and low > -100]
    most_gain = max(0.0, *gains) if gains and len(gains) == len(lows) else None
    # To say that more instances add nothing takes the same proof as the verdict `equivalent`.
    has_obstacle = any(
        is_withheld(row) or equivalence_obstacle_between(totals[n], totals[enough], row["n_pairs"])
        for n, row in larger.items()
    )
    is_flat = most_gain is not None and most_gain <= margin_pct and not has_obstacle
    if not lows:
        verdict = "growing"
    elif is_flat:
        verdict = "flat"
    else:
        verdict = "inconclusive"
    first = totals[enough].samples[0]
    return Saturation(
        workload=first.workload,
        metric=first.metric,
        stack=stack.name,
        tried=tried,
        instances=enough,
        per_target=enough / min(len(stack.targets), enough),
        total=totals[enough].summary.mean,
        unit=first.unit,
        most_gain_pct=most_gain,
        verdict=verdict,
    )
