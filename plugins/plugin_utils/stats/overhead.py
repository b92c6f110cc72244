"""From samples to a row for each workload, metric and stack. docs/statistics.md explains the arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypedDict

from ..common.errors import LabError, suggestion
from ..common.printable import printable
from ..model.plan import LINUX, LINUX_AFTER
from ..model.samples import Direction, Occasion, Sample, as_number
from .intervals import (
    Interval,
    SampleSummary,
    finite,
    outliers,
    paired_interval,
    paired_p_value,
    summarize,
    summarize_evenly,
    unpaired_interval,
    unpaired_p_value,
)
from .verdicts import Judgement, Reason, Verdict, correct, equivalence_obstacle, holm, judge_alone

DEFAULT_MARGIN_PCT = 2.0
# Where all rounds give an interval this many times as wide as the pilot promised, the pilot has missed something.
PILOT_DISTRUST = 2
_BRACKET = (LINUX, LINUX_AFTER)

# The baseline's name for each (workload, stack).
Baselines = Mapping[tuple[str, str], str]


class Row(TypedDict):
    """n to cv_pct describe all of the stack's samples. The ratios follow from compared_mean and baseline_mean."""

    workload: str
    metric: str
    stack: str
    baseline: str
    unit: str
    better: Direction
    n: int
    mean: float
    median: float
    stdev: float | None
    cv_pct: float | None
    slowdown: float | None
    overhead_pct: float | None
    change_pct: float | None
    ci_low_pct: float | None
    ci_high_pct: float | None
    n_pairs: int
    verdict: Verdict | None
    compared_mean: float | None
    baseline_mean: float | None
    p_value: float | None
    p_adjusted: float | None
    reason: Reason | None


class Measurements:
    """The samples of one metric of one workload on one stack."""

    def __init__(self, samples: list[Sample], whole: Measurements | None = None) -> None:
        """`whole` is the stack's full set, if these samples are only a part of it."""
        self.samples = samples
        self._whole = whole

    @cached_property
    def values(self) -> list[float]:
        return [sample.value for sample in self.samples]

    @cached_property
    def summary(self) -> SampleSummary:
        return summarize(self.values)

    @cached_property
    def has_outlier(self) -> bool:
        """Whether the stack has one, even in a round that a comparison leaves out."""
        return self._whole.has_outlier if self._whole else bool(outliers(self.values))

    @cached_property
    def by_occasion(self) -> dict[Occasion, Sample]:
        return {occasion: sample for sample in self.samples if (occasion := sample.occasion)}

    @cached_property
    def unpaired(self) -> Measurements:
        """As they count in a comparison that has no pairs."""
        return _Bracket(self.samples) if {sample.stage for sample in self.samples} == set(_BRACKET) else self

    def on(self, occasions: Iterable[Occasion]) -> Measurements:
        return Measurements([self.by_occasion[occasion] for occasion in occasions], self)


class _Bracket(Measurements):
    """Samples from before and after other stages. A steady drift cancels only if both sets weigh the same."""

    @cached_property
    def summary(self) -> SampleSummary:
        return summarize_evenly([[one.value for one in self.samples if one.stage == stage] for stage in _BRACKET])


class _Test(NamedTuple):
    """The interval on a slowdown, and the p-value of the test that it is 1."""

    interval: Interval | None = None
    p_value: float | None = None


class _Comparison(NamedTuple):
    n_pairs: int = 0
    mean: float | None = None
    baseline_mean: float | None = None
    slowdown: float | None = None
    test: _Test = _Test()
    # Why it cannot be `equivalent`.
    obstacle: Reason | None = None


def one_baseline(samples: Sequence[Sample], baseline: str) -> Baselines:
    """Compare every stack with the same one."""
    if not samples:
        raise LabError("There are no samples.")
    stacks = dict.fromkeys(sample.stack for sample in samples)
    if baseline not in stacks:
        raise LabError(
            f"The baseline {baseline!r} is no stack of the samples. {printable(suggestion(baseline, stacks))}"
        )
    return {(sample.workload, sample.stack): baseline for sample in samples}


def validate_margin(margin_pct: object) -> float:
    margin = as_number("margin_pct", margin_pct)
    if margin < 0:
        raise LabError(f"margin_pct is {margin:g}, and must be 0 or more.")
    return margin


def by_metric(samples: Sequence[Sample]) -> Iterator[dict[str, Measurements]]:
    """For each metric of each workload, its stacks: all in the order in which they first appear."""
    workloads: dict[str, dict[str, dict[str, list[Sample]]]] = {}
    for sample in samples:
        workloads.setdefault(sample.workload, {}).setdefault(sample.metric, {}).setdefault(sample.stack, []).append(
            sample
        )
    for metrics in workloads.values():
        for stacks in metrics.values():
            yield {stack: Measurements(found) for stack, found in stacks.items()}


def overhead_rows(
    samples: Sequence[Sample], baselines: Baselines, margin_pct: float, pilot: int | None = None
) -> list[Row]:
    """The rows of `uncorrected_rows`, with Holm's correction over all of them."""
    rows = uncorrected_rows(samples, baselines, margin_pct, pilot)
    correct(rows, holm)
    return rows


def uncorrected_rows(
    samples: Sequence[Sample], baselines: Baselines, margin_pct: float, pilot: int | None = None
) -> list[Row]:
    """Compare validated samples with their baselines. A baseline with no samples gives null overheads.

    Each verdict is that of a comparison that stands alone, so `verdicts.correct` must follow before one is shown.
    `pilot` is the last of the rounds by whose noise the number of rounds was chosen, if it was.
    """
    rows = []
    for stacks in by_metric(samples):
        for stack, own in stacks.items():
            baseline = baselines[own.samples[0].workload, stack]
            rows.append(_row(own, baseline, _compare(own, stacks.get(baseline), pilot), margin_pct))
    return rows


