"""From samples to a row for each workload, metric and stack. docs/statistics.md explains the arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from .errors import LabError, suggestion
from .plan.model import LINUX, LINUX_AFTER
from .printable import printable
from .samples import Direction, Occasion, Sample, as_number
from .statistics import Interval, Summary, finite, paired_interval, summarize, summarize_evenly, unpaired_interval

DEFAULT_MARGIN_PCT = 2.0
# Where all rounds give an interval this many times as wide as the pilot promised, the pilot has missed something.
PILOT_DISTRUST = 2
_BRACKET = (LINUX, LINUX_AFTER)

Verdict = Literal["baseline", "equivalent", "worse", "better", "inconclusive"]
# The baseline's name for each (workload, stack).
Baselines = Mapping[tuple[str, str], str]


class Row(TypedDict):
    """n to cv_pct describe all of the stack's samples. The ratios follow from the last two fields."""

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


class Measurements:
    """The samples of one metric of one workload on one stack."""

    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples

    @cached_property
    def values(self) -> list[float]:
        return [sample.value for sample in self.samples]

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.values)

    @cached_property
    def by_occasion(self) -> dict[Occasion, Sample]:
        return {occasion: sample for sample in self.samples if (occasion := sample.occasion)}

    @cached_property
    def unpaired(self) -> Measurements:
        """As they count in a comparison that has no pairs."""
        return _Bracket(self.samples) if {sample.stage for sample in self.samples} == set(_BRACKET) else self

    def on(self, occasions: Iterable[Occasion]) -> Measurements:
        return Measurements([self.by_occasion[occasion] for occasion in occasions])


class _Bracket(Measurements):
    """Samples from before and after other stages. A steady drift cancels only if both sets weigh the same."""

    @cached_property
    def summary(self) -> Summary:
        return summarize_evenly([[one.value for one in self.samples if one.stage == stage] for stage in _BRACKET])


class _Comparison(NamedTuple):
    n_pairs: int = 0
    mean: float | None = None
    baseline_mean: float | None = None
    slowdown: float | None = None
    interval: Interval | None = None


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
    """Compare validated samples with their baselines. A baseline with no samples gives null overheads.

    `pilot` is the last of the rounds by whose noise the number of rounds was chosen, if it was.
    """
    rows = []
    for stacks in by_metric(samples):
        for stack, own in stacks.items():
            baseline = baselines[own.samples[0].workload, stack]
            rows.append(_row(own, baseline, _compare(own, stacks.get(baseline), pilot), margin_pct))
    return rows


def compare_one(own: Measurements, baseline: Measurements, margin_pct: float, pilot: int | None = None) -> Row:
    return _row(own, baseline.samples[0].stack, _compare(own, baseline, pilot), margin_pct)


def verdict(low_pct: float | None, high_pct: float | None, margin_pct: float) -> Verdict:
    if low_pct is None or high_pct is None:
        return "inconclusive"
    if -margin_pct <= low_pct and high_pct <= margin_pct:
        return "equivalent"
    if low_pct > 0:
        return "worse"
    return "better" if high_pct < 0 else "inconclusive"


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
    interval = None if own is baseline else _interval(top, bottom, bool(shared))
    if pilot and interval and slowdown:
        interval = _steins(top, bottom, bool(shared), pilot, interval)
    return means._replace(slowdown=slowdown, interval=interval)


def _interval(
    top: Measurements, bottom: Measurements, is_paired: bool, growths: tuple[float, float] = (1, 1)
) -> Interval | None:
    if is_paired:
        return paired_interval(top.values, bottom.values, growths[0])
    return unpaired_interval(top.summary, bottom.summary, growths)


def _steins(top: Measurements, bottom: Measurements, is_paired: bool, pilot: int, plain: Interval) -> Interval:
    """Stein's interval: around the ratio of all rounds, with the pilot's variance and degrees of freedom."""
    pilots = (Measurements([one for one in side.samples if (one.round or 0) <= pilot]) for side in (top, bottom))
    first, second = (side if is_paired else side.unpaired for side in pilots)
    if min(len(first.samples), len(second.samples)) < 2 or min(first.summary.mean, second.summary.mean) <= 0:
        return plain
    growths = top.summary.n / first.summary.n, bottom.summary.n / second.summary.n
    if not (early := _interval(first, second, is_paired, growths)):
        return plain
    shift = (top.summary.mean / bottom.summary.mean) / (first.summary.mean / second.summary.mean)
    steins = Interval(early.low * shift, early.high * shift)
    return plain if plain.high - plain.low > PILOT_DISTRUST * (steins.high - steins.low) else steins


def _row(own: Measurements, baseline: str, comparison: _Comparison, margin_pct: float) -> Row:
    first, summary = own.samples[0], own.summary
    low, high = map(_percent_over_one, comparison.interval or (None, None))
    if low is None or high is None:
        low = high = None
    judged = None if first.better == "none" else verdict(low, high, margin_pct)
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
        verdict="baseline" if first.stack == baseline else judged,
        compared_mean=comparison.mean,
        baseline_mean=comparison.baseline_mean,
    )


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None or bottom <= 0 else top / bottom


def _percent_over_one(ratio: float | None) -> float | None:
    return None if ratio is None else finite(100 * (ratio - 1))
