"""The number of instances past which their total stops growing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from ..overhead import Measurements, Row, by_metric, compare_one
from ..plan.model import Stack
from ..samples import Occasion, Sample
from ..totals import is_of_one_instance, is_rate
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
    # Only rates add up to a total.
    rates = [sample for sample in results.leading_samples if sample.better == "higher" and is_rate(sample.unit)]
    for found in by_metric(_sustained(results, rates)):
        sweeps: dict[Stack, dict[int, Measurements]] = {}
        for name, own in found.items():
            stack = results.stacks[own.samples[0].workload, name]
            sweeps.setdefault(replace(stack, instances=1), {})[stack.instances] = own
        yield from (_saturation(results, stack, sweep) for stack, sweep in sweeps.items() if len(sweep) > 1)


def _sustained(results: Results, totals: list[Sample]) -> list[Sample]:
    """Of fixed work, the last instances have the stack to themselves, so the sum of the rates would pass for growth.

    All of the work over the slowest one's time does not.
    """
    slowest: dict[tuple[str, str, Occasion | None], float] = {}
    for one in results.samples:
        workload = results.workloads[one.workload]
        if workload.get("work") == "fixed" and is_of_one_instance(one.metric, workload["headline"]):
            trial = one.workload, one.stack, one.occasion
            slowest[trial] = min(one.value, slowest.get(trial, one.value))

    def sustained(total: Sample) -> Sample:
        rate = slowest.get((total.workload, total.stack, total.occasion))
        count = results.stacks[total.workload, total.stack].instances
        return total if rate is None else total._replace(value=rate * count)

    return list(map(sustained, totals))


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
