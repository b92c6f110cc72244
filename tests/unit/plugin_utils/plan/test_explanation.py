"""Which mechanisms an explanation removes from which stacks, and what it leaves as it was."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.explaining import RunToExplain, without_copies
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, stack_names
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.explained import (
    cost_of,
    explain,
    measured,
    plan_to_explain,
)
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited

NATIVE = "{target: lab1, runtime: native, client: local}"
KVM = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}
lab_kvm: {hosts: {lab1: {%s}}}
lab_guests: {vars: {guest_host: lab1, guest_os: alpine}, hosts: {vm: {%s}, %s}}
"""
IN_GUEST = "{target: [lab1, vm], runtime: native}"


def removals(planned):
    return {one.mechanism.name: one.without for question in planned.questions for one in question.removals}


def guest_cost(stack):
    return {"lab1": 1, "vm": 1.4}.get(stack.target, 1.3)


@pytest.mark.parametrize(
    ("stack", "test", "expected"),
    [
        ("runtime: docker", "syscall", {"seccomp", "apparmor", "cgroup"}),
        ("runtime: docker, limits: {cpus: 1}", "syscall", {"seccomp", "apparmor", "limits"}),
        ("runtime: docker, engine_args: --init", "syscall", {"seccomp", "apparmor", "cgroup", "engine_args"}),
        ("runtime: docker, storage: volume", "fsync", {"seccomp", "apparmor", "cgroup"}),
        ("runtime: lxc, storage: layer", "fsync", {"seccomp", "apparmor", "cgroup", "union_filesystem"}),
        ("runtime: podman, network: nat", "tcp_rr", {"seccomp", "apparmor", "cgroup", "nat"}),
        ("runtime: podman, rootless: true", "tcp_rr", {"seccomp", "apparmor", "cgroup", "user_mode_network"}),
        ("runtime: gvisor", "tcp_rr", {"network_stack"}),
        ("runtime: gvisor, network_mode: passthrough", "tcp_rr", {"nat"}),
        ("runtime: gvisor", "syscall", set()),
    ],
)
def test_each_runtime_lists_its_own_mechanisms(tmp_path, stack, test, expected):
    run = measured(
        tmp_path, f"{NATIVE}, {{target: lab1, client: local, {stack}}}", f"{{benchmark: probe, test: {test}}}"
    )
    assert removals(plan_to_explain(run)).keys() == expected


def test_a_mechanism_that_the_container_did_not_have_is_not_tried(tmp_path):
    def unconfined(entry):
        entry["observed"] = {"measure": {"seccomp": False, "work_filesystem": "btrfs"}}

    run = edited(measured(tmp_path, workloads="{benchmark: probe, test: file_create}"), unconfined)
    assert removals(plan_to_explain(run)).keys() == {"cgroup"}


@pytest.mark.parametrize(
    ("baseline", "stack", "expected"),
    [
        ("runtime: docker, storage: volume", "runtime: docker, storage: layer", {"union_filesystem"}),
        ("runtime: docker, storage: layer", "runtime: podman, storage: layer", set()),
        ("runtime: docker, limits: {cpus: 2}", "runtime: docker, limits: {cpus: 1}", set()),
        ("runtime: docker", "runtime: docker, limits: {cpus: 1}", {"limits"}),
    ],
)
def test_a_mechanism_that_the_baseline_has_too_is_not_tried(tmp_path, baseline, stack, expected):
    def cost(fields):
        return 2 if fields == second else 1

    stacks, workload = f"{{target: lab1, {baseline}}}, {{target: lab1, {stack}}}", "{benchmark: probe, test: fsync}"
    second = plan(stacks, workload).series[1].fields
    (question,) = plan_to_explain(measured(tmp_path, stacks, workload, cost=cost)).questions
    assert {removal.mechanism.name for removal in question.removals} == expected


