import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import LAB, simulated_run

COMMAND = "{benchmark: command, name: mine, command: sync}"
STORAGES = "{target: lab1, runtime: docker, storage: [bind, volume]}"


@pytest.mark.parametrize(
    ("stacks", "words"),
    [
        (STORAGES, ["axis storage (bind, volume), so its variants run as one stack", "uses_storage: true"]),
        ("{target: lab1, runtime: docker, storage: tmpfs}", ["axis storage (tmpfs), so it is ignored"]),
        ("{target: lab1, runtime: docker, network: [host, nat]}", ["axis network (host, nat)", "uses_network: true"]),
    ],
)
def test_the_plan_says_that_no_workload_uses_an_axis(stacks, words):
    (note,) = plan(stacks, COMMAND, "", inventory(LAB)).notes
    assert [word for word in words if word not in note] == []


@pytest.mark.parametrize(
    ("stacks", "workloads"),
    [
        (STORAGES, COMMAND.replace("}", ", uses_storage: true}")),
        (STORAGES, "{benchmark: linpack}, {benchmark: iozone}"),
        ("{target: lab1, runtime: [native, docker]}", COMMAND),
    ],
)
def test_an_axis_that_is_used_or_not_set_gets_no_word(stacks, workloads):
    assert plan(stacks, workloads, "", inventory(LAB)).flags == []


def test_the_report_says_so_too(tmp_path):
    report = build_report(*read_results(simulated_run(tmp_path, STORAGES, COMMAND)))
    assert ["uses_storage" in flag["detail"] for flag in report.flags if flag["flag"] == "unused_axis"] == [True]
