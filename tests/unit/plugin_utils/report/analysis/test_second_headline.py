"""A cost that a full wire hides, and that CPU time shows."""

import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited, simulated_run


def add_cpu_time(entry):
    seconds = (1.3 if "docker" in entry["stack"] else 1) / entry["metrics"][0]["value"]
    entry["metrics"].append({"metric": "host_cpu_time_per_op", "value": seconds, "unit": "s/op", "better": "lower"})


@pytest.mark.parametrize(("benchmark", "is_second_headline"), [("netperf", True), ("linpack", False)])
def test_cpu_time_is_a_second_headline_of_the_network(tmp_path, benchmark, is_second_headline):
    stacks = "{target: lab1, runtime: [native, docker]}"
    run = simulated_run(tmp_path, stacks, f"{{benchmark: {benchmark}}}", cost=lambda stack: 1, noise=0.001)
    report = report_of(edited(run, add_cpu_time))
    assert {row["verdict"] for row in report.headline_rows} == {"baseline", "equivalent"}
    texts = [finding["text"] for finding in report.findings if finding["kind"] == "cpu_time"]
    assert [bool(re.search(r"costs its machine \+(29\.9|30\.[01])%", text)) for text in texts] == [
        True
    ] * is_second_headline
    assert (f"{benchmark}: host_cpu_time_per_op" in terminal_text(report, None, has_details=True)) == is_second_headline
