import itertools
import json
import math
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.budgets import budget_checks
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.checks import judge
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.growth import Growth
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.outputs import (
    Comparison,
    json_text,
    junit_text,
    terminal_text,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import refusal
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import (
    edited,
    simulated_run,
    slowdown,
    stalling,
)

STACKS = "{target: [lab1, alpine1], runtime: [native, docker], storage: [bind, volume]}"


@pytest.fixture
def report(tmp_path):
    def make(workloads="{benchmark: iozone}", stacks=STACKS, change=id, **options):
        return build_report(*read_results(edited(simulated_run(tmp_path, stacks, workloads, **options), change)))

    return make


def compared(before, after, is_strict=False, **options):
    growth = Growth(before, after, **{"threshold_pct": 2} | options)
    return Comparison("before", "after", judge(growth.pending_checks()), growth.differences(), is_strict)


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
    assert {kind for kind, __, __ in failing(compared(before, after, gates_raw=True))} == {"raw"}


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
    assert [check["status"] for check in judge(list(budget_checks(ConfigValue([budget], "b"), report())))] == statuses


def test_a_budget_whose_trials_all_failed_is_not_met(report):
    made = report(lost=[("alpine1/native", number) for number in range(1, 11)])
    (check,) = judge(list(budget_checks(ConfigValue({"stack": "alpine1/native", "max_pct": 50}, "b"), made)))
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
    assert cause in refusal(list, budget_checks(ConfigValue([{"max_pct": 10} | budget], "b"), report()))


def statuses_of(budget, made):
    return [check["status"] for check in judge(list(budget_checks(ConfigValue(budget, "b"), made)))]


def changed(made, change):
    """The report of the run, with each sample replaced by the samples that `change` returns for it."""
    samples = [new for sample in made.results.samples for new in change(sample)]
    return build_report(made.run_id, replace(made.results, samples=samples))


def test_a_stack_that_no_longer_gets_anything_done_fails(report):
    after = report(cost=lambda stack: math.inf if stack.name == "alpine1/native" else slowdown(stack))
    assert failing(compared(report(), after)) == {("overhead", "alpine1/native", "missing")}


def test_a_collapse_that_leaves_the_interval_unbounded_fails(report):
    stalls = itertools.cycle([1e4] * 4 + [100])
    after = report(cost=lambda stack: next(stalls) if stack.name == "alpine1/native" else slowdown(stack))
    assert [row["ci_low_pct"] for row in after.headline_rows if row["stack"] == "alpine1/native"] == [None]
    assert failing(compared(report(), after)) == {("overhead", "alpine1/native", "exceeded")}
    assert statuses_of({"stack": "alpine1/native", "max_pct": 50}, after) == ["exceeded"]


def test_a_later_run_whose_trials_all_failed_is_compared_and_fails(report):
    comparison = compared(report(), changed(report(), lambda sample: []))
    assert [check["status"] for check in comparison.failures] == ["missing"] * 5


def test_what_the_earlier_run_lacks_is_listed(report):
    lost = [("alpine1/native", number) for number in range(1, 11)]
    comparison = compared(report(stacks=STACKS.replace(", volume", ""), lost=lost), report())
    assert {check["stack"] for check in comparison.checks if check["status"] == "not_compared"} == {
        *("alpine1/native", "lab1/docker/volume", "alpine1/docker/volume")
    }
    assert not comparison.failures


@pytest.mark.parametrize("unwatched", ["lab1/native", "alpine1/native"])
def test_a_metric_that_the_monitor_missed_does_not_fail(report, unwatched):
    def watched(sample, but=None):
        return [sample, *[sample._replace(metric="host_energy_wall")] * (sample.stack != but)]

    runs = changed(report(), watched), changed(report(), lambda sample: watched(sample, unwatched))
    assert not compared(*runs, has_all_metrics=True).failures


def test_a_budget_on_a_metric_is_not_met_by_a_workload_whose_trials_all_failed(report):
    made = report("{benchmark: iozone, size: [1g, 2g]}")
    made = changed(made, lambda sample: [sample] * ("1g" in sample.workload))
    assert statuses_of({"stack": "alpine1/native", "metric": "write", "max_pct": 50}, made) == ["within", "missing"]


def test_a_gate_that_could_judge_nothing_says_so(report):
    assert compared(report(more="rounds: 1"), report(more="rounds: 1")).summary == (
        "None of 5 checks failed. The noise leaves 5 open."
    )


def test_environments_that_could_not_be_compared_are_not_called_alike(report):
    before, after = report(), report()
    after.results.environments["lab2"] = after.results.environments.pop("lab1")
    assert "host lab1 was present, and is absent." in terminal_text(compared(before, after))
    before.results.environments.clear()
    after.results.environments.clear()
    assert "nothing differs" not in terminal_text(compared(before, after))


def test_a_workload_that_took_turns_in_only_one_run_is_a_difference(report):
    before, after = report(), report()
    after.results.in_turns.append("iozone")
    assert "iozone was in whole trials, and is in turns." in terminal_text(compared(before, after))
    assert compared(after, after).differences == []


def test_an_engines_confinement_and_a_hosts_limits_are_differences(report):
    before, after = report(), report()
    before.results.environments["lab1"] |= {"docker": {"a": {"security_options": ["name=seccomp"]}}}
    after.results.environments["lab1"] |= {"docker": {"a": {"security_options": []}}}
    after.results.environments["lab1"] |= {"inherited_limits": {"/cpu.max": "50000 100000"}}
    assert {one["what"]: list(one["values"].values()) for one in compared(before, after).differences} == {
        "lab1: docker security options": ["name=seccomp", "none"],
        "lab1: inherited limits": [None, "cpu.max 50000 100000"],
    }


def budget_statuses(report, **budget):
    return {check["stack"]: check["status"] for check in judge(list(budget_checks(ConfigValue([budget], "b"), report)))}


def test_a_stack_that_stalls_in_all_rounds_but_one_fails_among_many_checks(report):
    stack, many = "lab1/docker/bind", {"stacks": "{target: all, runtime: [native, docker], storage: [bind, volume]}"}
    after = report(change=stalling(stack, 9), seed=2, **many)
    assert failing(compared(report(**many), after)) == {("overhead", stack, "exceeded")}
    assert budget_statuses(after, stack="*", max_pct=50)[stack] == "exceeded"


def test_a_stack_that_stays_broken_keeps_failing(report):
    lost = [("alpine1/docker/bind", number) for number in range(1, 11)]
    assert failing(compared(report(lost=lost), report(lost=lost))) == {("overhead", "alpine1/docker/bind", "missing")}


def test_one_surviving_round_is_not_put_down_to_noise(report):
    stack = "lab1/docker/bind"
    after = report(lost=[(stack, number) for number in range(2, 11)])
    assert failing(compared(report(), after)) == {("overhead", stack, "missing")}
    assert budget_statuses(after, stack=stack, max_pct=10) == {stack: "missing"}


def test_one_surviving_round_of_an_unpaired_baseline_is_not_either(report):
    lost, lab = [("lab1/native", number) for number in range(2, 11)], "lab_metal: {hosts: {lab1: , lab2: }}"
    run = report(stacks="{target: all, runtime: native}", more="baseline: lab1/native", lab=lab, lost=lost)
    assert budget_statuses(run, stack="*", max_pct=10) == {"lab2/native": "missing"}


@pytest.mark.parametrize(("instances", "metric"), [([1, 2], "latency_p95"), ([1, 2], "*p95"), ([2], "latency_p95")])
def test_a_budget_on_a_percentile_holds_for_the_worst_instance(report, instances, metric):
    def add_latency(entry):
        name = "worst_" * ("instances" in entry["stack"]) + "latency_p95"
        entry["metrics"].append({"metric": name, "value": entry["round"], "unit": "s", "better": "lower"})

    run = report(stacks=f"{{target: lab1, runtime: [native, docker], instances: {instances}}}", change=add_latency)
    checks = judge(list(budget_checks(ConfigValue([{"stack": "*", "metric": metric, "max_pct": 5}], "b"), run)))
    assert [check["status"] for check in checks] == ["within"] * len(instances)


@pytest.mark.parametrize(
    ("name", "stacks"),
    [
        ("lab1/docker", ["lab1/docker/bind", "lab1/docker/volume"]),
        ("lab1/docker/volume", ["lab1/docker/volume"]),
        ("alpine1", ["alpine1/docker/bind", "alpine1/docker/volume", "alpine1/native"]),
    ],
)
def test_a_budget_is_about_every_stack_that_its_name_begins(report, name, stacks):
    made = report(workloads="{benchmark: iozone}, {benchmark: linpack}")
    claims = list(budget_checks(ConfigValue([{"stack": name, "max_pct": 10}], "budgets"), made))
    assert sorted(claim.key[2] for claim in claims if claim.key[0].startswith("iozone")) == stacks


def test_trials_that_failed_keep_a_budget_from_being_called_kept(report):
    def status(lost):
        made = report(lost=[("lab1/docker/bind", number) for number in range(1, lost + 1)])
        claims = list(budget_checks(ConfigValue([{"stack": "lab1/docker/bind", "max_pct": 90}], "budgets"), made))
        (check,) = judge(claims)
        return check["status"]

    assert [status(lost) for lost in (0, 1, 6)] == ["within", "inconclusive", "missing"]
