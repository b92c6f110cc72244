"""Real programs on real stacks give the numbers that they should."""

import csv
import os
from collections import Counter
from pathlib import Path

import pytest
import yaml

PRESETS = Path(__file__).parents[3] / "roles/experiment/files/presets"
STORAGE = ["layer", "volume", "bind", "data_container", "tmpfs"]


@pytest.mark.quick
class TestPlantedOverhead:
    @pytest.fixture(scope="class")
    def playbook(self, play):
        stacks = [
            {"target": "local", "runtime": "native"},
            {"target": "local", "runtime": "docker", "limits": {"cpus": [None, 0.5]}},
        ]
        return play(
            "benchmark", {"stacks": stacks, "workloads": [{"benchmark": "linpack", "size": 1000}], "rounds": 8}
        ).succeeds()

    def test_half_a_cpu_costs_double(self, playbook):
        row = playbook.run.overhead("local/docker/cpus=0.5", "rate")
        assert (row["baseline"], row["n_pairs"], row["verdict"]) == ("local/native", 8, "worse")
        # The bounds leave room for a shared machine, and still refuse half or twice the true figure.
        assert 65 < row["overhead_pct"] < 175

    def test_a_whole_cpu_costs_next_to_nothing(self, playbook):
        assert abs(playbook.run.overhead("local/docker", "rate")["overhead_pct"]) < 25

    def test_rounds_are_interleaved_and_shuffled(self, playbook):
        trials = playbook.run.trials
        assert [trial["round"] for trial in trials] == [number for number in range(1, 9) for __ in range(3)]
        assert len({tuple(trial["stack"] for trial in trials[i : i + 3]) for i in range(0, 24, 3)}) > 1

    def test_progress_is_shown(self, playbook):
        assert "trial 24 of 24, " in playbook.output
        assert " left: linpack size=1000 on local/native, round 8" in playbook.output

    def test_report_is_rebuilt_from_the_directory_alone(self, playbook, play):
        report = playbook.run.path / "report.json"
        before = report.read_bytes()
        report.unlink()
        play("report", inventory="localhost,", layercost_run=str(playbook.run.path)).succeeds()
        assert report.read_bytes() == before


@pytest.mark.quick
def test_data_goes_where_the_stack_says(play, docker, lab):
    """Each trial leaves a witness beside its own directory, and the test looks for it from outside."""
    stacks = [
        {"target": "local", "runtime": ["native", "docker"], "storage": STORAGE},
        {"target": "local", "runtime": "docker", "storage_driver": "vfs"},
    ]
    workload = {"benchmark": "script", "disk": True, "measure": "echo x >>../witness; stat -f -c %T . >&2"}
    # It provisions too, since an earlier test's provisioning stops the daemon for vfs, which its plan did not need.
    run = play("site", {"stacks": stacks, "workloads": [workload], "rounds": 2}).succeeds().run

    def witnesses(directory):
        return len((Path(directory) / "witness").read_text().split())

    assert "other_filesystem" not in run.flags
    assert witnesses(f"{lab['local']['layercost_data_dir']}/layercost-work/trials") == 4
    assert witnesses(docker.inspect("volume", "layercost-volume")["Mountpoint"]) == 2
    assert witnesses(docker.inspect("volume", "layercost-data")["Mountpoint"]) == 2
    filesystems = {trial["stack"]: run.raw(trial, "measure.err").split()[-1] for trial in run.trials}
    assert (filesystems["local/docker/layer"], filesystems["local/docker/tmpfs"]) == ("overlayfs", "tmpfs")
    assert filesystems["local/docker/layer/vfs"] == filesystems["local/native"]
    assert docker.inspect("container", "layercost-data")["State"]["Status"] == "created"


@pytest.mark.quick
def test_native_has_no_container_around_it_and_none_of_the_controllers_environment(play):
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    measure = (
        "cat /proc/self/cgroup >&2; readlink /proc/self/ns/pid >&2; env >&2; touch /x 2>/dev/null || echo read-only >&2"
    )
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "script", "measure": measure}], "rounds": 1}
    run = play("benchmark", experiment, prefix=["env", "OPENBLAS_NUM_THREADS=7"]).succeeds().run
    native, docker = (run.trial(f"local/{runtime}") for runtime in ("native", "docker"))
    seen = run.raw(native, "measure.err")
    assert Path("/proc/self/cgroup").read_text() in seen
    assert str(Path("/proc/self/ns/pid").readlink()) in seen
    assert "read-only" in seen
    assert "OPENBLAS" not in seen
    assert docker["observed"]["measure"]["seccomp"]


def test_pinned_and_niced_controller_holds_no_stack_back(play):
    workload = {"benchmark": "script", "measure": "value=$(($(nproc) * 100 + $(nice)))"}
    experiment = {
        "stacks": [{"target": "local", "runtime": ["native", "docker"]}],
        "workloads": [workload],
        "rounds": 1,
    }
    run = play("benchmark", experiment, prefix=["taskset", "--cpu-list", "0", "nice", "-n", "5"]).succeeds().run
    assert (
        run.value("local/native", "value") == run.value("local/docker", "value") == 100 * len(os.sched_getaffinity(1))
    )


