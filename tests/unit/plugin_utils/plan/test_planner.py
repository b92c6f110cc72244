import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import plan, refusal


def numbers(count):
    return list(range(2, count + 2))


def test_the_settings_and_their_defaults():
    def settings(p):
        return p.name, p.rounds, p.retries, p.margin_pct, p.indicative, p.workloads[0].time_limit

    assert settings(plan()) == ("experiment", 10, 1, 2, False, 192)
    text = "name: 2024\nrounds: '3'\nretries: 0\nmargin_pct: '0.5'\nindicative: 'yes'\ntime_limit: 5m\nseed: 0"
    assert settings(plan(more=text)) == ("2024", 3, 0, 0.5, True, 300)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("round: 3", "round: unknown key 'round'. Did you mean 'rounds'?"),
        ("rounds: 0", "rounds: 0 is too small"),
        ("rounds: [5, 10]", "rounds: expected a whole number"),
        ("rounds: {min: 5, max: 50}", "rounds: the key 'precision_pct' is missing"),
        ("rounds: 1000001", "rounds: that makes 1,000,001 trials"),
        ("retries: 11", "retries: 11 is too large"),
        ("seed: -1", "seed: -1 is too small"),
        ("margin_pct: 2%", "margin_pct: expected a number"),
        ("time_limit: soon", "time_limit: expected a duration"),
        ("name: ''", "name: expected text"),
        ("name: 1.10", "name: expected text, and YAML read this as 1.1. Put it in quotes."),
        ('name: "a\\e[2J"', "name: 'a\\x1b[2J' holds a control character."),
        ("description: .nan", "description: expected text"),
        ("stacks: []", "stacks: the list is empty."),
        ("stacks: [{target: lab1}]", "stacks[0]: the key 'runtime' is missing."),
        ("stacks: [{target: lab1, runtime: native, suites: disk}]", "workloads[0]: no stack runs 'linpack'"),
    ],
)
def test_a_wrong_setting_is_refused(more, message):
    assert refusal(plan, more=more).startswith(f"test, {message}")


LIMITS = f"{{cpus: {numbers(300)}, memory: {[f'{n}g' for n in numbers(300)]}}}"


@pytest.mark.parametrize(
    ("stack", "workload", "message"),
    [
        ("", f"size: {numbers(1000)}, threads: {numbers(1000)}", "1,000,000 workloads"),
        (f"limits: {LIMITS}, storage: [layer, bind]", "", "180,000 stacks"),
        (f"limits: {{cpus: {numbers(400)}, memory: {['1g'] * 400}}}", "", "160,000 limits"),
        (f"limits: {{cpus: {numbers(400)}}}", f"size: {numbers(400)}", "160,000 pairs"),
    ],
    ids=["workloads", "stacks", "limits", "pairs"],
)
def test_an_absurd_product_is_refused(stack, workload, message):
    found = refusal(plan, f"{{target: lab1, runtime: docker, {stack}}}", f"{{benchmark: linpack, {workload}}}")
    assert f"the lists multiply to {message}" in found


@pytest.mark.parametrize("many", ["hosts", "limits", "sizes"])
def test_the_work_of_planning_grows_linearly(lines_run, many):
    def work(count):
        counts = {"hosts": 1, "limits": 1, "sizes": 1, many: count}
        names = [f"h{number}" for number in range(counts["hosts"])]
        lab = Inventory({"all": names, "lab_metal": names}, lambda name: {})
        lab.check({})
        stack = f"{{target: all, runtime: docker, limits: {{cpus: {numbers(counts['limits'])}}}}}"
        workload = f"{{benchmark: linpack, size: {numbers(counts['sizes'])}}}"
        assert f"Trials: {10 * count}," in describe(plan(stack, workload, "baseline: {target: lab_metal}", lab))

    work(1)
    assert lines_run(lambda: work(600)) < 4.2 * lines_run(lambda: work(150))
