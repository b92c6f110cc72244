"""Makes a trend of run directories: sorts each series' points into pools, and finds and judges its changes."""

from __future__ import annotations

import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..common.errors import LabError
from ..report.read.origin import RunStamp
from . import steps
from .duplicates import without_duplicates
from .model import Change, Conclusion, Event, Pool, Trend, TrendSeries, observations_of
from .runs import Labels, LeftOut, Point, Run, SeriesKey, read_runs
from .setups import Setup, differences_between, work_of
from .verdicts import correct, growth_pct, judge_change, judge_pool

_NAMED_IN_ERROR = 5


def read_trend(paths: Iterable[Path]) -> Trend:
    """Read the run directories and return their trend. Raises LabError if none of them gives a run."""
    runs, unread = read_runs(paths)
    if not runs:
        causes = [f"{one.path} is left out. {one.detail}" for one in unread[:_NAMED_IN_ERROR]]
        raise LabError(" ".join(["No run has an overhead to follow.", *causes]))
    distinct, duplicates = without_duplicates(runs)
    return build_trend(distinct, sorted([*unread, *duplicates]))


def build_trend(runs: list[Run], left_out: list[LeftOut]) -> Trend:
    """Return the trend of distinct runs that are in the order of time."""
    all_series = _series_of(runs)
    # Each setup of each series is searched for a step, so each gets an equal share of the chance of a false one.
    searches = sum(len(_by_setup(series.points)) for series in all_series)
    for series in all_series:
        _make_pools(series, steps.SIGNIFICANCE / max(searches, 1))
        for pool in series.pools:
            pool.conclusion = judge_pool(pool, series.margin_pct)
        newest = series.points[-1]
        if not newest.exclusion:
            observations = series.pool_of[newest].observations
            significance = steps.SIGNIFICANCE / len(all_series)
            series.is_newest_unusual = steps.is_last_unusual(observations, significance, series.margin_pct)

    # The present pools are a family of their own, so that a long history makes their verdicts no harder to get.
    current = {series.current for series in all_series}
    pools = [pool for series in all_series for pool in series.pools]
    correct(pool.conclusion for pool in pools if pool in current)
    correct(pool.conclusion for pool in pools if pool not in current)
    correct([conclusion for series in all_series for conclusion in _add_changes_of_setup(series)])
    return Trend(runs, left_out, all_series, _events(runs, all_series))


def _series_of(runs: list[Run]) -> list[TrendSeries]:
    """Return each series with its points. Those of the newest run come first, in its order and with its names."""
    points: dict[SeriesKey, list[Point]] = {point.key: [] for run in reversed(runs) for point in run.points}
    for run in runs:
        for point in run.points:
            points[point.key].append(point)
    # Each run names its own series distinctly, but two runs may give two series the same names.
    uses = Counter(own[-1].labels for own in points.values())
    found = []
    for key, own in points.items():
        exact = Labels(f"{key.workload} ({key.metric})", key.stack, key.baseline)
        found.append(TrendSeries(key, own[-1].labels if uses[own[-1].labels] == 1 else exact, own))
    return found


def _by_setup(points: list[Point]) -> dict[Setup, list[Point]]:
    """Group a series' points by their setups.

    A run without an overhead may not even have reached its hosts. Its point goes with the setup before it.
    """
    setup = next((point.setup for point in points if point.setup), None)
    groups: dict[Setup, list[Point]] = {}
    for point in points:
        setup = point.setup or setup
        if setup:
            groups.setdefault(setup, []).append(point)
    return groups


def _make_pools(series: TrendSeries, significance: float) -> None:
    """Give a series a pool for each of its setups. Each step within a setup starts another pool, and is a change."""
    for setup, points in _by_setup(series.points).items():
        found = steps.find_steps(observations_of(points), significance, series.margin_pct)
        days = [step.day for step in found]
        pools = [Pool(len(series.pools) + index + 1, setup) for index in range(len(found) + 1)]
        for point in points:
            pools[bisect.bisect(days, point.run.created)].points.append(point)
        series.pools += pools
        for step, before, after in zip(found, pools, pools[1:], strict=False):
            growth = growth_pct(before, after) or 0
            # The day was chosen for its large difference, so an interval on that difference would promise too much.
            conclusion = Conclusion(growth, "worse" if growth > 0 else "better", p_value=step.p_value)
            conclusion.p_adjusted = step.p_value * steps.SIGNIFICANCE / significance
            series.changes.append(Change(after.points[0].run, before, after, [], conclusion))


def _add_changes_of_setup(series: TrendSeries) -> Iterable[Conclusion]:
    """Add a change for each run whose setup is not that of the run before it, and return the distinct conclusions.

    Two setups that alternate are compared once in each direction, however often they do.
    """
    conclusions: dict[tuple[Pool, Pool], Conclusion] = {}
    for run, before, after in _moves(series):
        if (before, after) not in conclusions:
            conclusions[before, after] = judge_change(before, after, series.margin_pct)
        differences = differences_between(before.setup, after.setup)
        series.changes.append(Change(run, before, after, differences, conclusions[before, after]))
    return conclusions.values()


def _moves(series: TrendSeries) -> Iterator[tuple[RunStamp, Pool, Pool]]:
    """Yield each run that has another setup than the one before it, with the pool to compare it with, and its own.

    The pool to compare with is the latest that has a figure for the same work. So a run at smoke scale, or one that
    failed, does not hide what happened between the runs on its two sides.
    """
    works = {pool: work_of(pool.setup) for pool in series.pools}
    latest_by_work: dict[Setup, Pool] = {}
    previous = None
    for point in series.points:
        if not point.setup:
            continue
        pool = series.pool_of[point]
        if previous and previous.setup != pool.setup:
            comparable = latest_by_work.get(works[pool], previous)
            yield point.run, previous if comparable.setup == pool.setup else comparable, pool
        if pool.counted:
            latest_by_work[works[pool]] = pool
        previous = pool


def _events(runs: list[Run], all_series: list[TrendSeries]) -> list[Event]:
    by_run: dict[RunStamp, list[tuple[TrendSeries, Change]]] = {run.stamp: [] for run in runs}
    for series in all_series:
        for change in series.changes:
            by_run[change.run].append((series, change))
    with_changes = [(run, changes) for run, changes in by_run.items() if changes]
    return [Event(number, run, changes) for number, (run, changes) in enumerate(with_changes, start=1)]