def compare_one(own: Measurements, baseline: Measurements, margin_pct: float, pilot: int | None = None) -> Row:
    """One row as `uncorrected_rows` gives it."""
    return _row(own, baseline.samples[0].stack, _compare(own, baseline, pilot), margin_pct)


def obstacle_between(own: Measurements, baseline: Measurements, n_pairs: int) -> Reason | None:
    """Why these two cannot be called `equivalent` however narrow their interval is, or None if they can."""
    rounds = n_pairs or min(len(own.samples), len(baseline.samples))
    return equivalence_obstacle(rounds, own.has_outlier or baseline.has_outlier)


def _compare(own: Measurements, baseline: Measurements | None, pilot: int | None) -> _Comparison:
    if baseline is None:
        return _Comparison()
    shared = [] if own is baseline else [key for key in own.by_occasion if key in baseline.by_occasion]
    sides = [side.on(shared) if shared else side if own is baseline else side.unpaired for side in (own, baseline)]
    means = _Comparison(len(shared), sides[0].summary.mean, sides[1].summary.mean)

    better = own.samples[0].better
    top, bottom = reversed(sides) if better == "higher" else sides
    # A ratio of negative means would turn worse into better.
    if better == "none" or sides[1].summary.mean <= 0 or bottom.summary.mean <= 0 or top.summary.mean < 0:
        return means
    slowdown = finite(top.summary.mean / bottom.summary.mean)
    if own is baseline or slowdown is None:
        return means._replace(slowdown=slowdown)
    test = _test(top, bottom, bool(shared))
    if pilot and test.interval and slowdown:
        test = _steins(top, bottom, bool(shared), pilot, test.interval) or test
    return means._replace(slowdown=slowdown, test=test, obstacle=obstacle_between(own, baseline, len(shared)))


def _test(
    top: Measurements, bottom: Measurements, is_paired: bool, ratio: float = 1, growths: tuple[float, float] = (1, 1)
) -> _Test:
    """The interval on the ratio of the two means, and the p-value of the test that it is `ratio`."""
    if is_paired:
        return _Test(
            paired_interval(top.values, bottom.values, growths[0]),
            paired_p_value(top.values, bottom.values, ratio, growths[0]),
        )
    return _Test(
        unpaired_interval(top.summary, bottom.summary, growths),
        unpaired_p_value(top.summary, bottom.summary, ratio, growths),
    )


def _steins(top: Measurements, bottom: Measurements, is_paired: bool, pilot: int, plain: Interval) -> _Test | None:
    """Stein's interval and test: around the ratio of all rounds, with the pilot's variance and degrees of freedom.

    None where the plain interval, which is that of all rounds, counts instead.
    """
    pilots = (Measurements([one for one in side.samples if (one.round or 0) <= pilot]) for side in (top, bottom))
    first, second = (side if is_paired else side.unpaired for side in pilots)
    if min(len(first.samples), len(second.samples)) < 2 or min(first.summary.mean, second.summary.mean) <= 0:
        return None
    growths = top.summary.n / first.summary.n, bottom.summary.n / second.summary.n
    shift = (top.summary.mean / bottom.summary.mean) / (first.summary.mean / second.summary.mean)
    # The pilot's interval is multiplied by `shift`, so it then holds 1 if it now holds 1 / shift.
    early = _test(first, second, is_paired, 1 / shift, growths)
    if not early.interval:
        return None
    steins = Interval(early.interval.low * shift, early.interval.high * shift)
    if plain.high - plain.low > PILOT_DISTRUST * (steins.high - steins.low):
        return None
    return _Test(steins, early.p_value)


def _row(own: Measurements, baseline: str, comparison: _Comparison, margin_pct: float) -> Row:
    first, summary = own.samples[0], own.summary
    low, high = map(_percent_over_one, comparison.test.interval or (None, None))
    if low is None or high is None:
        low = high = None
    if first.stack == baseline:
        judgement = Judgement("baseline")
    elif first.better == "none":
        judgement = Judgement(None)
    else:
        judgement = judge_alone(low, high, margin_pct, comparison.obstacle)
    relative_stdev = _ratio(summary.stdev, abs(summary.mean))
    return Row(
        workload=first.workload,
        metric=first.metric,
        stack=first.stack,
        baseline=baseline,
        unit=first.unit,
        better=first.better,
        n=summary.n,
        mean=summary.mean,
        median=summary.median,
        stdev=summary.stdev,
        cv_pct=None if relative_stdev is None else finite(100 * relative_stdev),
        slowdown=comparison.slowdown,
        overhead_pct=_percent_over_one(comparison.slowdown),
        change_pct=_percent_over_one(_ratio(comparison.mean, comparison.baseline_mean)),
        ci_low_pct=low,
        ci_high_pct=high,
        n_pairs=comparison.n_pairs,
        verdict=judgement.verdict,
        compared_mean=comparison.mean,
        baseline_mean=comparison.baseline_mean,
        p_value=comparison.test.p_value,
        p_adjusted=comparison.test.p_value,
        reason=judgement.reason,
    )


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None or bottom <= 0 else top / bottom


def _percent_over_one(ratio: float | None) -> float | None:
    return None if ratio is None else finite(100 * (ratio - 1))
