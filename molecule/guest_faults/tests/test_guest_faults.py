"""What a night does to a guest, in order."""

import os
import signal
import time
from pathlib import Path

DOMAIN = "layercost-vm"


def measuring_in_the_guest(kvm):
    """Starts the experiment, and returns once the guest's first trial is under way."""
    playbook, deadline = kvm.play("benchmark"), time.monotonic() + 600
    marks = "doas sh -c 'grep -hs ^@began /run/layercost/layercost-processes/*/err'"
    while kvm.states()[DOMAIN] != "running" or not kvm.login("vm").attempt(marks).stdout:
        assert playbook.process.poll() is None and time.monotonic() < deadline, playbook.output
        time.sleep(0.5)
    return playbook


def check_whole(run):
    done = [trial for trial in run.trials if trial["status"] == "ok"]
    assert run.report["trials"]["ok"] == len({trial["id"] for trial in done}) == 4
    assert all(trial["phases"]["measure"] >= 8 for trial in done)


def test_a_destroyed_guest_costs_one_attempt_and_is_booted_again(kvm):
    playbook = measuring_in_the_guest(kvm)
    kvm.virsh("destroy", DOMAIN)
    run = playbook.succeeds().run
    check_whole(run)
    ((error,),) = (trial["errors"] for trial in run.trials if trial["errors"])
    assert f"The guest {DOMAIN} did not run to the end of the trial." in error
    assert "retried" in run.flags


def test_a_deleted_guest_stops_no_other_trial_and_a_resume_makes_it_anew(kvm):
    playbook = measuring_in_the_guest(kvm)
    kvm.virsh("destroy", DOMAIN)
    kvm.virsh("undefine", DOMAIN)
    run = playbook.fails_with("2 failed").run
    assert {(trial["stack"], trial["status"]) for trial in run.trials} == {
        ("kvm1/native", "ok"),
        ("vm/native", "failed"),
    }
    assert all(DOMAIN in trial["errors"][-1] for trial in run.trials if trial["errors"])
    kvm.play("site", layercost_resume=str(run.path)).succeeds()
    check_whole(run)


def test_teardown_after_a_killed_controller_leaves_nothing(kvm):
    playbook = measuring_in_the_guest(kvm)
    pid = playbook.process.pid
    for worker in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        os.killpg(int(worker), signal.SIGKILL)
    playbook.process.kill()
    playbook.process.wait()

    kvm.play("teardown").succeeds()

    assert kvm.states() == {}
    assert not [name for name in ("guests", "work", "toolboxes") if (kvm.directory / f"layercost-{name}").exists()]
    assert not list(Path("/run/layercost-test-guests").glob("*"))
