"""What a trend holds. `history` fills it in, and `render` reads it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..report.read.origin import RunStamp
from .pooling import RunSlowdown, count_days, mean_pct
from .runs import Labels, LeftOut, Point, Run, SeriesKey
from .setups import ChangedFact, Setup

Verdict = Literal["worse", "better", "equivalent", "inconclusive", "not_compared"]
Reason = Literal["few_runs", "runs_left_out", "noise", "chance", "few_rounds", "other_work"]


@dataclass
class Conclusion:
    """A percentage with its interval and its verdict: a pool's overhead, or its growth from one pool to another."""

    pct: float | None
    verdict: Verdict
    reason: Reason | None = None
    low_pct: float | None = None
    high_pct: float | None = None
    p_value: float | None = None
    p_adjusted: float | None = None

    @property
    def shows_difference(self) -> bool:
        return self.verdict in ("worse", "better")


@dataclass(eq=False)
class Pool:
    """The points of a series that measure the same overhead, from the oldest. `number` counts the series' pools."""

    number: int
    setup: Setup
    points: list[Point] = field(default_factory=list)
    conclusion: Conclusion = field(default_factory=lambda: Conclusion(None, "inconclusive", "few_runs"))

    @cached_property
    def counted(self) -> list[Point]:
        """The points that the pooled figure rests on."""
        return [point for point in self.points if not point.exclusion]

    @cached_property
    def observations(self) -> list[RunSlowdown]:
        return observations_of(self.counted)

    @property
    def overhead_pct(self) -> float | None:
        return mean_pct(self.observations) if self.observations else None

    @property
    def days(self) -> int:
        return count_days(self.observations)

    @property
    def is_indicative(self) -> bool:
        return any(point.is_indicative for point in self.points)


@dataclass(frozen=True, eq=False)
class Change:
    """A series' move to another pool. `run` is the first in that pool. A step has no differences."""

    run: RunStamp
    before: Pool
    after: Pool
    differences: list[ChangedFact]
    conclusion: Conclusion


@dataclass(eq=False)
class TrendSeries:
    """One overhead through time."""

    key: SeriesKey
    labels: Labels
    points: list[Point]
    pools: list[Pool] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # Whether the newest run is too far from the others of its pool for their scatter.
    is_newest_unusual: bool = False

    @property
    def margin_pct(self) -> float:
        """The margin of the newest run, by which all of the series is judged."""
        return self.points[-1].margin_pct

    @cached_property
    def pool_of(self) -> dict[Point, Pool]:
        """The pool of each point. A series that never had an overhead has no pools."""
        return {point: pool for pool in self.pools for point in pool.points}

    @property
    def current(self) -> Pool | None:
        """The pool of the newest run. A run that is too small to publish does not hide one that is not."""
        pools = [self.pool_of[point] for point in reversed(self.points) if point in self.pool_of]
        return next((pool for pool in pools if not pool.is_indicative), pools[0] if pools else None)


@dataclass(frozen=True)
class Event:
    """The changes of all series that first showed in one run. `number` marks them in the figures."""

    number: int
    run: RunStamp
    changes: list[tuple[TrendSeries, Change]]

    @property
    def moved(self) -> list[tuple[TrendSeries, Change]]:
        """The changes that are shown to have moved their overhead, from the largest."""
        moved = [(series, change) for series, change in self.changes if change.conclusion.shows_difference]
        return sorted(moved, key=lambda pair: -abs(pair[1].conclusion.pct or 0))


@dataclass(frozen=True)
class Trend:
    """All that the playbook `trend` says. The runs and the events are in the order of time."""

    runs: list[Run]
    left_out: list[LeftOut]
    series: list[TrendSeries]
    events: list[Event]

    @property
    def damaged(self) -> list[LeftOut]:
        return [one for one in self.left_out if one.cause == "damaged"]


def observations_of(points: list[Point]) -> list[RunSlowdown]:
    """Return the time and the slowdown of each point that counts."""
    return [RunSlowdown(one.run.created, one.estimate) for one in points if one.estimate and not one.exclusion]
