"""Which workloads take turns, and what the plan says of the others."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.benchmarks import catalogue
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.turns import conductor_host
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    CHECKOUT,
    KUBERNETES_LAB,
    KVM_LAB,
    REMOTE_LAB,
    inventory,
    plan,
    refusal,
    shipped,
)

NATIVE = "{target: lab1, runtime: native}"
BOTH = "{target: lab1, runtime: [native, docker]}"
PROBE = "{benchmark: probe}"
ROUND_TRIPS = "{benchmark: probe, test: tcp_rr}"


def takes_turns(planned):
    (alike,) = {series.takes_turns for series in planned.series}
    return alike


def said(planned):
    return " ".join(describe(planned).split())


@pytest.mark.parametrize(
    ("stacks", "workloads", "lab", "conductor"),
    [
        (BOTH, PROBE, REMOTE_LAB, "lab1"),
        ("{target: lab1, runtime: [native, docker], limits: {memory: 1g}}", "{benchmark: stream}", REMOTE_LAB, "lab1"),
        ("{target: [lab1, alpine1], runtime: native}", "{benchmark: linpack}", KVM_LAB, "lab1"),
        ("{target: alpine1, runtime: [native, docker]}", PROBE, KVM_LAB, "alpine1"),
        ("{target: [lab1, vm1], runtime: native, client: loadgen}", ROUND_TRIPS, REMOTE_LAB, "loadgen"),
    ],
)
def test_stacks_take_turns_where_one_host_can_conduct_them(stacks, workloads, lab, conductor):
    planned = plan(stacks, workloads, lab=lab)
    assert takes_turns(planned) and conductor_host(planned, planned.series) == conductor
    assert "Turns: in 1 of 1 workload," in said(planned)


def test_pods_take_turns():
    node = next(name for name, host in KUBERNETES_LAB.hosts.items() if host.node)
    assert takes_turns(plan(f"{{target: {node}, runtime: [native, kubernetes]}}", PROBE, lab=KUBERNETES_LAB))


@pytest.mark.parametrize(
    ("stack", "workloads", "reason"),
    [
        ("{target: lab1, runtime: docker, limits: {cpus: 1}}", PROBE, "lab1/docker/cpus=1 has a CPU quota"),
        ("{target: lab1, runtime: docker, engine_args: --cpu-quota 5000}", PROBE, "has --cpu-quota, and so a limit"),
        ("{target: lab1, runtime: docker, engine_args: --runtime=runsc}", PROBE, "a kernel of its own"),
        ("{target: lab1, runtime: native, instances: 2}", PROBE, "has several instances"),
        ("{target: vm1, runtime: native}", PROBE, "turns cannot pass between lab1 and vm1"),
        ("{target: lab1, runtime: native, client: loadgen}", ROUND_TRIPS, "turns cannot pass between lab1 and loadgen"),
    ],
)
def test_the_plan_says_why_it_uses_whole_trials(stack, workloads, reason):
    planned = plan("{target: lab1, runtime: native, client: local}, " + stack, workloads)
    assert not takes_turns(planned)
    assert "Whole trials" in said(planned) and reason in said(planned)


def test_a_baseline_in_another_stage_or_on_another_machine_rules_turns_out_for_all():
    in_stages = plan("{target: all, runtime: [native, docker]}", PROBE, lab=shipped("xen"))
    lab = inventory("lab_metal: {hosts: {lab1: {}, lab2: {}}}")
    apart = plan("{target: all, runtime: [native, docker]}", PROBE, "baseline: lab1/native", lab=lab)
    for planned in (in_stages, apart):
        assert not takes_turns(planned) and "on another machine or in another stage" in said(planned)


def test_a_power_meter_keeps_its_readings():
    lab = inventory("lab_metal: {hosts: {lab1: {monitor_meter_command: watts}}}")
    long = "{benchmark: probe, duration: 10}"
    assert "the power meter of lab1" in said(plan(BOTH, long, lab=lab))
    assert takes_turns(plan(BOTH, long, "monitor: false", lab=lab))
    assert takes_turns(plan(BOTH, "{benchmark: probe, duration: 0.2}", lab=lab))


@pytest.mark.parametrize(
    ("stacks", "workloads", "more"),
    [(BOTH, PROBE, "turns: false"), (NATIVE, PROBE, ""), (BOTH, "{benchmark: fio}", "")],
)
def test_whole_trials_that_need_no_reason(stacks, workloads, more):
    planned = plan(stacks, workloads, more)
    assert not takes_turns(planned) and "urns" not in said(planned)


class TestDescriptor:
    @pytest.fixture
    def plan_with(self, tmp_path):
        def planned(descriptor):
            role = tmp_path / "bench_mine"
            (role / "meta").mkdir(parents=True)
            (role / "files").symlink_to(CHECKOUT / "roles/bench_startup/files")
            (role / "meta/argument_specs.yml").write_text("argument_specs: {main: {}}")
            (role / "meta/benchmark.yml").write_text(f"{{parser: json, suite: disk, headline: x, {descriptor}}}")
            return plan(BOTH, "{benchmark: mine}", benchmarks=catalogue([tmp_path]))

        return planned

    def test_buffered_writes_are_not_sliced(self, plan_with):
        assert "its buffered writes" in said(plan_with("turns: {seconds: 0.01, buffers_writes: true}"))

    def test_servers_need_a_port_that_can_be_moved(self, plan_with):
        assert "the same port" in said(plan_with("turns: {seconds: 0.01}, server_on: target, ports: [80/tcp]"))

    @pytest.mark.parametrize(
        ("descriptor", "cause"),
        [
            ("turns: {second: 1}", "Did you mean 'seconds'"),
            ("turns: {seconds: 1}, server_on: target, times_start: stack", "cannot take turns"),
        ],
    )
    def test_refusals(self, plan_with, descriptor, cause):
        assert cause in refusal(plan_with, descriptor)
