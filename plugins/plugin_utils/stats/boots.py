"""Makes the boot the unit of an interval, where two stacks run under different kernels.

A boot fixes things that no later round changes, such as which pages of memory a guest has. So all rounds of one boot
are one sample of it. docs/statistics.md explains the arithmetic.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..model.samples import Sample
from .intervals import t_quantile

# Two boots give an interval, but one so dependent on the shape of the noise that no verdict should rest on it.
LEAST_BOOTS = 3


class ByBoot(NamedTuple):
    """Two stacks' samples, reduced to one for each boot. `boots` is the number of boots of the side that has fewer."""

    first: list[Sample]
    second: list[Sample]
    boots: int


def by_boot(first: Sequence[Sample], second: Sequence[Sample], is_paired: bool) -> ByBoot | None:
    """Reduce the samples of a comparison to one for each boot. Return None if the round is the right unit.

    It is if both stacks ran under one kernel in every round, since whatever that boot fixed then hits both.
    Paired samples must be given in the same order.
    """
    if not is_paired:
        boots = [[sample.boot for sample in side] for side in (first, second)]
        count = min(len(set(side)) for side in boots)
        return ByBoot(_one_for_each(first, boots[0]), _one_for_each(second, boots[1]), count)
    # Samples that pair ran in one boot of their machine, so only a guest's boot can tell them apart.
    boots = [[sample.guest_boot for sample in side] for side in (first, second)]
    if boots[0] == boots[1]:
        return None
    count = min(len(set(side)) for side in boots if any(side))
    both = list(zip(*boots, strict=True))
    return ByBoot(_one_for_each(first, both), _one_for_each(second, both), count)


def _one_for_each(samples: Sequence[Sample], boots: Sequence[Hashable]) -> list[Sample]:
    """Return one sample for each boot, which has the boot's first round. `boots` has the boot of each sample.

    If all boots have equally many rounds, its value is their mean. Otherwise it is the jackknife's pseudo-value, which
    makes a boot with more rounds count for more in the variance. The values' mean is always that of all samples.
    """
    groups: dict[Hashable, list[Sample]] = {}
    for sample, boot in zip(samples, boots, strict=True):
        groups.setdefault(boot, []).append(sample)
    mean = _mean(samples)
    if len(groups) == 1:
        return [samples[0]._replace(value=mean)]
    offsets = [
        (len(groups) - 1) * len(group) / (len(samples) - len(group)) * (_mean(group) - mean)
        for group in groups.values()
    ]
    centre = math.fsum(offsets) / len(offsets)
    widening = _widening([len(group) for group in groups.values()])
    earliest = (min(group, key=lambda sample: sample.round or 0) for group in groups.values())
    return [
        sample._replace(value=mean + widening * (offset - centre))
        for sample, offset in zip(earliest, offsets, strict=True)
    ]


def _widening(lengths: Sequence[int]) -> float:
    """Return the factor on the spread of boots with these numbers of rounds. It is 1 if they all have as many.

    Unequal boots are worth fewer equal ones, by Kish's formula, and so have fewer degrees of freedom.
    """
    worth = sum(lengths) ** 2 / sum(length**2 for length in lengths)
    return t_quantile(0.975, max(worth - 1, 1)) / t_quantile(0.975, len(lengths) - 1)


def _mean(samples: Sequence[Sample]) -> float:
    return math.fsum(sample.value / len(samples) for sample in samples)
