"""Containers with limits in a guest, whose cgroup v2 has the controllers that the test machine's may lack."""

import pytest

FREE = {"target": "vm", "runtime": "docker"}
LIMITED = FREE | {"limits": {"cpus": 0.25, "memory": "64m"}}
BUSY = """timeout 2 sh -c 'while :; do :; done' || true
grep nr_throttled /sys/fs/cgroup/cpu.stat"""
THROTTLED = {"throttled": {"pattern": r"nr_throttled (\d+)", "unit": "periods", "better": "none"}}


def experiment(**workload):
    workloads = [{"benchmark": "command", **workload}]
    return {"stacks": [FREE, LIMITED], "workloads": workloads, "rounds": 1, "retries": 0}


def free_and_limited(run):
    return sorted(run.trials, key=lambda trial: trial["stack"] != "vm/docker")


@pytest.fixture(scope="module")
def run(kvm):
    return kvm.play("benchmark", experiment(command=BUSY, metrics=THROTTLED)).succeeds().run


def test_the_limits_are_read_from_the_files_of_cgroup_v2(run):
    assert [daemon["cgroup"] for daemon in run.manifest["environments"]["vm"]["docker"].values()] == ["cgroupfs v2"]
    observed = [trial["observed"]["measure"] for trial in free_and_limited(run)]
    assert [(each["cpus"], each["memory"]) for each in observed] == [(None, None), (0.25, 64 << 20)]


def test_the_cpu_limit_holds_the_container_back(run):
    free, limited = (run.value(trial["stack"], "throttled") for trial in free_and_limited(run))
    assert free == 0 and limited >= 5


def test_a_container_that_exceeds_its_memory_gives_no_number(kvm):
    playbook = kvm.play("benchmark", experiment(command="dd if=/dev/zero of=/dev/null bs=128M count=1"))
    free, limited = free_and_limited(playbook.fails_with("1 failed").run)
    assert (free["status"], limited["status"]) == ("ok", "failed")
    assert "137" in str(limited["errors"])
