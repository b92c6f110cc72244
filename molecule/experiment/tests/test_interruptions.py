"""A run survives its controller, and keeps other runs off its machine."""

import itertools
import json
import os
import signal
import time
from pathlib import Path

import pytest

STACKS = [{"target": "local", "runtime": ["native", "docker"], "client": "client"}]


@pytest.fixture
def under_way(eventually):
    def wait(playbook, trials):
        journal = playbook.directory / "results/latest/trials.jsonl"
        assert eventually(lambda: journal.exists() and journal.read_text().count("\n") >= trials, seconds=60)
        return playbook

    return wait


def test_killed_run_resumes_with_no_round_lost_or_repeated(play, timed, under_way, leftovers):
    experiment = {"stacks": STACKS, "workloads": [timed(0.3, start="exec sleep 600")], "rounds": 5}
    first = under_way(play("benchmark", experiment), 3)
    time.sleep(0.3)
    first.process.kill()
    first.process.wait()
    time.sleep(3)
    before = first.run.trials
    time.sleep(2)
    assert first.run.trials == before, "a worker went on without its controller"
    with (first.run.path / "trials.jsonl").open("a") as journal:
        journal.write('{"id":"torn","workl')

    resume = {"layercost_resume": str(first.run.path)}
    play("benchmark", experiment | {"rounds": 6}, **resume).fails_with("had rounds 5, and now has 6")
    second = play("benchmark", **resume).succeeds()

    after = first.run.trials
    assert after[: len(before)] == before
    # The first trial of a round that the kill has split runs again.
    split = len(before) % 2
    assert len(before) < len(after) - split == len({trial["id"] for trial in after}) == 10
    assert f"trial {len(before) - split + 1:2} of 10".replace("  ", " ") in second.output
    assert "split_round" not in first.run.flags
    assert not leftovers()


def test_ctrl_c_ends_the_trial_and_frees_the_machine(play, timed, under_way, leftovers, eventually, docker):
    stacks = [{"target": "local", "runtime": "docker"}]
    playbook = under_way(play("benchmark", {"stacks": stacks, "workloads": [timed(25)], "rounds": 2}), 1)
    assert eventually(lambda: docker("ps", "--quiet", "--filter=label=layercost.lab=trial"))
    os.killpg(playbook.process.pid, signal.SIGINT)
    playbook.fails_with("User interrupted execution")
    # That waits for less than the trial would last.
    assert eventually(lambda: not leftovers())
    (finished,) = playbook.run.trials
    assert f"add -e layercost_resume={playbook.run.path}" in playbook.output
    play("benchmark", layercost_resume=str(playbook.run.path)).succeeds()
    assert [trial == finished for trial in playbook.run.trials] == [True, False]


def test_next_run_reaps_what_a_dead_run_left(play, timed, leftovers, eventually):
    stacks = [{"target": "local", "runtime": "docker", "client": "client"}]
    dead = play("benchmark", {"stacks": stacks, "workloads": [timed(100, start="exec sleep 600")], "rounds": 1})
    assert eventually(lambda: any(str(path).endswith("-measure") for path in leftovers()), seconds=30)
    for worker in Path(f"/proc/{dead.process.pid}/task/{dead.process.pid}/children").read_text().split():
        os.killpg(int(worker), signal.SIGKILL)
    dead.process.kill()
    dead.process.wait()
    assert leftovers()

    # Its lease would last for minutes, so a success shows that it was known to be abandoned.
    play("benchmark", {"stacks": STACKS, "workloads": [timed(0)], "rounds": 1}, layercost_lease_wait=0).succeeds()
    assert not leftovers()


def test_two_runs_take_turns(play, timed, spans, under_way):
    experiment = {"stacks": STACKS, "workloads": [timed(1)], "rounds": 4}
    first = under_way(play("benchmark", experiment), 1)
    second = play("benchmark", experiment | {"rounds": 1})
    play("benchmark", layercost_resume=str(first.run.path)).fails_with("is still running")
    first_spans, second_spans = (
        spans(playbook.run, playbook.run.trials) for playbook in (first.succeeds(), second.succeeds())
    )

    assert all(one[1] <= other[0] for one, other in itertools.pairwise(sorted(first_spans + second_spans)))
    assert second_spans[0] < first_spans[-1], "the second run had to wait for all of the first"
    assert f"leased to the run {first.run.path.name}" in second.output


def test_machine_in_use_is_neither_torn_down_nor_waited_for_without_end(play, timed, leftovers, eventually, tmp_path):
    experiment = {"stacks": [{"target": "local", "runtime": "native"}], "workloads": [timed(100)], "rounds": 1}
    holder = play("benchmark", experiment)
    assert eventually(leftovers)
    try:
        impatient = play("benchmark", experiment | {"rounds": 3}, layercost_lease_wait=0)
        impatient.fails_with("1 failed and 2 did not run")
        refusal = f"The run {holder.run.path.name} is measuring on"
        play("teardown").fails_with(refusal)
        # Neither a host with no lease nor a state directory with no toolbox shows that nothing runs.
        idle = {
            "layercost_lease_dir": str(tmp_path),
            "layercost_data_dir": str(tmp_path),
            "ansible_connection": "local",
        }
        (tmp_path / "hosts.json").write_text(json.dumps({"lab_clients": {"hosts": {"idle": idle}}}))
        (tmp_path / "layercost-work").mkdir()
        play(
            "teardown", arguments=[f"--inventory={tmp_path}/hosts.json"], layercost_state_dir=str(tmp_path)
        ).fails_with(refusal)
        assert (tmp_path / "layercost-work").exists()
    finally:
        os.killpg(holder.process.pid, signal.SIGINT)
        holder.process.wait(30)
    assert eventually(lambda: not leftovers())