def test_native_escapes_a_limit_on_the_controllers_cgroup(play):
    is_version_1 = Path("/sys/fs/cgroup/cpu/cpu.cfs_quota_us").exists()
    cgroup = Path("/sys/fs/cgroup/cpu/lctest-login" if is_version_1 else "/sys/fs/cgroup/lctest-login")
    cgroup.mkdir(exist_ok=True)
    try:
        (cgroup / ("cpu.cfs_quota_us" if is_version_1 else "cpu.max")).write_text("150000")
        workload = {"benchmark": "script", "measure": "cat /proc/self/cgroup >&2"}
        experiment = {"stacks": [{"target": "local", "runtime": "native"}], "workloads": [workload], "rounds": 1}
        joining = ["sh", "-c", f'echo $$ >{cgroup}/cgroup.procs && exec "$@"', "sh"]
        run = play("benchmark", experiment, prefix=joining).succeeds().run
    finally:
        cgroup.rmdir()
    assert cgroup.name in str(run.manifest["environments"]["local"]["inherited_limits"])
    seen = run.raw(run.trial("local/native"), "measure.err")
    assert "0::/" in seen and cgroup.name not in seen


def test_a_controller_with_ansibles_defaults_sleeps_during_a_trial(play, lab):
    # A native trial sees the host's processes. The file tells it which of them is Ansible's main one.
    pid_file = Path(lab["local"]["layercost_data_dir"], "layercost-work/trials/controller.pid")
    measure = """
        wakings() { awk '$1 == "voluntary_ctxt_switches:" { print $2 }' "/proc/$(cat /work/controller.pid)/status"; }
        before=$(wakings); sleep 1; value=$(($(wakings) - before + 1))
    """
    experiment = {"stacks": [{"target": "local", "runtime": "native"}], "rounds": 1}
    playbook = play("benchmark", experiment | {"workloads": [{"benchmark": "script", "measure": measure}]})
    pid_file.write_text(str(playbook.process.pid))
    run = playbook.succeeds().run
    pid_file.unlink()
    # At Ansible's default, it would wake nearly a thousand times.
    assert run.value("local/native", "value") < 100
    assert "busy_controller" not in run.flags


def test_client_and_server_of_the_local_lab_share_no_cpu(play):
    tell = "grep Cpus_allowed: /proc/self/status >&2"
    workload = {"benchmark": "script", "start": f"{tell}; exec sleep 60", "measure": f"{tell}; sleep 0.2"}
    stacks = [{"target": "local", "runtime": ["native", "docker"], "client": "client"}]
    run = play("benchmark", {"stacks": stacks, "workloads": [workload], "rounds": 1}).succeeds().run
    for trial in run.trials:
        masks = (run.raw(trial, f"{side}.err").split("Cpus_allowed:")[1].split()[0] for side in ("server", "measure"))
        server, client = (int(mask.replace(",", ""), 16) for mask in masks)
        assert server & client == 0


def test_caches_are_dropped_for_every_stack_with_consent_and_otherwise_for_none(play):
    def drops():
        return int(Path("/proc/vmstat").read_text().split("drop_pagecache ")[1].split()[0])

    stacks = [{"target": "local", "runtime": ["native", "docker"], "storage": ["layer", "bind"]}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "script", "disk": True}], "rounds": 1}
    before = drops()
    play("benchmark", experiment).succeeds()
    assert drops() == before
    play("benchmark", experiment, layercost_allow_disruption=True).succeeds()
    assert drops() == before + 3


def test_a_disk_workloads_own_files_are_not_in_the_page_cache_even_without_consent(play, tmp_path):
    (tmp_path / "input").write_bytes(os.urandom(1 << 20))
    # The shell's count of bytes from the disk includes those of its children.
    command = 'cat "$FILES" >/dev/null; grep -E "^read_bytes: [0-9]{7}" /proc/$$/io'
    workload = {"benchmark": "command", "suite": "disk", "files": str(tmp_path / "input"), "command": command}
    experiment = {"stacks": [{"target": "local", "runtime": ["native", "docker"]}], "workloads": [workload]}
    assert len(play("site", experiment | {"rounds": 2, "retries": 0}).succeeds().run.trials) == 4


@pytest.mark.parametrize(
    ("preset", "trials"),
    [
        pytest.param(
            "quick",
            dict.fromkeys(["linpack", "linpack-multicore", "stream", "syscall", "context_switch", "page_fault"], 2)
            | dict.fromkeys(["file_create", "direct_read", "fsync"], 5)
            | dict.fromkeys(["tcp_rr", "tcp_stream", "tcp_connect"], 3),
            marks=pytest.mark.quick,
        ),
        ("classic", {"linpack": 2, "stream": 2, "iozone": 5, "netperf": 12}),
    ],
)
def test_one_round_of_a_preset_through_site(play, leftovers, preset, trials):
    run = play("site", yaml.safe_load((PRESETS / f"{preset}.yml").read_text()) | {"rounds": 1}).succeeds().run
    assert Counter(trial["workload"].split()[0] for trial in run.trials) == trials
    assert {trial["took_turns"] for trial in run.trials} == {preset == "quick"}
    assert run.report["indicative"]
    with (run.path / "report.csv").open() as table:
        assert len(list(csv.DictReader(table))) == len(run.report["overheads"])
    assert (run.path / "samples.csv").stat().st_size > 0
    assert run.manifest["environments"]["local"]["kernel"] == Path("/proc/sys/kernel/osrelease").read_text().strip()
    assert not leftovers()
