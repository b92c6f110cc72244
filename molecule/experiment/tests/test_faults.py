"""What a night does to a run. After each fault no round is lost, repeated or half counted, and nothing is left."""

import json
import os
import random
import signal
import socket
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

SEED, KILLS = 9, 20
HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")
STACKS = [{"target": "local", "runtime": ["native", "docker"], "client": "client"}]
WORKLOAD = {"benchmark": "script", "start": "exec sleep 600", "measure": "sleep 0.3"}


def wait_for(condition, playbook):
    deadline = time.monotonic() + 120
    while not condition():
        assert playbook.process.poll() is None and time.monotonic() < deadline, playbook.output
        time.sleep(0.02)


def kill(playbook):
    """Gives its workers, which outlive it."""
    workers = Path(f"/proc/{playbook.process.pid}/task/{playbook.process.pid}/children").read_text().split()
    playbook.process.kill()
    playbook.process.wait()
    return workers


def whole_lines(path):
    return path.read_bytes().rpartition(b"\n")[0] if path.exists() else b""


@contextmanager
def mounted(host, directory, *arguments, pid=None):
    enter = f"nsenter --mount --target={pid or os.getpid()}"
    host.check_output(f"{enter} mount {'%s ' * len(arguments)}%s", *map(str, arguments), str(directory))
    try:
        yield
    finally:
        host.check_output(f"{enter} umount --lazy %s", str(directory))


def test_the_controller_is_killed_at_random_moments(play, read_run, leftovers, tmp_path):
    generator, rounds = random.Random(SEED), 25
    experiment = {"stacks": STACKS, "workloads": [WORKLOAD], "rounds": rounds, "seed": SEED}
    variables, journal, kept = {"layercost_results_dir": str(tmp_path)}, tmp_path / "latest/trials.jsonl", b""
    for __ in range(KILLS):
        playbook = play("benchmark", experiment, **variables)
        # While the hosts are observed, in the first trial, or after it.
        moments = [
            lambda playbook=playbook: "The run is in" in playbook.output,
            lambda playbook=playbook: " left: " in playbook.output,
            lambda kept=kept: whole_lines(journal) != kept,
        ]
        wait_for(generator.choice(moments), playbook)
        time.sleep(generator.uniform(0, 1.5))
        workers = kill(playbook)
        # As when its machine loses power, or else only the first process, whose workers outlive it.
        for worker in workers if generator.random() < 0.5 else ():
            with suppress(ProcessLookupError):
                os.killpg(int(worker), signal.SIGKILL)
        assert whole_lines(journal).startswith(kept)
        kept, variables["layercost_resume"] = whole_lines(journal), str(journal.parent.resolve())

    play("benchmark", experiment, **variables).succeeds()
    trials = read_run(journal.parent).trials
    assert whole_lines(journal).startswith(kept)
    # A round that a kill has split runs again, so each round ends with its only whole try.
    for number in range(1, rounds + 1):
        tries = Counter(trial["repeat"] for trial in trials if trial["round"] == number)
        assert list(tries.values()) == [1] * (len(tries) - 1) + [2]
    assert all(trial["status"] == "ok" and trial["phases"]["measure"] >= 0.3 for trial in trials)
    assert len({trial["resumes"] for trial in trials}) > 3
    assert not leftovers()


