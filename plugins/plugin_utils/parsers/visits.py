"""Parses the report of layercost-visits, the load generator of the role bench_rising_load."""

from __future__ import annotations

from ..model.metric import Metric, ParseError, context, failures, higher_is_better, lower_is_better
from ..model.timeline import LoadInterval, Timeline
from .reading import find_all
from .toolbox_program import require_whole, value

_PROGRAM = "layercost-visits"
_LAYOUT = "1"
_MICROSECONDS = 1e6
_INTERVAL = r"^interval (\d+): step (\d+), offered (\d+), answered (\d+), mean (\d+) us, p95 (\d+) us$"
_FIRST_ANSWER = r"^a server's first answer: (\d+) us$"


def parse(text: str) -> list[Metric]:
    """The metrics of the whole load. The requests of a visit that did not end in time are lost, which is a result.

    A wrong answer is a failure. A latency is that of a whole visit. The percentiles are context, since they cannot
    exceed the timeout.
    """
    whole = timeline(text)
    offered, answered = value(text, "offered"), value(text, "answered")
    seconds = whole["interval"] * len(whole["intervals"])
    if not answered:
        raise ParseError(f"none of its {value(text, 'visits'):.0f} visits ended in time")
    return [
        higher_is_better("throughput", answered / seconds, "ops/s"),
        lower_is_better("latency_mean", value(text, "latency_mean", "us") / _MICROSECONDS, "s"),
        *(context(name, value(text, name, "us") / _MICROSECONDS, "s") for name in ("latency_p50", "latency_p95")),
        context("offered", offered / seconds, "ops/s"),
        context("lost", offered - answered, "count"),
        context("lost_pct", 100 * (offered - answered) / offered, "%"),
        context("late_pct", whole["late_pct"], "%"),
        *failures(round(offered), {"wrong answer": round(value(text, "spoilt by wrong answers"))}),
    ]


def timeline(text: str) -> Timeline:
    """The load and its answers over time. Raises ParseError unless the intervals add up to the totals."""
    require_whole(_PROGRAM, _LAYOUT, text)
    rows = [[int(number) for number in match.groups()] for match in find_all(_INTERVAL, text)]
    if not rows or [row[0] for row in rows] != list(range(1, round(value(text, "intervals")) + 1)):
        raise ParseError("some of its intervals are missing")
    intervals = [
        LoadInterval(
            step=step,
            offered=offered,
            answered=answered,
            latency_mean=mean / _MICROSECONDS,
            latency_p95=p95 / _MICROSECONDS,
        )
        for __, step, offered, answered, mean, p95 in rows
    ]
    totals = sum(one["offered"] for one in intervals), sum(one["answered"] for one in intervals)
    if totals != (value(text, "offered"), value(text, "answered")):
        raise ParseError("its intervals do not add up to its totals")
    if not all(one["offered"] >= max(one["answered"], 1) for one in intervals):
        raise ParseError("an interval has no requests, or more answers than requests")
    seconds, visits = value(text, "each interval", "s"), value(text, "visits")
    if seconds <= 0 or visits <= 0:
        raise ParseError("it took no time or made no visit, so nothing was measured")
    return Timeline(
        interval=seconds,
        intervals=intervals,
        late_pct=100 * value(text, "visits begun late") / visits,
        cold_servers=round(value(text, "servers not warm")),
        first_answers=sorted(round(int(match[1]) / _MICROSECONDS, 2) for match in find_all(_FIRST_ANSWER, text)),
    )
