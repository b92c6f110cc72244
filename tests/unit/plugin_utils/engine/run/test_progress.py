import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import progress
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Trial


@pytest.fixture
def times_left(make_lab, monkeypatch):
    """A function that runs trials of these durations, and returns the seconds left that each progress line shows.

    Each trial is of another workload, and is estimated at 1 s.
    """
    monkeypatch.setattr(progress, "estimated_seconds", lambda *__: 1)
    plan = make_lab(workloads=[{"benchmark": "script", "measure": f"echo {number}"} for number in range(4)]).plan
    trials = [Trial("id", series, 1) for series in plan.series]

    def run(*durations):
        shown, lines = progress.Progress(plan, "lab1"), []
        shown.expect(len(trials), trials)
        for trial, seconds in zip(trials, [*durations, 0], strict=False):
            lines.append(shown.begin([trial]))
            shown.end(trial, seconds)
        return [int(re.search(r", (\d+) s left", line)[1]) for line in lines]

    return run


def test_a_slow_target_delays_the_series_that_have_yet_to_run_there(times_left):
    assert times_left(11, 11, 11) == [4, 33, 22, 11]


def test_one_long_workload_says_nothing_of_the_others(times_left):
    assert times_left(1, 50, 1) == [4, 3, 2, 1]


def test_a_quick_trial_does_not_shorten_the_others(times_left):
    assert times_left(0) == [4, 3]


def test_each_trial_is_followed_by_its_value(make_lab):
    lab = make_lab(rounds=2)
    lab.drive()
    assert lab.shown[1::2] == ["  value: 5.000 count"] * 2


def test_a_round_in_turns_has_the_value_of_each_stack_that_gave_one(make_lab):
    plan = make_lab().plan
    values = {"b/docker": [2.5e-7], "a/native": [1.25e-7], "c/failed": []}
    entries = [
        {"stack": stack, "metrics": [{"metric": "value", "value": value, "unit": "s"} for value in found]}
        for stack, found in values.items()
    ]
    line = progress.Progress(plan, "lab1").values(plan.series[0], entries)
    assert line == "  value: 125.0 ns on a/native, 250.0 ns on b/docker"
