import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.layercost.lab.plugins.filter.score import score


def samples(metric, better, suite="disk", **values):
    shared = {"workload": "w", "metric": metric, "unit": "u", "better": better, "suite": suite}
    return [shared | {"stack": stack, "value": value} for stack, value in values.items()]


SAMPLES = [
    *samples("rate", "higher", metal=200, vm=100),
    *samples("time", "lower", metal=1, vm=8),
    *samples("only_metal_has_it", "higher", metal=5),
    *samples("context", "none", metal=1, vm=99),
    *samples("flops", "higher", "cpu", vm=4),
]


def test_score_and_geometric_mean_use_the_metrics_that_all_stacks_of_a_suite_have():
    assert score(SAMPLES) == [
        {"suite": "disk", "stack": "metal", "score": 1 - 1 / 8, "geomean_slowdown": 1},
        {"suite": "disk", "stack": "vm", "score": 0.5 - 1, "geomean_slowdown": pytest.approx(4)},
        {"suite": "cpu", "stack": "vm", "score": 1, "geomean_slowdown": 1},
    ]


def test_a_baseline_counts_in_the_suites_that_have_it():
    assert [row["geomean_slowdown"] for row in score(SAMPLES, "vm")] == pytest.approx([0.25, 1, 1])
    assert score(SAMPLES, "metal")[2]["geomean_slowdown"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"), [((SAMPLES, "metl"), "Did you mean 'metal'"), (("text",), "takes a list")]
)
def test_refusals(arguments, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        score(*arguments)