def test_teardown_after_a_kill_restores_the_tuning_and_leaves_nothing(play, leftovers, tmp_path):
    place, before = tmp_path / "lab", HUGE_PAGES.read_text()
    host = dict.fromkeys(["layercost_data_dir", "layercost_state_dir", "layercost_lease_dir"], str(place))
    host |= {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    host |= {"layercost_docker_host": f"unix://{tmp_path}/no.sock", "layercost_allow_disruption": True}
    host["host_tuning_huge_pages"] = "madvise" if "[never]" in before else "never"
    inventory = tmp_path / "hosts.json"
    inventory.write_text(json.dumps({"lab_metal": {"hosts": {"here": host}}}))
    workloads = [{"benchmark": "script", "measure": "sleep 100"}]
    playbook = play("site", {"stacks": [{"target": "here", "runtime": "native"}], "workloads": workloads}, inventory)
    try:
        wait_for(lambda: any(place.glob("layercost-work/trials/layercost-*-measure")), playbook)
        for worker in kill(playbook):
            os.killpg(int(worker), signal.SIGKILL)
        assert HUGE_PAGES.read_text() != before
        assert leftovers()
    finally:
        play("teardown", inventory=inventory).succeeds()
    assert HUGE_PAGES.read_text() == before
    assert not leftovers()
    assert not any(place.glob("*"))


def dockerd_of(lab):
    socket = Path(lab["local"]["layercost_docker_host"].removeprefix("unix://"))
    return int(socket.with_name("docker.pid").read_text())


def test_dockerd_is_killed_in_a_trial(play, lab, timed, leftovers, run_role):
    stacks = [{"target": "local", "runtime": "docker", "storage": "bind"}]
    experiment = {"stacks": stacks, "workloads": [timed(5, disk=True)], "rounds": 1}
    playbook, slots = play("benchmark", experiment), Path(lab["local"]["layercost_lease_dir"], "layercost-processes")
    wait_for(lambda: any("@began" in path.read_text() for path in slots.glob("*/err")), playbook)
    os.kill(dockerd_of(lab), signal.SIGKILL)
    try:
        (trial,) = playbook.fails_with("1 failed").run.trials
        assert "Cannot connect to the Docker daemon" in trial["errors"][-1]
    finally:
        run_role("local_lab", local_lab_storage_drivers=["vfs"])

    play("benchmark", layercost_resume=str(playbook.run.path)).succeeds()
    assert [trial["status"] for trial in playbook.run.trials] == ["failed", "ok"]
    assert not leftovers()


def test_the_targets_disk_fills(play, host, lab, tmp_path):
    image, data = tmp_path / "disk", tmp_path / "data"
    data.mkdir()
    host.check_output("mke2fs -q -t ext4 %s 16M", str(image))
    stacks = [{"target": "local", "runtime": ["native", "docker"], "storage": "bind"}]
    workloads = [
        {"benchmark": "script", "disk": True, "measure": f"head -c {size} /dev/zero >file"} for size in ("20M", "4M")
    ]
    # The private daemon has mounts of its own.
    with mounted(host, data, "-oloop", image), mounted(host, data, "-oloop", image, pid=dockerd_of(lab)):
        playbook = play(
            "benchmark", {"stacks": stacks, "workloads": workloads, "rounds": 1}, layercost_data_dir=str(data)
        )
        trials = playbook.fails_with("Of 4 trials, 2 failed").run.trials
        assert not list(data.glob("layercost-work/trials/layercost-*"))
    assert [trial["status"] for trial in trials] == ["failed", "failed", "ok", "ok"]
    assert all("No space left on device" in error for trial in trials[:2] for error in trial["errors"])


def test_the_controllers_disk_fills(play, host, read_run, leftovers, tmp_path):
    noisy = {"benchmark": "script", "start": "exec sleep 600", "measure": "head -c 200000 /dev/urandom | base64 >&2"}
    experiment = {"stacks": STACKS, "workloads": [noisy], "rounds": 4}
    with mounted(host, tmp_path, "-ttmpfs", "-osize=1m", "lctest"):
        playbook = play("benchmark", experiment, layercost_results_dir=str(tmp_path))
        playbook.fails_with("No space left on device. Make room on the controller, and resume.")
        assert "Traceback" not in playbook.output
        assert not leftovers()
        run = read_run(tmp_path / "latest")
        before = run.trials
        assert 0 < len(before) < 8

        host.check_output("mount -o remount,size=16m %s", str(tmp_path))
        play("benchmark", layercost_resume=str(run.path)).succeeds()
        assert run.trials[: len(before)] == before
        assert [trial["status"] for trial in run.trials] == ["ok"] * (8 + len(before) % 2)


def test_a_resume_with_another_toolbox_adds_no_trial(play, lab):
    stacks = [{"target": "local", "runtime": "native"}]
    failing = {"benchmark": "script", "measure": "false"}
    first = play("benchmark", {"stacks": stacks, "workloads": [failing], "rounds": 1}).fails_with("1 failed")
    link = Path(lab["local"]["layercost_state_dir"], "layercost-toolboxes/core")
    toolbox, other = link.resolve(), link.with_name("core-0123456789ab")
    toolbox.rename(other)
    try:
        link.unlink()
        link.symlink_to(other.name)
        play("benchmark", layercost_resume=str(first.run.path)).fails_with("cannot go on with other binaries")
    finally:
        link.unlink()
        other.rename(toolbox)
        link.symlink_to(toolbox.name)
    assert len(first.run.trials) == 1


def test_a_dead_host_of_all_the_guests_stops_no_other_machine(play, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        dead = {"ansible_host": "127.0.0.1", "ansible_port": refusing.getsockname()[1]}
        guest = {"guest_host": "dead", "guest_os": "debian", "guest_memory": "1g"}
        groups = {"lab_kvm": {"hosts": {"dead": dead}}, "lab_guests": {"hosts": {"vm": guest}}}
        (tmp_path / "hosts.json").write_text(json.dumps(groups))
        stacks = [{"target": ["local", "vm"], "runtime": "native"}]
        experiment = {"stacks": stacks, "workloads": [{"benchmark": "script"}], "rounds": 2}
        more = [f"--inventory={tmp_path}/hosts.json", "--skip-tags=preflight"]
        run = play("site", experiment, arguments=more, layercost_ssh_dir=str(tmp_path)).fails_with("2 did not run").run
    assert [(trial["stack"], trial["status"]) for trial in run.trials] == [("local/native", "ok")] * 2
