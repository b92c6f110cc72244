"""Stacks take turns, with a program in shell that follows the documented protocol."""

import itertools
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

STACKS = [{"target": "local", "runtime": ["native", "docker"], "storage": ["layer", "volume"]}]
IS_LAYER = '[ "$(stat -f -c %T .)" = overlayfs ]'
# The example of the manual, whose `work` says when it ran.
MANUAL = (Path(__file__).parents[3] / "docs/adding-a-benchmark.md").read_text()
(PROGRAM,) = re.findall(r"## Taking turns.*?```sh\n(.*?)```", MANUAL, re.DOTALL)
WORK = 'work() { a=$(date +%s.%N); sleep 0.002; echo "ran $a $(date +%s.%N)" >&2; }'


def experiment(before="", work=WORK, parameters=None, **settings):
    workload = {"benchmark": "script", "name": "mine", "disk": True, "turns": True, **(parameters or {})}
    return {
        "stacks": STACKS,
        "workloads": [workload | {"measure": f"{work}\n{before}\n{PROGRAM}"}],
        "rounds": 1,
    } | settings


@pytest.mark.quick
def test_one_stack_works_at_a_time_in_changing_order_on_one_cpu(play, leftovers):
    playbook = play("site", experiment(rounds=2)).succeeds()
    run = playbook.run
    assert "mine on 3 stacks in turns, round 2" in playbook.output and run.report["in_turns"] == ["mine"]
    turns = sorted(
        (float(began), float(ended), trial["stack"])
        for trial in run.trials[:3]
        for began, ended in re.findall(r"ran (\S+) (\S+)", run.raw(trial, "measure.err"))
    )
    assert len(turns) == 3 * 100
    assert all(earlier[1] < later[0] for earlier, later in itertools.pairwise(turns))
    passes = {tuple(stack for __, __, stack in turns[first : first + 3]) for first in range(0, 300, 3)}
    assert len(passes) > 3 and all(len(set(order)) == 3 for order in passes)
    (cpu,) = {trial["observed"]["measure"]["allowed_cpus"] for trial in run.trials}
    assert cpu.isdigit() and not leftovers()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("work() { echo no room >&2; exit 3; }", "exit status 3: no room"),
        ("exit 0", "ended before its turns were over"),
        ("echo maybe >&4", "ended a turn with 'maybe'"),
        ("work() { sleep 600; }", "cut off at its time limit"),
    ],
)
def test_a_stack_that_fails_is_named_and_the_others_run_without_it(play, leftovers, fault, cause):
    quick = "work() { :; }"
    playbook = play("benchmark", experiment(f"if {IS_LAYER}; then {fault}; fi", quick, retries=0, time_limit=4))
    playbook.fails_with(cause)
    assert {trial["stack"]: trial["status"] for trial in playbook.run.trials} == {
        "local/native": "ok",
        "local/docker/layer": "failed",
        "local/docker/volume": "ok",
    }
    assert not leftovers()


def check_whole_trials(playbook, cause):
    assert playbook.output.count("'mine' runs as whole trials, since") == 1 and cause in playbook.output
    assert playbook.run.report["in_turns"] == [] and not playbook.run.report["trials"]["failed"]
    assert {(trial["took_turns"], trial["attempts"]) for trial in playbook.run.trials} == {(False, 1)}


@pytest.mark.parametrize("resource", ["memory", "disk"])
def test_stacks_that_fit_only_one_by_one_run_as_whole_trials(play, resource):
    room = {"memory": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), "disk": shutil.disk_usage("/var").free}
    parameters = {f"claimed_{resource}": int(0.4 * room[resource])}
    playbook = play("benchmark", experiment(work="work() { :; }", parameters=parameters, rounds=2)).succeeds()
    check_whole_trials(playbook, f"of local's {resource}")


def test_a_container_that_the_pipes_do_not_reach_runs_as_whole_trials(play, leftovers, tmp_path):
    # A container with a kernel of its own has another boot id than the one that the host has put beside the pipes.
    (tmp_path / "boot_id").write_text("another\n")
    other_boot = f"--volume={tmp_path}/boot_id:/tmp/.layercost/turns/boot_id:ro"
    stacks = [
        {"target": "local", "runtime": "native"},
        {"target": "local", "runtime": "docker", "engine_args": other_boot},
    ]
    playbook = play("benchmark", experiment(work="work() { :; }", stacks=stacks, rounds=2)).succeeds()
    check_whole_trials(playbook, "has a kernel of its own")
    assert not leftovers()


def test_a_run_that_is_killed_in_a_round_resumes(play, leftovers, eventually):
    first = play("benchmark", experiment(rounds=3))
    journal = first.directory / "results/latest/trials.jsonl"
    assert eventually(lambda: journal.exists() and journal.read_text(), seconds=60)
    time.sleep(0.5)
    first.process.kill()
    first.process.wait()
    play("benchmark", layercost_resume=str(first.run.path)).succeeds()
    assert first.run.report["trials"]["ok"] == 9 and "split_round" not in first.run.flags
    assert not leftovers()


@pytest.mark.parametrize("turns", [True, False])
def test_beside_a_busy_program_rounds_are_repeated_and_the_run_still_ends(play, turns):
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    workloads = [{"benchmark": "probe", "duration": 0.2}]
    settings = {"stacks": stacks, "workloads": workloads, "rounds": 4, "turns": turns}
    with subprocess.Popen(["sha256sum", "/dev/zero"]) as busy:
        try:
            playbook = play("benchmark", settings, monitor_repeats=1, monitor_quiet_cpus=0.1).succeeds()
        finally:
            busy.kill()
    assert [trial["repeat"] for trial in playbook.run.trials[::2]] == [0, 1, 0, 1, 0, 1, 0]
    assert "4 of its 4 rounds were disturbed" in playbook.run.flags["disturbed"]
