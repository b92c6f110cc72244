"""Compares samples with their baselines, and gives a row for each workload, metric and stack.

docs/statistics.md explains the arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypedDict

from ..common.errors import LabError, suggestion
from ..common.printable import printable
from ..model.plan import LINUX, LINUX_AFTER
from ..model.samples import Direction, Occasion, Sample, as_number
from .boots import LEAST_BOOTS, by_boot
from .intervals import (
    Interval,
    SampleSummary,
    finite,
    log_p_value,
    outliers,
    paired_interval,
    paired_p_value,
    summarize,
    summarize_evenly,
    unpaired_interval,
    unpaired_p_value,
)
from .rounding import rounding_factors
from .verdicts import Judgement, Reason, Verdict, correct, equivalence_obstacle, holm, judge_alone, withhold

DEFAULT_MARGIN_PCT = 2.0
# If the interval of all rounds is more than this many times as wide as the pilot predicted, the pilot has missed some
# noise, and its variance is not used.
MAX_WIDTH_OVER_PILOT = 2
# The two stages in which a baseline runs: before and after the other stages of its machine.
_BASELINE_STAGES = (LINUX, LINUX_AFTER)

# The baseline's name for each (workload, stack).
Baselines = Mapping[tuple[str, str], str]


class Row(TypedDict):
    """The comparison of one stack with its baseline, in one metric of one workload.

    The fields from `n` to `cv_pct` describe all of the stack's samples. The ratios follow from `compared_mean` and
    `baseline_mean`, which cover only the paired samples if there are any. The filter `overhead` documents each field.
    """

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
    n_boots: int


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
    def has_boots(self) -> bool:
        return any(sample.boot or sample.guest_boot for sample in self.samples)

    @cached_property
    def outlying(self) -> list[Sample]:
        """The stack's outliers, even those in rounds that this comparison leaves out."""
        return self._whole.outlying if self._whole else [self.samples[index] for index in outliers(self.values)]

    @cached_property
    def by_occasion(self) -> dict[Occasion, Sample]:
        """The samples that have a round, and can therefore be paired, by their machine, stage and round."""
        return {occasion: sample for sample in self.samples if (occasion := sample.occasion)}

    @cached_property
    def unpaired(self) -> Measurements:
        """These samples, weighted for a comparison that has no pairs."""
        if {sample.stage for sample in self.samples} == set(_BASELINE_STAGES):
            return _BeforeAndAfter(self.samples)
        return self

    def on(self, occasions: Iterable[Occasion]) -> Measurements:
        """Only the samples of these occasions, in that order."""
        return Measurements([self.by_occasion[occasion] for occasion in occasions], self)


class _BeforeAndAfter(Measurements):
    """A baseline's samples from before and after other stages.

    The two sets weigh the same in the summary, because only then does a steady drift cancel.
    """

    @cached_property
    def summary(self) -> SampleSummary:
        return summarize_evenly(
            [[one.value for one in self.samples if one.stage == stage] for stage in _BASELINE_STAGES]
        )


class _Test(NamedTuple):
    """The interval on a slowdown, and the p-value of the test that it is 1."""

    interval: Interval | None = None
    p_value: float | None = None


class _Comparison(NamedTuple):
    """The numbers of a row that depend on the baseline. Those that cannot be computed keep their defaults."""

    n_pairs: int = 0
    mean: float | None = None
    baseline_mean: float | None = None
    slowdown: float | None = None
    test: _Test = _Test()
    # Why the verdict cannot be `equivalent`, however narrow the interval is.
    obstacle: Reason | None = None
    # The number of boots if those are the unit of the interval, and otherwise 0.
    n_boots: int = 0


def one_baseline(samples: Sequence[Sample], baseline: str) -> Baselines:
    """The baselines that compare every stack with `baseline`. Raises LabError if no sample is of that stack."""
    if not samples:
        raise LabError("There are no samples.")
    stacks = dict.fromkeys(sample.stack for sample in samples)
    if baseline not in stacks:
        raise LabError(
            f"The baseline {baseline!r} is no stack of the samples. {printable(suggestion(baseline, stacks))}"
        )
    return {(sample.workload, sample.stack): baseline for sample in samples}


def validate_margin(margin_pct: object) -> float:
    """The margin as a number. Raises LabError unless it is 0 or more."""
    margin = as_number("margin_pct", margin_pct)
    if margin < 0:
        raise LabError(f"margin_pct is {margin:g}, and must be 0 or more.")
    return margin


def by_metric(samples: Sequence[Sample]) -> Iterator[dict[str, Measurements]]:
    """Yield, for each metric of each workload, the measurements by stack. The order is that of first appearance."""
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
        for stack, measured in stacks.items():
            baseline = baselines[measured.samples[0].workload, stack]
            rows.append(_row(measured, baseline, _compare(measured, stacks.get(baseline), pilot), margin_pct))
    return rows


def compare_one(measured: Measurements, baseline: Measurements, margin_pct: float, pilot: int | None = None) -> Row:
    """Compare two stacks, and return a row like those of `uncorrected_rows`."""
    return _row(measured, baseline.samples[0].stack, _compare(measured, baseline, pilot), margin_pct)


def equivalence_obstacle_between(measured: Measurements, baseline: Measurements, n_pairs: int) -> Reason | None:
    """Why these two cannot be called `equivalent` however narrow their interval is, or None if they can."""
    rounds = n_pairs or min(len(measured.samples), len(baseline.samples))
    return equivalence_obstacle(rounds, _has_own_outlier(measured, baseline))


