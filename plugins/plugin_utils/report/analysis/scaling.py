"""What happened over time under a rising load, and how long an autoscaler took. docs/autoscaling.md has the method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TypedDict

from ...model import flags
from ...model.flags import Flag
from ...model.plan import Stack
from ...model.timeline import AUTOSCALER_TOLERANCE, Timeline
from ...stats.intervals import mean_half_width, summarize
from ..model import Results, series_name

# No autoscaler starts a replica sooner after a rise of the load. One that starts sooner answers the step before.
_LEAST_REACTION_SECONDS = 5


class TrialMean(TypedDict):
    """A mean over trials of a value that cannot be negative, with its 95% interval. One trial gives no interval."""

    mean: float
    ci_low: float | None
    ci_high: float | None


class ScaleUp(TypedDict):
    """How the autoscaler reacted in one trial.

    The times count from the start of `step`, the step of the load that took the replicas above their target.
    """

    round: int
    step: int
    # Until the first added replica started, until the first answered a request, and until the last did.
    started_seconds: float
    seconds: float
    last_seconds: float
    # The lost requests among those that were due within `seconds`.
    lost: float


class Curves(TypedDict):
    """The mean over a series' trials of each interval. `replicas` are those that serve, and `cpus` what all use."""

    interval: float
    offered: list[float]
    throughput: list[float]
    latency_mean: list[float]
    latency_p95: list[float]
    replicas: list[float] | None
    cpus: list[float] | None


class Scaling(TypedDict):
    """One workload on one stack under a rising load.

    `scale_up_seconds` and `lost_while_scaling` are means over `scale_ups`. They are None if there are none, or if those
    count from different steps.
    """

    workload: str
    stack: str
    trials: int
    has_autoscaler: bool
    throughput: float
    latency_mean: float
    lost: TrialMean
    lost_pct: float
    # The mean of the trials' largest numbers of serving replicas, and of the CPUs that the replicas used.
    most_replicas: float | None
    cpus: float | None
    scale_up_seconds: TrialMean | None
    lost_while_scaling: TrialMean | None
    scale_ups: list[ScaleUp]
    over_time: Curves


def scalings(results: Results) -> list[Scaling]:
    """Return an entry for each series whose trials have timelines."""
    return [_scaling(*series, results.stacks[series], by_round) for series, by_round in results.timelines.items()]


def scaling_flags(entries: Sequence[Scaling]) -> Iterator[Flag]:
    """Yield a flag for each autoscaler that did not scale up in some trial, or not in the same step in all."""
    for entry in entries:
        subject = series_name(entry["workload"], entry["stack"])
        if len(steps := sorted({up["step"] for up in entry["scale_ups"]})) > 1:
            detail = (
                f"The autoscaler reacted to step {steps[0]} in some trials, and to step {steps[-1]} in others. "
                "Change rate or peak_rate, so that no step lies near its target."
            )
            yield flags.UNCLEAR_RISE.about(subject, detail)
        if entry["has_autoscaler"] and (missed := entry["trials"] - len(entry["scale_ups"])):
            detail = (
                f"In {missed} of {entry['trials']} trials, no added replica answered before the load ended. "
                "Raise peak_rate or step_duration."
            )
            yield flags.NOT_SCALED.about(subject, detail)


def _scaling(workload: str, name: str, stack: Stack, by_round: dict[int, Timeline]) -> Scaling:
    timelines = list(by_round.values())
    curves = _curves(stack, timelines)
    offered = [sum(one["offered"] for one in timeline["intervals"]) for timeline in timelines]
    lost = [sum(one["offered"] - one["answered"] for one in timeline["intervals"]) for timeline in timelines]
    waited = sum(one["latency_mean"] * one["offered"] for timeline in timelines for one in timeline["intervals"])
    ups = [up for number, timeline in by_round.items() if (up := _scale_up(stack, number, timeline))]
    has_one_rise = len({up["step"] for up in ups}) == 1
    return Scaling(
        workload=workload,
        stack=name,
        trials=len(timelines),
        has_autoscaler=bool(stack.max_replicas),
        throughput=fmean(curves["throughput"]),
        latency_mean=waited / sum(offered),
        lost=_mean(lost),
        lost_pct=100 * sum(lost) / sum(offered),
        most_replicas=fmean(len(_serving_since(stack, one)) for one in timelines) if curves["replicas"] else None,
        cpus=fmean(curves["cpus"]) if curves["cpus"] else None,
        scale_up_seconds=_mean([up["seconds"] for up in ups]) if has_one_rise else None,
        lost_while_scaling=_mean([up["lost"] for up in ups]) if has_one_rise else None,
        scale_ups=ups,
        over_time=curves,
    )


