"""Adaptive rounds, through the engine and into the report."""

import itertools
import json
from collections import Counter

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import retries, scheduler
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.tests.unit.plugin_utils.engine.conftest import Lab, plan_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import plan, refusal
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited

NOISE = {"calm": 0.001, "noisy": 0.015, "wild": 0.1, "mild": 0.009, "costly": 0.03}


@pytest.fixture
def make(tmp_path):
    def lab(order=("noisy", "calm"), **rounds):
        workloads = [{"benchmark": "script", "name": name, "measure": f"echo @{name}@"} for name in order]
        return Lab(
            tmp_path, {"target": ["lab1", "vm"]}, rounds={"min": 5, "precision_pct": 2, **rounds}, workloads=workloads
        )

    return lab


def drive(lab, seconds=None):
    """Run the trials. The guest's results alternate above and below the host's, by twice the workload's NOISE."""
    signs = itertools.cycle([1, -1])

    def answer(host, commands, reply):
        if "measure" in commands:
            noise = next(share for name, share in NOISE.items() if f"@{name}@" in lab.scripts[-1].text)
            cost = 0.5 if "@costly@" in lab.scripts[-1].text else 0
            # A round number that never varies would count as rounded.
            value = 100.0001 * (1 + (cost + 2 * noise * next(signs) if host == "vm" else 0))
            reply.files["measure.out"] = json.dumps(
                [{"metric": "value", "value": value, "unit": "s", "better": "lower"}]
            ).encode()
            if seconds is not None:
                seconds[0] += 10

    while not lab.drive(answer):
        pass
    rounds = Counter(entry["workload"] for entry in lab.journal if entry["stack"] == "vm/native")
    return dict(rounds), build_report(*read_results(lab.run))


@pytest.mark.parametrize("passes", [2000, 7])
def test_each_workload_gets_the_rounds_that_it_needs(make, monkeypatch, passes):
    monkeypatch.setattr(scheduler, "PASSES_PER_LOOP", passes)
    lab = make(max=50)
    rounds, report = drive(lab)
    # The pilot's standard deviation is 3.29% of 100.6, and t is 2.776: (2.776 * 3.27 / 2) ** 2 is 20.6.
    assert rounds == {"noisy": 21, "calm": 5}
    assert [name for name, __ in itertools.groupby(entry["workload"] for entry in lab.journal)] == [
        "noisy",
        "calm",
        "noisy",
    ]
    assert report.complete and report.results.trials["planned"] == 52
    assert [one["more_rounds"] for one in report.precision] == [0, 0]


def test_a_precision_that_is_not_reached_says_how_many_more_and_a_resume_runs_them(make):
    lab = make(max=12)
    rounds, report = drive(lab)
    (flag,) = (flag for flag in report.flags if flag["flag"] == "imprecise")
    assert (rounds["noisy"], flag["subject"]) == (12, "noisy")
    assert "is 2.62%. That would take about 9 more." in flag["detail"]

    lab.experiment["rounds"]["max"] = 50
    lab.plan = plan_of(lab.experiment)
    lab.resume()
    rounds, report = drive(lab)
    assert rounds == {"noisy": 21, "calm": 5} and len(lab.journal) == 52
    assert "imprecise" not in {flag["flag"] for flag in report.flags}


def test_a_resume_also_runs_the_rounds_that_a_stall_after_the_pilot_calls_for(make):
    lab = make(["noisy"], max=22)
    drive(lab)

    def stall(entry):
        entry["metrics"][0]["value"] *= 1 + ((entry["stack"], entry["round"]) == ("vm/native", 12))

    (wanted,) = build_report(*read_results(edited(lab.run, stall))).precision
    lab.experiment["rounds"]["max"] = 40
    lab.plan = plan_of(lab.experiment)
    lab.resume()
    assert (wanted["more_rounds"] > 100, drive(lab)[0]) == (True, {"noisy": 40})


@pytest.mark.parametrize(
    ("order", "budget", "expected"),
    [
        # A round takes 20 s, and a pilot 100 s.
        (("noisy", "calm"), 400, {"noisy": 15, "calm": 5}),
        (("calm", "noisy"), 400, {"noisy": 15, "calm": 5}),
        (("wild", "noisy"), 400, {"wild": 10, "noisy": 10}),
        (("wild", "mild"), 400, {"wild": 12, "mild": 8}),
        # A cost of 50% is beyond doubt, and only gets what the others leave.
        (("costly", "noisy"), 400, {"costly": 5, "noisy": 15}),
        (("costly", "mild"), 400, {"costly": 12, "mild": 8}),
        (("wild", "noisy"), 150, {"wild": 5, "noisy": 5}),
    ],
)
def test_the_budget_goes_where_the_doubt_is_whatever_the_order(make, monkeypatch, order, budget, expected):
    seconds = [0.0]
    monkeypatch.setattr(retries.time, "monotonic", lambda: seconds[0])
    assert drive(make(order, time_budget=budget), seconds)[0] == expected


@pytest.mark.parametrize(
    ("workloads", "minutes"), [("{benchmark: linpack}", 5), ("{benchmark: linpack, duration: 60}", 31)]
)
def test_without_rounds_an_experiment_is_adaptive_within_a_budget_that_the_plan_prints(workloads, minutes):
    planned = plan(workloads=workloads)
    assert (planned.rounds, planned.adaptive.precision_pct, planned.adaptive.time_budget) == (10, 2, 60 * minutes)
    assert f"within a budget of {minutes} min" in describe(planned)
    assert (plan(more="rounds: 10").adaptive, plan(scale="smoke").adaptive) == (None, None)


def test_the_plan_says_the_most_that_it_may_take():
    text = describe(plan(more="rounds: {min: 5, max: 50, precision_pct: 1.5, time_budget: 2h}"))
    assert "a precision of 1.5%." in text and "At most 50 rounds, and within a budget of 2 h 0 min" in text


@pytest.mark.parametrize(
    ("rounds", "cause"),
    [
        ("min: 20, max: 10", "rounds.min: 20 is too large"),
        ("min: 2", "the least is 3"),
        ("budget: 1h", "Did you mean 'time_budget'"),
        ("max: 2000000", "a plan holds at most"),
    ],
)
def test_refusals(rounds, cause):
    assert cause in refusal(plan, more=f"rounds: {{precision_pct: 2, {rounds}}}")
