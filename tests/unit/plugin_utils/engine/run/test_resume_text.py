"""What a resume says that it has left, and what a refused one says has changed."""

from dataclasses import replace

from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.plan_changes import plan_changes
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.remaining import describe_remaining
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

LAB = """
lab_metal: {hosts: {lab1: {layercost_data_dir: /a}}}
lab_kvm: {hosts: {lab1: }}
lab_guests: {hosts: {vm: {guest_host: lab1, guest_os: alpine, guest_memory: 2g}}}
"""
WORKLOADS = "{benchmark: linpack, size: 200}, {benchmark: dd, size: 8m, name: copy}"


def planned(stacks="{target: [lab1, vm], runtime: native}", workloads=WORKLOADS, more="", lab=LAB):
    return plan(stacks, workloads, more, inventory(lab))


def test_what_mends_a_failure_is_no_change():
    assert not list(plan_changes(planned(), planned(more="retries: 4\ntime_limit: 1h\nmonitor: false")))


def test_every_change_is_named_in_the_users_words():
    now = planned(
        "{target: [lab1, vm], runtime: native}, {target: lab1, runtime: docker, suites: disk}",
        WORKLOADS.replace("8m", "8m, block_size: 4k").replace("size: 200", "size: 300"),
        lab=LAB.replace("/a", "/b").replace("2g", "4g"),
    )
    assert list(plan_changes(planned(), now)) == [
        "The workload 'linpack size=200' is gone.",
        "The workload 'linpack size=300' is new.",
        "The workload 'copy' had block_size 1048576, and now has 4096.",
        "The stack 'lab1/docker/layer' is new.",
        """The host 'lab1' had data_dir "/a", and now has "/b".""",
        "The host 'vm' had guest.memory 2g, and now has 4g.",
    ]


def test_a_change_to_one_workloads_stacks_says_which():
    earlier = planned()
    (change,) = plan_changes(earlier, replace(earlier, series=earlier.series[:-1]))
    assert change == "The stack 'vm/native' is gone. That concerns 'copy'."


def test_a_resume_lists_the_rounds_that_lack_a_result(make_lab):
    lab = make_lab(workloads=[{"benchmark": "script", "measure": word} for word in ("true", ":")], rounds=3, retries=0)
    failures = iter([False] * 4 + [True, False])

    def fail_one(host, commands, reply):
        if "measure" in commands and next(failures):
            reply.facts["measure.status"] = "1"

    lab.drive(fail_one)
    heading, line = describe_remaining(lab.plan, lab.run).splitlines()
    assert heading.startswith("Resume: 5 of 6 trials are done, and 1 failed. These rounds are left, and take about ")
    assert line == f"  - {lab.plan.workloads[1].name}: 1 of 3 rounds."
    lab.resume()
    lab.drive()
    assert describe_remaining(lab.plan, lab.run) == "Resume: 6 of 6 trials are done. No round is left."
