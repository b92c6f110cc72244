"""What each step apart costs: from one node to two of a machine, and from there to two machines."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ..overhead import by_metric, compare_one
from ..plan.model import PLACEMENTS, Stack
from .layers import Split, factor_of, in_common_rounds
from .model import Results


def placement_costs(results: Results) -> list[Split]:
    """A factor's `layer` is the placement that it steps to. They multiply to the total, as those of the layers do."""
    return list(_splits(results)) if any(stack.placement for stack in results.stacks.values()) else []


def _splits(results: Results) -> Iterator[Split]:
    for found in by_metric(results.leading_samples):
        any_stack, *__ = found.values()
        first = any_stack.samples[0]
        alike: dict[Stack, dict[str, str]] = {}
        for name in found:
            if (stack := results.stacks[first.workload, name]).placement:
                alike.setdefault(stack.unplaced, {})[stack.placement] = name
        for names in (names for names in alike.values() if len(names) > 1):
            links = [(placement, names[placement]) for placement in PLACEMENTS if placement in names]
            common = in_common_rounds({name: found[name] for __, name in links})
            steps = [(placement, name, nearer) for (__, nearer), (placement, name) in itertools.pairwise(links)]
            steps.append(("total", links[-1][1], links[0][1]))
            rows = [
                compare_one(common[s], common[b], results.margin_pct, results.pilot) for __, s, b in steps if common
            ]
            if rows and all(row["slowdown"] for row in rows):
                *factors, total = (factor_of(step[0], row) for step, row in zip(steps, rows, strict=True))
                yield Split(
                    workload=first.workload, metric=first.metric, stack=links[-1][1], total=total, factors=factors
                )
