"""The counters of real trials, under loads whose counts are known. They need this computer otherwise quiet."""

from pathlib import Path
from statistics import fmean

import pytest

STACKS = ("local/native", "local/docker")
QUOTA = 0.25
LIMITED = {"target": "local", "runtime": "docker", "limits": {"cpus": QUOTA}}


def probes(*tests, duration):
    return [{"benchmark": "probe", "name": test, "test": test, "duration": duration} for test in tests]


def records(run, workload, stack):
    """Return the counters of the trials of a workload, on a stack."""
    trials = [one for one in run.trials if one["workload"].startswith(workload) and one["stack"] == stack]
    assert trials, [(one["workload"], one["stack"]) for one in run.trials]
    return [trial["counters"] for trial in trials]


def mean(run, workload, stack, *counters):
    return fmean(sum(record["values"][name] for name in counters) for record in records(run, workload, stack))


@pytest.fixture(scope="module", params=[True, False], ids=["in_turns", "whole"])
def run(request, play):
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    workloads = probes("page_fault", "context_switch", duration=0.3)
    experiment = {"stacks": stacks, "workloads": workloads, "rounds": 2, "turns": request.param}
    done = play("site", experiment, monitor_repeats=0).succeeds().run
    assert {trial["took_turns"] for trial in done.trials} == {request.param}
    return done


@pytest.mark.parametrize("stack", STACKS)
def test_each_operation_is_one_fault_or_one_switch(run, stack):
    assert mean(run, "page_fault", stack, "minor_faults") == pytest.approx(1, rel=0.15)
    assert mean(run, "context_switch", stack, "context_switches") == pytest.approx(1, rel=0.15)
    assert mean(run, "page_fault", stack, "context_switches") < 0.05


@pytest.mark.parametrize("stack", STACKS)
def test_a_page_fault_keeps_one_cpu_busy(run, stack):
    elapsed = mean(run, "page_fault", stack, "elapsed_time")
    assert mean(run, "page_fault", stack, "user_time", "system_time") == pytest.approx(elapsed, rel=0.3)


def test_counters_are_no_metrics_and_missing_ones_have_a_reason(run):
    assert "minor_faults" not in (run.path / "samples.csv").read_text()
    (record, __) = records(run, "page_fault", "local/native")
    missing = {name for names in record["not_measured"].values() for name in names}
    assert missing.isdisjoint(record["values"])
    assert "cycles" in missing or Path("/sys/bus/event_source/devices/cpu").exists()


def test_a_quota_shows_as_throttling_and_the_warm_up_does_not(play):
    spin = "timeout {} sh -c 'while :; do :; done' || true"
    workloads = [
        {"benchmark": "command", "name": "spin", "command": spin.format(2), "seconds": 2},
        {"benchmark": "command", "name": "rest", "command": "sleep 1", "seconds": 1, "warm_up": spin.format(1)},
    ]
    experiment = {"stacks": [{"target": "local", "runtime": "native"}, LIMITED], "workloads": workloads, "rounds": 1}
    run = play("site", experiment, monitor_repeats=0).succeeds().run
    shares = {}
    for trial in run.trials:
        if "cpus=" in trial["stack"] and (values := trial["counters"]["values"]):
            shares[trial["workload"].split()[0]] = values["throttled_time"] / values["elapsed_time"]
    assert (shares["spin"], shares["rest"]) == pytest.approx((1 - QUOTA, 0), abs=0.12)
