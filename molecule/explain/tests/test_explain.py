"""The playbook explain on real Docker, whose costs have known causes."""

import json
import os
import signal

import pytest
from ansible_collections.layercost.lab.molecule.runtime_contract import (
    NATIVE,
    causes_of,
    experiment,
    explanation_of,
    probe,
    trial_leftovers,
)

DOCKER = {"target": "local", "runtime": "docker", "client": "client"}
QUICKLY = {"arguments": ["--skip-tags=preflight,provision"]}


@pytest.fixture
def measure(play):
    def run(stacks, *workloads, rounds=6):
        return play("benchmark", experiment(stacks, *workloads, rounds=rounds)).succeeds().run

    return run


def test_the_cost_of_system_calls_goes_to_seccomp(play, measure, eventually):
    run = measure([NATIVE, DOCKER], probe("syscall"))
    journal = (run.path / "trials.jsonl").read_bytes()
    done = play("explain", layercost_run=str(run.path), layercost_rounds=6, **QUICKLY).succeeds()

    causes = causes_of(run, "syscall")
    assert next(iter(causes)) == "seccomp" and causes["seccomp"] > 70 and abs(causes["unexplained"]) < 30
    assert "Turning seccomp off avoids that part, but weakens isolation." in done.output
    assert (run.path / "trials.jsonl").read_bytes() == journal
    trials = explanation_of(run).trials
    unfiltered = {trial["stack"] for trial in trials if not trial["observed"]["measure"]["seccomp"]}
    assert unfiltered == {"local/native", "local/docker/without=seccomp"}
    assert eventually(lambda: not trial_leftovers()), trial_leftovers()


def test_round_trips_go_to_nat_and_making_files_to_the_union_filesystem(play, measure):
    stacks = [NATIVE, DOCKER | {"storage": "layer", "network": "nat"}]
    # Only a sure cost is explained, and on a noisy machine few rounds leave that of a round trip open.
    run = measure(stacks, probe("file_create", duration=0.1), probe("tcp_rr", duration=0.25), rounds=20)
    play("explain", layercost_run=str(run.path), layercost_rounds=10).succeeds()
    for workload, mechanism in (("file_create", "union_filesystem"), ("tcp_rr", "nat")):
        causes = causes_of(run, workload)
        assert next(iter(causes)) == mechanism and causes[mechanism] > 60, causes


def test_a_process_without_its_cgroup_is_in_those_of_a_native_one(play, measure):
    script = "cat /proc/self/cgroup >&2; grep -qE '[0-9a-f]{64}' /proc/self/cgroup && sleep 0.5 || sleep 0.1"
    stacks = [NATIVE, DOCKER | {"engine_args": "--cgroupns=host"}]
    run = measure(stacks, {"benchmark": "command", "name": "where", "command": script})
    play("explain", layercost_run=str(run.path), layercost_rounds=4, **QUICKLY).succeeds()

    explanation = explanation_of(run)
    cgroups = {
        trial["stack"].partition("host")[2] or trial["stack"]: [
            line for line in explanation.raw(trial, "measure.err").splitlines() if line[:1].isdigit()
        ]
        for trial in explanation.trials
    }
    assert cgroups["/without=cgroup"] == cgroups["local/native"] != cgroups["/without=seccomp"]
    assert causes_of(run, "where")["cgroup"] == pytest.approx(100, abs=15)


def plant_false_cost(run, stack):
    trials = run.trials
    for trial in trials:
        if trial["stack"] == stack:
            trial["metrics"][0]["value"] *= 1.5
    (run.path / "trials.jsonl").write_text("".join(f"{json.dumps(trial)}\n" for trial in trials))


def test_identical_stacks_get_no_cause_even_after_a_false_verdict(play, measure):
    run = measure([DOCKER | {"engine_args": f"--label={label}"} for label in ("one", "other")], probe("syscall"))
    plant_false_cost(run, "local/docker/--label=other")
    done = play("explain", layercost_run=str(run.path), **QUICKLY).succeeds()
    assert "has 1 headline with the verdict `worse`, but no stack there has a mechanism to remove" in done.output
    assert run.report["causes"] == []


def test_a_cost_that_is_gone_when_measured_again_gets_no_cause(play, measure):
    run = measure([NATIVE, DOCKER], {"benchmark": "command", "name": "nap", "command": "sleep 0.2"})
    plant_false_cost(run, "local/docker")
    play("explain", layercost_run=str(run.path), layercost_rounds=4, **QUICKLY).succeeds()
    assert len(run.report["explanation"]["headlines"]) == 1
    assert run.report["causes"] == []


def test_a_run_without_a_cost_has_nothing_to_explain(play, measure):
    run = measure([NATIVE], probe("syscall"))
    assert "there is nothing to explain" in play("explain", layercost_run=str(run.path)).succeeds().output
    assert not (run.path / "explanations").exists()


def test_a_killed_explanation_is_resumed_and_a_changed_benchmark_is_refused(play, measure, eventually):
    run = measure([NATIVE, DOCKER], {"benchmark": "probe", "name": "syscall", "duration": 0.05})
    changed = play("explain", layercost_run=str(run.path), bench_probe_test="page_fault")
    changed.fails_with(f"Cannot explain {run.path}: the plan has changed.")

    first = play("explain", layercost_run=str(run.path), layercost_rounds=12, **QUICKLY)
    while first.process.poll() is None and "trial 5 of" not in first.output:
        eventually(lambda: "trial 5 of" in first.output)
    os.killpg(first.process.pid, signal.SIGKILL)
    interrupted = explanation_of(run)
    assert 0 < len(interrupted.trials) < 48

    play("explain", layercost_resume=str(interrupted.path), **QUICKLY).succeeds()
    assert run.report["explanation"]["trials"] == {"planned": 48, "ok": 48, "failed": 0, "not_run": 0}
    assert next(iter(causes_of(run, "syscall"))) == "seccomp"


def test_a_removal_that_fails_fails_the_playbook_and_is_named_in_the_runs_report(play, measure):
    script = "test ! -e /.dockerenv || { grep -q '^Seccomp:.2' /proc/self/status && sleep 0.3; }"
    run = measure([NATIVE, DOCKER], {"benchmark": "command", "name": "filtered", "command": script})
    failed = play("explain", layercost_run=str(run.path), layercost_rounds=3, **QUICKLY)
    failed.fails_with(f"To run them, add -e layercost_resume={run.path}/explanations/")
    assert "Not measured: the seccomp filter." in failed.output and "ended with exit status 1" in failed.output
    assert run.report["trials"]["failed"] == 0 < run.report["explanation"]["trials"]["failed"]
