"""Breaks a stack's overhead down into the cost of each of its layers.

A chain is a list of stacks that leads from a native process on bare metal to the stack in question. Each stack of it, a
link, adds one layer to the link before. Comparing each link with the one before gives a factor for its layer, and the
factors multiply to the total slowdown.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypedDict

from ...model.chain import LAYERS, chain, metal_parents, on_metal, reference_guests
from ...stats.estimate import Estimate
from ...stats.overhead import Measurements, Row, by_metric, equivalence_obstacle_between, first_sample
from ...stats.verdicts import Judged, Reason, is_withheld, judge_alone
from ..model import Results
from .corrections import Corrections
from .withholding import compare_fairly


class Factor(Judged):
    """The cost of one layer: the comparison of `stack` with `against`, which lacks that layer.

    `layer` is one of LAYERS, or total. If the link between two layers was not measured, their names are joined
    with a +.
    """

    layer: str
    stack: str
    against: str
    slowdown: float
    overhead_pct: float
    ci_low_pct: float | None
    ci_high_pct: float | None


class CostBreakdown(TypedDict):
    """A stack's total slowdown on one workload, and the factors that multiply to it."""

    workload: str
    metric: str
    stack: str
    total: Factor
    factors: list[Factor]


class Nesting(Judged):
    """Whether a container costs more in a guest than on bare metal.

    `extra_pct` is the container's slowdown in the guest divided by that of the same container on metal, as an overhead.
    `on_metal` names the stack of that container on metal.
    """

    workload: str
    metric: str
    stack: str
    on_metal: str
    in_guest_pct: float
    on_metal_pct: float
    extra_pct: float
    ci_low_pct: float
    ci_high_pct: float


class ChainComparisons(NamedTuple):
    """The comparisons along one chain, before their verdicts are corrected.

    `layers[i]` names the layer of `rows[i]`. The last of each is the total.
    """

    layers: list[str]
    rows: list[Row]


def layer_order(layer: str) -> list[int]:
    """A sort key that puts layers in the order of a chain, with the total last."""
    return [(*LAYERS, "total").index(part) for part in layer.split("+")]


def layer_costs(results: Results, corrections: Corrections) -> tuple[list[CostBreakdown], list[Nesting]]:
    """The cost breakdowns and the nestings of all headlines. Imported samples have no stack fields, and so neither."""
    chains: list[ChainComparisons] = []
    nestings: list[Nesting] = []
    if results.stacks:
        for by_stack in by_metric(results.headline_samples):
            chains += _chains(results, by_stack)
            nestings += _nestings(results, by_stack)
    corrections.correct_family(nestings)
    return corrected_breakdowns(chains, corrections), nestings


def _chains(results: Results, by_stack: dict[str, Measurements]) -> Iterator[ChainComparisons]:
    """The comparisons along the chain of each stack, for one metric of one workload."""
    first = first_sample(by_stack)
    metal_of = metal_parents(results.hosts.values())
    reference_of = reference_guests(results.hosts.values())
    measured = {results.stacks[first.workload, name].target for name in by_stack}
    for name in by_stack:
        stack = results.stacks[first.workload, name]
        reference = reference_of.get(stack.target) if reference_of.get(stack.target) in measured else None
        links: list[tuple[str, str]] = []
        layers: list[str] = []
        for layer, link in chain(stack, metal_of.get(stack.target), reference):
            layers.append(layer)
            if link.name in by_stack:
                links.append(("+".join(layers), link.name))
                layers = []
        if comparisons := compare_links(results, links, by_stack):
            yield comparisons


def compare_links(
    results: Results, links: list[tuple[str, str]], by_stack: dict[str, Measurements]
) -> ChainComparisons | None:
    """Compare each (layer, stack) link with the one before it, and the last with the first.

    Returns None if there are fewer than two links, if they share no round, or if a comparison has no overhead.
    """
    common = _in_common_rounds({stack: by_stack[stack] for __, stack in links})
    if len(common) < 2:
        return None
    stacks = [common[stack] for __, stack in links]
    pairs = [*itertools.pairwise(stacks), (stacks[0], stacks[-1])]
    rows = [compare_fairly(results, after, before, results.margin_pct) for before, after in pairs]
    if not all(row["slowdown"] for row in rows):
        return None
    return ChainComparisons([*(layer for layer, __ in links[1:]), "total"], rows)


def corrected_breakdowns(chains: Iterable[ChainComparisons], corrections: Corrections) -> list[CostBreakdown]:
    """Turn the chains into cost breakdowns, with all of their verdicts corrected together as one table."""
    chains = list(chains)
    corrections.correct_table([row for comparisons in chains for row in comparisons.rows])
    breakdowns = []
    for comparisons in chains:
        *factors, total = map(_factor, comparisons.layers, comparisons.rows)
        last = comparisons.rows[-1]
        breakdowns.append(
            CostBreakdown(
                workload=last["workload"], metric=last["metric"], stack=last["stack"], total=total, factors=factors
            )
        )
    return breakdowns


def _in_common_rounds(links: dict[str, Measurements]) -> dict[str, Measurements]:
    """Reduce each link to the rounds that all links of its stage have. Returns nothing if a stage has no such round.

    Each link then has a single mean, so the factors multiply to the total. Different stages share no rounds, so each
    stage is reduced by itself.
    """
    stages: dict[str | None, list[Measurements]] = {}
    for link in links.values():
        stages.setdefault(link.samples[0].stage, []).append(link)
    shared = {
        stage: [occasion for occasion in group[0].by_occasion if all(occasion in link.by_occasion for link in group)]
        for stage, group in stages.items()
    }
    if not all(shared.values()):
        return {}
    return {name: link.on(shared[link.samples[0].stage]) for name, link in links.items()}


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


def _nestings(results: Results, by_stack: dict[str, Measurements]) -> Iterator[Nesting]:
    """Compare each container in a guest with the same container on metal, for one metric of one workload."""
    first = first_sample(by_stack)
    metal_of = metal_parents(results.hosts.values())

    def cost(container: str, native: str) -> tuple[Estimate | None, Reason | None]:
        """The container's slowdown, and what would keep it from being called `equivalent`."""
        if container not in by_stack or native not in by_stack:
            return None, None
        row = compare_fairly(results, by_stack[container], by_stack[native], 0)
        if is_withheld(row):
            return None, None
        return Estimate.of_row(row, results.pilot), equivalence_obstacle_between(
            by_stack[container], by_stack[native], row["n_pairs"]
        )

    for name in by_stack:
        stack = results.stacks[first.workload, name]
        if stack.runtime == "native" or not (metal := metal_of.get(stack.target)):
            continue
        native = dict(chain(stack, metal))["hypervisor"]
        same_on_metal = on_metal(stack, metal).name
        inside, obstacle_inside = cost(name, native.name)
        outside, obstacle_outside = cost(same_on_metal, on_metal(native, metal).name)
        if inside and outside:
            extra = inside.over(outside)
            low, high = extra.bounds_pct()
            judgement = judge_alone(low, high, results.margin_pct, obstacle_inside or obstacle_outside)
            yield Nesting(
                workload=first.workload,
                metric=first.metric,
                stack=name,
                on_metal=same_on_metal,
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
