import json
from xml.etree import ElementTree

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.budgets import budget_claims
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.checks import judge
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.growth import Growth
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.outputs import (
    Comparison,
    json_text,
    junit_text,
    terminal_text,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.place import Given
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import refusal
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run, slowdown

STACKS = "{target: [lab1, alpine1], runtime: [native, docker], storage: [bind, volume]}"


@pytest.fixture
def report(tmp_path):
    def make(workloads="{benchmark: iozone}", stacks=STACKS, **options):
        return build_report(*read_results(simulated_run(tmp_path, stacks, workloads, **options)))

    return make


def compared(before, after, is_strict=False, **options):
    growth = Growth(before, after, **{"threshold_pct": 2} | options)
    return Comparison("before", "after", judge(growth.claims()), growth.differences(), is_strict)


def failing(comparison):
    return {(check["kind"], check["stack"], check["status"]) for check in comparison.failures}


def test_an_overhead_that_has_grown_fails_and_no_other(report):
    after = report(cost=lambda stack: slowdown(stack) * (1.1 if stack.name == "alpine1/docker/volume" else 1), seed=2)
    after.results.environments["lab1"]["kernel"] = "6.12.0"
    comparison = compared(report(), after)
    assert failing(comparison) == {("overhead", "alpine1/docker/volume", "exceeded")}
    assert comparison.failures[0]["value_pct"] == pytest.approx(10, abs=1.5)
    assert "lab1: kernel was 6.1.0, and is 6.12.0." in terminal_text(comparison)
    assert json.loads(json_text(comparison))["passed"] is False
    (suite,) = ElementTree.fromstring(junit_text(comparison))
    assert (suite.get("tests"), suite.get("failures")) == ("5", "1")
    assert [case.get("name") for case in suite if case.find("failure") is not None] == ["alpine1/docker/volume write"]


def test_a_machine_that_got_slower_only_advises_unless_asked(report):
    before, after = report(), report(cost=lambda stack: 1.3 * slowdown(stack), seed=2)
    assert not compared(before, after).failures
    assert "only advise: 6 beyond the limit" in terminal_text(compared(before, after))
    assert {kind for kind, _, _ in failing(compared(before, after, gates_raw=True))} == {"raw"}


def test_what_failed_in_the_later_run_fails_and_what_it_left_out_does_not(report):
    lost = [("alpine1/native", number) for number in range(1, 11)]
    after = report(stacks=STACKS.replace(", volume", ""), lost=lost)
    comparison = compared(report(), after)
    assert failing(comparison) == {("overhead", "alpine1/native", "missing")}
    assert [check["status"] for check in comparison.checks].count("not_compared") == 2


def test_other_work_under_one_name_is_not_compared(report):
    runs = (report(f"{{benchmark: iozone, name: disk, size: {size}}}") for size in ("1g", "2g"))
    assert "no overhead in common. The workload has other parameters" in refusal(compared, *runs)


def test_strictness_fails_what_the_noise_leaves_open(report):
    runs = report(noise=0.1), report(noise=0.1, seed=2)
    assert (len(compared(*runs).failures), len(compared(*runs, is_strict=True).failures)) == (0, 5)


def test_identical_runs_seldom_raise_an_alarm_even_with_no_threshold(report):
    options = {"workloads": "{benchmark: [iozone, fio, dd]}", "more": "rounds: 5", "noise": 0.03}
    runs = [report(seed=seed, **options) for seed in range(40)]
    pairs = [(before, after) for before in runs[:20] for after in runs[20:]]
    assert sum(bool(compared(*pair, threshold_pct=0).failures) for pair in pairs) <= 0.05 * len(pairs)


@pytest.mark.parametrize(
    ("budget", "statuses"),
    [
        ({"stack": "alpine*/docker*", "max_pct": 30}, ["within", "exceeded"]),
        ({"stack": "alpine1/native", "workload": "iozone", "metric": "write", "max_pct": 20}, ["inconclusive"]),
    ],
)
def test_budgets(report, budget, statuses):
    assert [check["status"] for check in judge(list(budget_claims(Given([budget], "b"), report())))] == statuses


def test_a_budget_whose_trials_all_failed_is_not_met(report):
    made = report(lost=[("alpine1/native", number) for number in range(1, 11)])
    (check,) = judge(list(budget_claims(Given({"stack": "alpine1/native", "max_pct": 50}, "b"), made)))
    assert check["status"] == "missing"


@pytest.mark.parametrize(
    ("budget", "cause"),
    [
        ({"stack": "alpine1/nativ"}, "Did you mean 'alpine1/native'"),
        ({"stack": "lab1/native"}, "fits no stack with an overhead"),
        ({"stack": "*", "workload": "fio"}, "fits no workload"),
        ({"stack": "*", "metric": "latency"}, "fits no metric"),
        ({"stack": "*", "max_pct": "10%"}, "expected a number"),
    ],
)
def test_a_budget_that_could_never_fail_is_refused(report, budget, cause):
    assert cause in refusal(list, budget_claims(Given([{"max_pct": 10} | budget], "b"), report()))
