"""What each layer costs, along the chain from native on metal to a stack."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TypedDict

from ..estimate import Estimate
from ..overhead import Measurements, Row, Verdict, by_metric, compare_one, verdict
from ..plan.chain import LAYERS, chain, metal_beneath, on_metal
from .model import Results


class Factor(TypedDict):
    """`layer` is hypervisor, container, variant, limits or total. + joins two where the link between is missing."""

    layer: str
    stack: str
    against: str
    slowdown: float
    overhead_pct: float
    ci_low_pct: float | None
    ci_high_pct: float | None
    verdict: Verdict | None


class Split(TypedDict):
    workload: str
    metric: str
    stack: str
    total: Factor
    factors: list[Factor]


class Nesting(TypedDict):
    """extra_pct is the slowdown of a container in the guest, over that of the same container on metal."""

    workload: str
    metric: str
    stack: str
    on_metal: str
    in_guest_pct: float
    on_metal_pct: float
    extra_pct: float
    ci_low_pct: float
    ci_high_pct: float
    p_value: float
    verdict: Verdict


def layer_order(layer: str) -> list[int]:
    return [(*LAYERS, "total").index(part) for part in layer.split("+")]


def layer_costs(results: Results) -> tuple[list[Split], list[Nesting]]:
    splits, nestings = list[Split](), list[Nesting]()
    for found in by_metric(results.leading_samples if results.stacks else []):
        splits += _splits(results, found)
        nestings += _nestings(results, found)
    return splits, nestings


def _splits(results: Results, found: dict[str, Measurements]) -> Iterator[Split]:
    any_stack, *__ = found.values()
    first, beneath = any_stack.samples[0], metal_beneath(results.hosts.values())
    for name in found:
        stack = results.stacks[first.workload, name]
        links: list[tuple[str, str]] = []
        layers: list[str] = []
        for layer, link in chain(stack, beneath.get(stack.target)):
            layers.append(layer)
            if link.name in found:
                links.append(("+".join(layers), link.name))
                layers = []
        if len(links) < 2:
            continue
        common = in_common_rounds({link: found[link] for __, link in links})
        steps = [(layer, link, before) for (__, before), (layer, link) in itertools.pairwise(links)]
        steps.append(("total", name, links[0][1]))
        rows = [compare_one(common[s], common[b], results.margin_pct, results.pilot) for __, s, b in steps if common]
        if rows and all(row["slowdown"] for row in rows):
            *factors, total = (factor_of(step[0], row) for step, row in zip(steps, rows, strict=True))
            yield Split(workload=first.workload, metric=first.metric, stack=name, total=total, factors=factors)


def in_common_rounds(links: dict[str, Measurements]) -> dict[str, Measurements]:
    """Each link then has one mean, so the factors multiply to the total. Stages share no round, so each has its own."""
    stages: dict[str | None, list[Measurements]] = {}
    for own in links.values():
        stages.setdefault(own.samples[0].stage, []).append(own)
    shared = {
        stage: [occasion for occasion in group[0].by_occasion if all(occasion in own.by_occasion for own in group)]
        for stage, group in stages.items()
    }
    if not all(shared.values()):
        return {}
    return {name: own.on(shared[own.samples[0].stage]) for name, own in links.items()}


def factor_of(layer: str, row: Row) -> Factor:
    return Factor(
        layer=layer,
        stack=row["stack"],
        against=row["baseline"],
        slowdown=row["slowdown"] or 0,
        overhead_pct=row["overhead_pct"] or 0,
        ci_low_pct=row["ci_low_pct"],
        ci_high_pct=row["ci_high_pct"],
        verdict=row["verdict"],
    )


def _nestings(results: Results, found: dict[str, Measurements]) -> Iterator[Nesting]:
    any_stack, *__ = found.values()
    first, beneath = any_stack.samples[0], metal_beneath(results.hosts.values())

    def cost(container: str, native: str) -> Estimate | None:
        if container not in found or native not in found:
            return None
        return Estimate.of_row(compare_one(found[container], found[native], 0, results.pilot), results.pilot)

    for name in found:
        stack = results.stacks[first.workload, name]
        if stack.runtime == "native" or not (metal := beneath.get(stack.target)):
            continue
        native, twin = dict(chain(stack, metal))["hypervisor"], on_metal(stack, metal).name
        inside, outside = cost(name, native.name), cost(twin, on_metal(native, metal).name)
        if inside and outside:
            extra = inside.over(outside)
            low, high = extra.bounds_pct()
            yield Nesting(
                workload=first.workload,
                metric=first.metric,
                stack=name,
                on_metal=twin,
                in_guest_pct=inside.pct,
                on_metal_pct=outside.pct,
                extra_pct=extra.pct,
                ci_low_pct=low,
                ci_high_pct=high,
                p_value=extra.p_value,
                verdict=verdict(low, high, results.margin_pct),
            )
