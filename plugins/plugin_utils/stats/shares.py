"""The share of a cost that goes away with one mechanism. docs/explain.md has the arithmetic.

All differences are of costs for the same work, so a rate is inverted first.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from ..model.samples import Sample
from .boots import LEAST_BOOTS
from .intervals import paired_interval, summarize, two_sided_p_value


class Share(NamedTuple):
    """A part of a cost in percent, its interval, and the p-value of the test that it is zero."""

    pct: float
    low_pct: float
    high_pct: float
    p_value: float

    @property
    def rest(self) -> tuple[float, float, float]:
        """The other part of the cost in percent, and its interval."""
        return 100 - self.pct, 100 - self.high_pct, 100 - self.low_pct


def share_removed(
    stack: Sequence[Sample], baseline: Sequence[Sample], without: Sequence[Sequence[Sample]]
) -> Share | None:
    """Return the share of a stack's cost over its baseline that the stacks in `without` save, added up.

    Returns None unless these samples show that the stack costs more than its baseline, since a share of nothing has no
    meaning.
    """
    units = _costs_by_unit([stack, baseline, *without])
    totals = [own - of_baseline for own, of_baseline, *__ in units]
    savings = [_saving(own, others) for own, __, *others in units]
    interval = paired_interval(savings, totals) if len(units) > 1 else None
    if interval is None:
        return None
    # Stacks under one kernel are compared round by round, even if their baseline runs under another.
    saving = summarize([_saving(own, others) for own, *others in _costs_by_unit([stack, *without])])
    p_value = two_sided_p_value(saving.mean, (saving.stdev or 0) / math.sqrt(saving.n), saving.n - 1)
    return Share(100 * fmean(savings) / fmean(totals), 100 * interval.low, 100 * interval.high, p_value)


def _saving(own: float, without: Sequence[float]) -> float:
    return math.fsum(own - other for other in without)


def _costs_by_unit(stacks: Sequence[Sequence[Sample]]) -> list[list[float]]:
    """Return each stack's cost in each independent unit, of the rounds that all stacks have.

    The unit is the round. Where the stacks run under different kernels it is the boot, and too few boots give nothing.
    Stacks of different stages share no round, but pairing them by the rounds' numbers does no harm.
    """
    by_round = [{sample.round: sample for sample in samples if sample.value > 0} for samples in stacks]
    rounds = [[one[number] for one in by_round] for number in by_round[0] if all(number in one for one in by_round)]
    has_several_kernels = any(len({_kernel(sample) for sample in samples}) > 1 for samples in rounds)
    units: dict[Hashable, list[list[Sample]]] = {}
    for samples in rounds:
        key = tuple(map(_kernel, samples)) if has_several_kernels else samples[0].round
        units.setdefault(key, []).append(samples)
    if has_several_kernels and len(units) < LEAST_BOOTS:
        return []
    return [[fmean(map(_cost, of_stack)) for of_stack in zip(*unit, strict=True)] for unit in units.values()]


def _kernel(sample: Sample) -> tuple[str | None, str | None]:
    return sample.boot, sample.guest_boot


def _cost(sample: Sample) -> float:
    return 1 / sample.value if sample.better == "higher" else sample.value
