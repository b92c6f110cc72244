"""What a report says of placements and of instances, from runs whose true costs are known."""

import math

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_markdown import markdown_text
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.sections import document
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run

LAB = (CHECKOUT / "inventories/kubernetes/hosts.yml").read_text()


def report_of(directory, stack, benchmark, **options):
    stacks = f"{{target: worker1, runtime: kubernetes, {stack}}}"
    return build_report(
        *read_results(simulated_run(directory, stacks, f"{{benchmark: {benchmark}}}", lab=LAB, **options))
    )


def test_each_step_apart_has_its_own_cost_and_they_multiply(tmp_path):
    costs = {"same_node": 1, "same_machine": 2, "other_machine": 3}
    stack, lost = f"placement: [{', '.join(costs)}]", [("worker1/kubernetes/pod/worker2/same_machine", 10)]
    report = report_of(tmp_path, stack, "iperf3", cost=lambda stack: costs[stack.placement], noise=1e-5, lost=lost)
    (split,) = report.placements
    steps = {factor["layer"]: factor["slowdown"] for factor in split["factors"]}
    assert steps == pytest.approx({"same_machine": 2, "other_machine": 1.5}, rel=1e-4)
    assert math.prod(steps.values()) == pytest.approx(split["total"]["slowdown"], rel=1e-12)
    assert report.findings[0]["text"].startswith("The client on another node slows TCP streams (iperf3) from")
    assert report.findings[0]["text"].endswith("(+100% in time), compared with the client on the same node.")
    assert "## Placement" in markdown_text(document(report, {}))


@pytest.mark.parametrize(
    ("totals", "noise", "instances", "verdict", "words"),
    [
        ([1, 3, 3, 2.5], 0.002, 3, "flat", "stops growing past 3 instances."),
        ([1, 0.9, 0.8, 0.7], 0.002, 1, "flat", "stops growing past 1 instance."),
        ([1, 3, 3, 4], 0.002, 10, "growing", "still grows at 10 instances, the most that ran."),
        ([1, 3, 3, 3], 0.1, 3, "inconclusive", None),
    ],
)
def test_the_number_of_instances_past_which_the_total_stops_growing(tmp_path, totals, noise, instances, verdict, words):
    by_count = dict(zip((1, 3, 5, 10), totals, strict=True))

    def cost(stack):
        # The simulation's own total grows with the instances.
        return stack.instances**0.3 / by_count[stack.instances]

    report = report_of(tmp_path, "instances: [1, 3, 5, 10]", "dd, size: 64m", cost=cost, noise=noise)
    (found,) = report.saturation
    assert (found["instances"], found["verdict"], found["tried"]) == (instances, verdict, [1, 3, 5, 10])
    said = [finding["text"] for finding in report.findings if finding["kind"] == "saturation"]
    assert [text.endswith(words) for text in said] == ([True] if words else [])


def test_instances_of_fixed_work_that_end_apart_do_not_pass_for_growth(tmp_path):
    options = {"cost": lambda stack: stack.instances**0.3, "noise": 0.002, "lead": 0.1}
    (found,) = report_of(tmp_path, "instances: [1, 3, 5, 10]", "dd, size: 64m", **options).saturation
    assert (found["instances"], found["verdict"]) == (1, "flat")
