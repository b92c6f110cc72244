"""What each step apart costs: from one node to two of a machine, and from there to two machines."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.plan import PLACEMENTS, Stack
from ...stats.overhead import by_metric
from ..model import Results
from .corrections import Corrections
from .layers import Split, Steps, compare_links, corrected_splits


def placement_costs(results: Results, corrections: Corrections) -> list[Split]:
    """A factor's `layer` is the placement that it steps to. They multiply to the total, as those of the layers do."""
    if not any(stack.placement for stack in results.stacks.values()):
        return []
    return corrected_splits(_chains(results), corrections)


def _chains(results: Results) -> Iterator[Steps]:
    for found in by_metric(results.leading_samples):
        any_stack, *__ = found.values()
        first = any_stack.samples[0]
        alike: dict[Stack, dict[str, str]] = {}
        for name in found:
            if (stack := results.stacks[first.workload, name]).placement:
                alike.setdefault(stack.unplaced, {})[stack.placement] = name
        for names in alike.values():
            links = [(placement, names[placement]) for placement in PLACEMENTS if placement in names]
            if steps := compare_links(results, links, found):
                yield steps