def _scale_up(stack: Stack, number: int, timeline: Timeline) -> ScaleUp | None:
    """Return how the autoscaler reacted in a round's trial, or None if no replica that it added answered."""
    added = timeline.get("replicas", [])[stack.replicas :]
    serving = _serving_since(stack, timeline)[stack.replicas :]
    if not (added and serving):
        return None
    step = _step_above_target(stack, timeline, added[0]["started"] - _LEAST_REACTION_SECONDS)
    seconds = timeline["interval"]
    rise = seconds * sum(one["step"] < step for one in timeline["intervals"])
    lost = 0.0
    for index, one in enumerate(timeline["intervals"]):
        # The interval in which the replica first answered counts in part.
        overlap = min((index + 1) * seconds, serving[0]) - max(index * seconds, rise)
        lost += (one["offered"] - one["answered"]) * max(overlap, 0) / seconds
    return ScaleUp(
        round=number,
        step=step,
        started_seconds=round(added[0]["started"] - rise, 2),
        seconds=round(serving[0] - rise, 2),
        last_seconds=round(serving[-1] - rise, 2),
        lost=round(lost),
    )


def _step_above_target(stack: Stack, timeline: Timeline, until: float) -> int:
    """Return the first step in which the first replicas' mean use of CPU was enough for the autoscaler to act.

    Only the load up to `until` counts. If no step's mean is enough, a peak within the step of that time made it act.
    """
    enough = AUTOSCALER_TOLERANCE * (stack.replicas or 0) * (stack.cpus or 0) * (stack.target_cpu_pct or 0) / 100
    by_step: dict[int, list[float]] = {}
    for index, (one, cpus) in enumerate(zip(timeline["intervals"], timeline["cpus"], strict=True)):
        if index * timeline["interval"] <= max(until, 0):
            by_step.setdefault(one["step"], []).append(cpus)
    return next((step for step, used in by_step.items() if fmean(used) > enough), max(by_step))


def _curves(stack: Stack, timelines: Sequence[Timeline]) -> Curves:
    seconds = timelines[0]["interval"]
    # For each interval, that interval of every trial.
    columns = list(zip(*(timeline["intervals"] for timeline in timelines), strict=True))
    curves = Curves(
        interval=seconds,
        offered=[_short_mean([one["offered"] / seconds for one in column]) for column in columns],
        throughput=[_short_mean([one["answered"] / seconds for one in column]) for column in columns],
        latency_mean=[_short_mean([one["latency_mean"] for one in column]) for column in columns],
        latency_p95=[_short_mean([one["latency_p95"] for one in column]) for column in columns],
        replicas=None,
        cpus=None,
    )
    if "replicas" in timelines[0]:
        serving = [time for timeline in timelines for time in _serving_since(stack, timeline)]
        middles = ((index + 0.5) * seconds for index in range(len(columns)))
        curves["replicas"] = [sum(time <= middle for time in serving) / len(timelines) for middle in middles]
        curves["cpus"] = [_short_mean(column) for column in zip(*(one["cpus"] for one in timelines), strict=True)]
    return curves


def _serving_since(stack: Stack, timeline: Timeline) -> list[float]:
    """Return from when each replica served, in rising order: the first ones from 0, an added one from its first answer.

    The client's view is the one that counts, since a replica gets requests only some time after it is ready.
    """
    first_count = stack.replicas or 0
    end = timeline["interval"] * len(timeline["intervals"])
    return [0.0] * first_count + [time for time in timeline["first_answers"][first_count:] if time < end]


def _short_mean(values: Sequence[float]) -> float:
    """Return a mean without the digits that would only make report.json long."""
    return round(fmean(values), 6)


def _mean(values: Sequence[float]) -> TrialMean:
    summary = summarize(values)
    half_width = mean_half_width(summary)
    if half_width is None:
        return TrialMean(mean=summary.mean, ci_low=None, ci_high=None)
    return TrialMean(mean=summary.mean, ci_low=max(summary.mean - half_width, 0), ci_high=summary.mean + half_width)
