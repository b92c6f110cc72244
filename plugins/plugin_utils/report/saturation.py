"""The number of instances past which their total stops growing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import TypedDict

from ..combining import is_counted
from ..measurement import is_rate
from ..overhead import Measurements, Row, by_metric, compare_one
from ..plan.model import Stack
from ..samples import Occasion, Sample
from ..totals import is_of_one_instance
from .model import Results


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


def saturations(results: Results) -> list[Saturation]:
    return list(_all(results)) if any(stack.instances > 1 for stack in results.stacks.values()) else []


def _all(results: Results) -> Iterator[Saturation]:
    for found in by_metric(_totals(results)):
        sweeps: dict[Stack, dict[int, Measurements]] = {}
        for name, own in found.items():
            stack = results.stacks[own.samples[0].workload, name]
            sweeps.setdefault(replace(stack, instances=1), {})[stack.instances] = own
        yield from (_saturation(results, stack, sweep) for stack, sweep in sweeps.items() if len(sweep) > 1)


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


def _saturation(results: Results, stack: Stack, sweep: dict[int, Measurements]) -> Saturation:
    tried = sorted(sweep)

    def larger_than(count: int) -> list[Row]:
        return [compare_one(sweep[n], sweep[count], results.margin_pct, results.pilot) for n in tried if n > count]

    knee = next(count for count in tried if all(row["verdict"] != "better" for row in larger_than(count)))
    lows = [row["ci_low_pct"] for row in larger_than(knee)]
    # An overhead of -20% is a total that is 25% larger.
    gains = [100 * (100 / (100 + low) - 1) for low in lows if low is not None and low > -100]
    most_gain = max(0.0, *gains) if gains and len(gains) == len(lows) else None
    is_flat = most_gain is not None and most_gain <= results.margin_pct
    first = sweep[knee].samples[0]
    return Saturation(
        workload=first.workload,
        metric=first.metric,
        stack=stack.name,
        tried=tried,
        instances=knee,
        per_target=knee / min(len(stack.targets), knee),
        total=sweep[knee].summary.mean,
        unit=first.unit,
        most_gain_pct=most_gain,
        verdict="growing" if not lows else "flat" if is_flat else "inconclusive",
    )