def _has_own_outlier(measured: Measurements, baseline: Measurements) -> bool:
    """Whether either stack has an outlier that the other does not share.

    If both were slow in one round and their ratio was as usual, the machine was slow, and neither stack stalled.
    """
    outlying = {sample.occasion for sample in (*measured.outlying, *baseline.outlying)}
    if not outlying:
        return False
    paired = [key for key in measured.by_occasion if key in baseline.by_occasion and baseline.by_occasion[key].value]
    ratios = [measured.by_occasion[key].value / baseline.by_occasion[key].value for key in paired]
    usual = set(paired) - {paired[index] for index in outliers(ratios)}
    return not outlying <= usual


def _compare(measured: Measurements, baseline: Measurements | None, pilot: int | None) -> _Comparison:
    """Compare a stack with its baseline, on their paired samples if they have any, and otherwise on all."""
    if baseline is None:
        return _Comparison()
    is_baseline = measured is baseline
    shared = [] if is_baseline else [key for key in measured.by_occasion if key in baseline.by_occasion]
    if shared:
        of_stack, of_baseline = measured.on(shared), baseline.on(shared)
    elif is_baseline:
        of_stack, of_baseline = measured, baseline
    else:
        of_stack, of_baseline = measured.unpaired, baseline.unpaired
    means = _Comparison(len(shared), of_stack.summary.mean, of_baseline.summary.mean)

    # The slowdown is top / bottom. It is above 1 if the stack is worse, whichever direction is better.
    better = measured.samples[0].better
    if better == "higher":
        top, bottom = of_baseline, of_stack
    else:
        top, bottom = of_stack, of_baseline
    # A ratio of negative means would turn worse into better.
    if better == "none" or of_baseline.summary.mean <= 0 or bottom.summary.mean <= 0 or top.summary.mean < 0:
        return means
    slowdown = finite(top.summary.mean / bottom.summary.mean)
    if is_baseline or slowdown is None:
        return means._replace(slowdown=slowdown)
    compared = means._replace(slowdown=slowdown, obstacle=equivalence_obstacle_between(measured, baseline, len(shared)))
    knows_boots = top.has_boots or bottom.has_boots
    rounding = rounding_factors(top.values, bottom.values)
    if knows_boots and (reduced := by_boot(top.samples, bottom.samples, bool(shared))):
        compared = compared._replace(n_boots=reduced.boots)
        if reduced.boots == 1:
            return compared
        top, bottom = Measurements(reduced.first), Measurements(reduced.second)
    test = _test(top, bottom, bool(shared))
    if pilot and test.interval and slowdown:
        test = _stein_test(top, bottom, bool(shared), pilot, test.interval) or test
    elif compared.n_boots and test.p_value and (p_of_logs := log_p_value(top.values, bottom.values, bool(shared))):
        # Near a ratio of 1, where false verdicts arise, the two tests are all but the same.
        test = test._replace(p_value=min(test.p_value, p_of_logs))
    return compared._replace(test=_widened(test, rounding))


def _widened(test: _Test, rounding: Interval) -> _Test:
    """The test, with its interval widened by the factors that rounding may hide."""
    if not test.interval or rounding == (1, 1):
        return test
    interval = Interval(test.interval.low * rounding.low, test.interval.high * rounding.high)
    return _Test(interval, 1.0 if interval.low <= 1 <= interval.high else test.p_value)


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


def _stein_test(top: Measurements, bottom: Measurements, is_paired: bool, pilot: int, plain: Interval) -> _Test | None:
    """Stein's interval and test: around the ratio of all rounds, with the pilot's variance and degrees of freedom.

    `plain` is the ordinary interval of all rounds. Returns None where that one must be used instead: if the pilot gives
    no interval, or one that is far narrower.
    """
    pilot_top = _pilot_part(top, is_paired, pilot)
    pilot_bottom = _pilot_part(bottom, is_paired, pilot)
    if (
        min(len(pilot_top.samples), len(pilot_bottom.samples)) < 2
        or min(pilot_top.summary.mean, pilot_bottom.summary.mean) <= 0
    ):
        return None
    growths = top.summary.n / pilot_top.summary.n, bottom.summary.n / pilot_bottom.summary.n
    shift = (top.summary.mean / bottom.summary.mean) / (pilot_top.summary.mean / pilot_bottom.summary.mean)
    # The pilot's interval is multiplied by `shift` below. The result contains 1 if the original contains 1 / shift.
    pilot_test = _test(pilot_top, pilot_bottom, is_paired, 1 / shift, growths)
    if not pilot_test.interval:
        return None
    interval = Interval(pilot_test.interval.low * shift, pilot_test.interval.high * shift)
    if plain.high - plain.low > MAX_WIDTH_OVER_PILOT * (interval.high - interval.low):
        return None
    return _Test(interval, pilot_test.p_value)


def _pilot_part(measurements: Measurements, is_paired: bool, pilot: int) -> Measurements:
    """The samples of the rounds up to `pilot`."""
    part = Measurements([sample for sample in measurements.samples if (sample.round or 0) <= pilot])
    return part if is_paired else part.unpaired


def _row(measured: Measurements, baseline: str, comparison: _Comparison, margin_pct: float) -> Row:
    first = measured.samples[0]
    summary = measured.summary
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
    row = Row(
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
        n_boots=comparison.n_boots,
    )
    if 0 < comparison.n_boots < LEAST_BOOTS:
        withhold(row, "few_boots")
    return row


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None or bottom <= 0 else top / bottom


def _percent_over_one(ratio: float | None) -> float | None:
    return None if ratio is None else finite(100 * (ratio - 1))


def first_sample(by_stack: Mapping[str, Measurements]) -> Sample:
    """Return one sample of a group from `by_metric`. All samples there have the same workload, metric and unit."""
    return next(iter(by_stack.values())).samples[0]
