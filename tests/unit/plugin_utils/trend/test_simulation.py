"""The error rates of a trend, by seeded simulation of runs whose overheads differ from day to day."""

import math
import random
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean, stdev

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.origin import RunStamp
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.estimate import Estimate
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.history import build_trend
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.pooling import RunSlowdown, difference, pooled
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.runs import Labels, Point, Run, SeriesKey
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.setups import Fact

ROUNDS, TRIES = 10, 1000
TRUE_PCT = 10


def observations(generator, runs_by_day, between_days=0.02, between_rounds=0.01, first_day=0, pct=TRUE_PCT):
    """Runs of ROUNDS rounds each. All runs of a day share that day's deviation from the true overhead."""
    found = []
    for offset, runs in enumerate(runs_by_day):
        day = date(2026, 1, 1) + timedelta(days=first_day + offset)
        of_day = math.log1p(pct / 100) + generator.gauss(0, between_days)
        for hour in range(runs):
            error = between_rounds / math.sqrt(ROUNDS)
            seen_error = error * math.sqrt(generator.gammavariate((ROUNDS - 1) / 2, 2) / (ROUNDS - 1))
            estimate = Estimate(generator.gauss(of_day, error), seen_error, ROUNDS - 1)
            found.append(RunSlowdown(f"{day}T{hour:02}:00:00Z", estimate))
    return found


def covers(bounds, pct):
    return bounds[0] <= pct <= bounds[1]


def test_the_interval_is_students_on_the_logarithms():
    logs = [math.log(slowdown) for slowdown in (1.10, 1.14, 1.09, 1.18)]
    result = pooled([RunSlowdown(f"2026-01-0{n}T00:00:00Z", Estimate(log, 1e-4, 9)) for n, log in enumerate(logs, 1)])
    # 3.18245 is the quantile of Student's t at 97.5% with three degrees of freedom.
    half_width = 3.18245 * stdev(logs) / 2
    expected = [100 * math.expm1(fmean(logs) + sign * half_width) for sign in (-1, 1)]
    assert result.bounds_pct == pytest.approx(expected, rel=1e-5)


def test_runs_that_agree_by_luck_are_no_surer_than_their_rounds():
    result = pooled([RunSlowdown(f"2026-01-0{day}T00:00:00Z", Estimate(0.01, 0.03, 9)) for day in (1, 2, 3)])
    assert covers(result.bounds_pct, 0) and result.p_value > 0.5


def test_runs_with_no_error_at_all_give_no_interval():
    assert pooled([RunSlowdown(f"2026-01-0{day}T00:00:00Z", Estimate(0.1, 0, 1)) for day in (1, 2, 3)]) is None


@pytest.mark.parametrize("between_days", [0, 0.02])
@pytest.mark.parametrize("runs_by_day", [[1] * 2, [1] * 3, [1] * 20, [5] * 3, [12, 1, 1, 1]], ids=str)
def test_a_pooled_interval_covers_the_true_overhead(runs_by_day, between_days):
    generator = random.Random(1)
    results = [pooled(observations(generator, runs_by_day, between_days)) for __ in range(TRIES)]
    share = fmean(covers(result.bounds_pct, TRUE_PCT) for result in results)
    # Without differences between days, the rounds' own error often widens the interval.
    assert 0.935 <= share <= (0.97 if between_days else 1)


def test_one_runs_own_interval_does_not_cover_other_days():
    generator = random.Random(1)
    runs = observations(generator, [1] * TRIES)
    assert fmean(covers(run.estimate.bounds_pct(), TRUE_PCT) for run in runs) < 0.4


@pytest.mark.parametrize(
    ("before", "after"),
    [([1] * 3, [1]), ([1] * 20, [1]), ([1] * 5, [1] * 5), ([4] * 3, [8]), ([3, 3], [3, 3])],
    ids=str,
)
def test_the_interval_of_a_change_covers_the_true_growth(before, after):
    generator = random.Random(2)
    results = [
        difference(observations(generator, before), observations(generator, after, first_day=40, pct=21))
        for __ in range(TRIES)
    ]
    assert 0.935 <= fmean(covers(result.bounds_pct, 10) for result in results) <= 0.99


def test_many_runs_on_one_day_against_many_on_another_show_nothing():
    generator = random.Random(3)
    monday, tuesday = observations(generator, [8]), observations(generator, [8], first_day=1)
    assert difference(monday, tuesday) is None
    assert difference(monday[:4], monday[4:]) is not None


def simulated_trend(generator, days, new_kernel_on, growth_pct=0, grows_on=0, count=8):
    """The trend of `count` series with no overhead. That of the first grows on one day, if `growth_pct` is given."""
    setups = [frozenset([Fact("environment", "lab1", "kernel", version)]) for version in "ab"]
    histories = [observations(generator, [1] * days, pct=0) for __ in range(count)]
    runs = []
    for day in range(days):
        stamp, points = RunStamp(str(day), histories[0][day].time), []
        for index, history in enumerate(histories):
            estimate = history[day].estimate
            if index == 0 and day >= grows_on:
                estimate = estimate._replace(log=estimate.log + math.log1p(growth_pct / 100))
            key, setup = SeriesKey(str(index), "time", "vm", "metal"), setups[day >= new_kernel_on]
            points.append(Point(stamp, key, Labels(*key[:3]), 2, {"n_pairs": ROUNDS}, setup, estimate, None, False))
        runs.append(Run(stamp, Path(), "test", "measured", None, {}, [], points))
    return build_trend(runs, [])


def test_a_history_in_which_nothing_changed_seldom_says_otherwise():
    generator = random.Random(4)
    trends = [simulated_trend(generator, 16, new_kernel_on=10, count=4) for __ in range(1000)]
    moves = [[change for event in trend.events for __, change in event.moved] for trend in trends]
    assert fmean(any(change.differences for change in moved) for moved in moves) <= 0.07
    assert fmean(any(not change.differences for change in moved) for moved in moves) <= 0.02
    assert fmean(any(one.is_newest_unusual for one in trend.series) for trend in trends) <= 0.02
    assert fmean(any(one.current.conclusion.shows_difference for one in trend.series) for trend in trends) <= 0.07


@pytest.mark.parametrize("new_kernel_on", [10, 99], ids=["with a new kernel", "with no recorded cause"])
def test_a_growth_of_five_times_the_daily_scatter_is_found_on_its_day(new_kernel_on):
    generator = random.Random(5)
    trends = [simulated_trend(generator, 16, new_kernel_on, growth_pct=10, grows_on=10) for __ in range(60)]
    days = [[one.run.id for one in trend.series[0].changes if one.conclusion.verdict == "worse"] for trend in trends]
    assert fmean(found == ["10"] for found in days) >= 0.9
