"""What it costs to move a client's pod away from its server: to another node, and then to another machine."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.plan import PLACEMENTS, Stack
from ...stats.overhead import by_metric, first_sample
from ..model import Results
from .corrections import Corrections
from .layers import ChainComparisons, CostBreakdown, compare_links, corrected_breakdowns


def placement_costs(results: Results, corrections: Corrections) -> list[CostBreakdown]:
    """A cost breakdown for each group of stacks that differ only in placement.

    A factor's `layer` is the placement that the client moves to. The factors multiply to the total.
    """
    if not any(stack.placement for stack in results.stacks.values()):
        return []
    return corrected_breakdowns(_chains(results), corrections)


def _chains(results: Results) -> Iterator[ChainComparisons]:
    for by_stack in by_metric(results.headline_samples):
        first = first_sample(by_stack)
        alike: dict[Stack, dict[str, str]] = {}
        for name in by_stack:
            if (stack := results.stacks[first.workload, name]).placement:
                alike.setdefault(stack.unplaced, {})[stack.placement] = name
        for names in alike.values():
            links = [(placement, names[placement]) for placement in PLACEMENTS if placement in names]
            if comparisons := compare_links(results, links, by_stack):
                yield comparisons