def test_nat_and_tuning_are_not_tried_between_two_guests_that_have_both(tmp_path):
    lab = KVM % ("", "", "other: ")
    stacks = "{target: [other, vm], runtime: docker, client: local}"
    run = measured(tmp_path, stacks, "{benchmark: probe, test: tcp_rr}", lab=lab, cost=guest_cost)
    assert [question.removals for question in plan_to_explain(run, lab).questions] == [[]]


def test_only_what_is_worse_is_measured_and_a_shared_stack_only_once(tmp_path):
    run = measured(tmp_path, workloads="{benchmark: probe, test: [syscall, tcp_rr]}", added={"nat": 30})
    planned = plan_to_explain(run)
    assert [workload.name for workload in planned.workloads] == ["probe test=tcp_rr"]
    without = [f"lab1/docker/nat/without={name}" for name in ("seccomp", "apparmor", "cgroup")]
    assert stack_names(planned) == ["lab1/native", "lab1/docker/nat", *without, "lab1/docker/host"]
    assert all(series.takes_turns for series in planned.series)
    assert Plan.from_json(planned.to_json()).questions == planned.questions


def test_a_cost_that_whole_trials_found_is_explained_in_whole_trials(tmp_path):
    run = edited(measured(tmp_path), lambda entry: entry.pop("took_turns"))
    assert not any(series.takes_turns for series in plan_to_explain(run).series)


@pytest.mark.parametrize(("seconds", "rounds"), [(0.1, 30), (1, 12), (100, 6)])
def test_the_rounds_follow_the_time_that_the_run_took(tmp_path, seconds, rounds):
    run = edited(measured(tmp_path), lambda entry: entry.update(seconds=seconds))
    assert plan_to_explain(run).rounds == rounds


def test_a_guests_tuning_is_removed_in_a_copy_with_a_free_address(tmp_path):
    lab = KVM % ("", "", "other: {guest_address: 10.214.0.254}")
    run = measured(tmp_path, IN_GUEST, lab=lab, cost=guest_cost)
    (copy,) = RunToExplain(run).copies(inventory(lab))
    assert copy.variables == {"guest_tuning": "none", "guest_address": "10.214.0.253"}

    with pytest.raises(LabError, match="only the playbook explain makes"):
        plan_to_explain(run, lab)
    planned = plan_to_explain(run, lab, KVM % ("", "", f"{copy.name}: {copy.variables}"), rounds=10)
    original, made = planned.hosts["vm"].guest, planned.hosts[copy.name].guest
    assert (made.is_tuned, made.needed_memory, made.disk_size) == (False, original.needed_memory, original.disk_size)
    report = explain(run, planned=planned, cost=guest_cost)
    assert {one["mechanism"]: one["share_pct"] for one in report.causes} == pytest.approx(
        {"tuning": 25, "unexplained": 75}, abs=2
    )


def test_a_copy_that_an_extra_variable_has_made_like_its_original_is_refused(tmp_path):
    lab = KVM % ("", "", "")
    run = measured(tmp_path, IN_GUEST, lab=lab, cost=guest_cost)
    with pytest.raises(LabError, match="not with -e"):
        plan_to_explain(run, lab, KVM % ("", "", "vm-tuning-copy: "))


def test_no_copy_is_made_for_a_cost_within_the_guest_or_on_a_bridge(tmp_path):
    lab = KVM % ("", "", "")
    within = measured(tmp_path, "{target: vm, runtime: [native, docker]}", lab=lab, cost=cost_of({"other": 9}))
    assert RunToExplain(within).worse and RunToExplain(within).copies(inventory(lab)) == []

    bridged = KVM % ("host_kvm_network: bridge, host_kvm_bridge: br0", "guest_address: 10.0.0.9/24", "")
    run = measured(tmp_path, IN_GUEST, lab=bridged, cost=guest_cost)
    assert RunToExplain(run).worse and RunToExplain(run).copies(inventory(bridged)) == []


def test_the_runs_own_plan_is_made_without_the_copies():
    groups = {"lab_guests": ["vm", "copy"], "layercost_guest_copies": ["copy"]}
    assert without_copies(groups) == {"lab_guests": ["vm"], "layercost_guest_copies": []}
