"""What each layer costs, along the chain from native on metal to a stack."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypedDict

from ...model.chain import LAYERS, chain, metal_parents, on_metal
from ...stats.estimate import Estimate
from ...stats.overhead import Measurements, Row, by_metric, compare_one, obstacle_between
from ...stats.verdicts import Judged, Reason, judge_alone
from ..model import Results
from .corrections import Corrections


class Factor(Judged):
    """`layer` is hypervisor, container, variant, limits or total. + joins two where the link between is missing."""

    layer: str
    stack: str
    against: str
    slowdown: float
    overhead_pct: float
    ci_low_pct: float | None
    ci_high_pct: float | None


class Split(TypedDict):
    workload: str
    metric: str
    stack: str
    total: Factor
    factors: list[Factor]


class Nesting(Judged):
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


class Steps(NamedTuple):
    """The comparisons along one chain of stacks, not yet corrected. `layers` names each, and the last is the total."""

    layers: list[str]
    rows: list[Row]


def layer_order(layer: str) -> list[int]:
    return [(*LAYERS, "total").index(part) for part in layer.split("+")]


def layer_costs(results: Results, corrections: Corrections) -> tuple[list[Split], list[Nesting]]:
    chains, nestings = list[Steps](), list[Nesting]()
    for found in by_metric(results.leading_samples if results.stacks else []):
        chains += _chains(results, found)
        nestings += _nestings(results, found)
    corrections.correct_family(nestings)
    return corrected_splits(chains, corrections), nestings


def _chains(results: Results, found: dict[str, Measurements]) -> Iterator[Steps]:
    any_stack, *__ = found.values()
    first, beneath = any_stack.samples[0], metal_parents(results.hosts.values())
    for name in found:
        stack = results.stacks[first.workload, name]
        links: list[tuple[str, str]] = []
        layers: list[str] = []
        for layer, link in chain(stack, beneath.get(stack.target)):
            layers.append(layer)
            if link.name in found:
                links.append(("+".join(layers), link.name))
                layers = []
        if steps := compare_links(results, links, found):
            yield steps


def compare_links(results: Results, links: list[tuple[str, str]], found: dict[str, Measurements]) -> Steps | None:
    """Compare each (layer, stack) with the one before, and the last with the first. None if one has no overhead."""
    common = _in_common_rounds({stack: found[stack] for __, stack in links})
    if len(common) < 2:
        return None
    stacks = [common[stack] for __, stack in links]
    pairs = [*itertools.pairwise(stacks), (stacks[0], stacks[-1])]
    rows = [compare_one(own, before, results.margin_pct, results.pilot) for before, own in pairs]
    if not all(row["slowdown"] for row in rows):
        return None
    return Steps([*(layer for layer, __ in links[1:]), "total"], rows)


def corrected_splits(chains: Iterable[Steps], corrections: Corrections) -> list[Split]:
    """The chains as the report has them, with their verdicts corrected as one table."""
    chains = list(chains)
    corrections.correct_table([row for steps in chains for row in steps.rows])
    splits = []
    for steps in chains:
        *factors, total = map(_factor, steps.layers, steps.rows)
        last = steps.rows[-1]
        splits.append(
            Split(workload=last["workload"], metric=last["metric"], stack=last["stack"], total=total, factors=factors)
        )
    return splits


def _in_common_rounds(links: dict[str, Measurements]) -> dict[str, Measurements]:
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


def _factor(layer: str, row: Row) -> Factor:
    return Factor(
        layer=layer,
        stack=row["stack"],
        against=row["baseline"],
        slowdown=row["slowdown"] or 0,
        overhead_pct=row["overhead_pct"] or 0,
        ci_low_pct=row["ci_low_pct"],
        ci_high_pct=row["ci_high_pct"],
        verdict=row["verdict"],
        p_value=row["p_value"],
        p_adjusted=row["p_adjusted"],
        reason=row["reason"],
    )


def _nestings(results: Results, found: dict[str, Measurements]) -> Iterator[Nesting]:
    any_stack, *__ = found.values()
    first, beneath = any_stack.samples[0], metal_parents(results.hosts.values())

    def cost(container: str, native: str) -> tuple[Estimate | None, Reason | None]:
        """The container's slowdown, and what would keep it from being called `equivalent`."""
        if container not in found or native not in found:
            return None, None
        row = compare_one(found[container], found[native], 0, results.pilot)
        return Estimate.of_row(row, results.pilot), obstacle_between(found[container], found[native], row["n_pairs"])

    for name in found:
        stack = results.stacks[first.workload, name]
        if stack.runtime == "native" or not (metal := beneath.get(stack.target)):
            continue
        native, twin = dict(chain(stack, metal))["hypervisor"], on_metal(stack, metal).name
        inside, obstacle_inside = cost(name, native.name)
        outside, obstacle_outside = cost(twin, on_metal(native, metal).name)
        if inside and outside:
            extra = inside.over(outside)
            low, high = extra.bounds_pct()
            judgement = judge_alone(low, high, results.margin_pct, obstacle_inside or obstacle_outside)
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
                verdict=judgement.verdict,
                p_value=extra.p_value,
                p_adjusted=extra.p_value,
                reason=judgement.reason,
            )
