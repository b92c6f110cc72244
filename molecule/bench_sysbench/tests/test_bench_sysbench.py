import os

import pytest
from ansible_collections.layercost.lab.molecule.bench_scripts import failure_with_room_for

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]


def values(trial):
    return {metric["metric"]: metric["value"] for metric in trial["metrics"]}


@pytest.mark.parametrize("stack", STACKS)
def test_bytes_agree_with_the_calls(alone, stack):
    found = values(alone().trial(stack))
    assert found["throughput"] == pytest.approx(16384 * (found["read_rate"] + found["write_rate"]), rel=0.01)


def test_cpu_and_memory(play):
    workloads = [
        {"benchmark": "sysbench", "threads": [1, 0], "duration": 1},
        {"benchmark": "sysbench", "test": "memory", "block_size": "4m", "operation": "read", "duration": 1},
    ]
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    run = play("benchmark", {"stacks": stacks, "workloads": workloads, "rounds": 1}).succeeds().run
    suites = {workload["name"]: workload["suite"] for workload in run.manifest["plan"]["workloads"]}
    assert sorted(suites[trial["workload"]] for trial in run.trials) == sorted(["cpu", "memory", "multicore"] * 2)
    for trial in run.trials:
        suite, found, output = suites[trial["workload"]], values(trial), run.raw(trial, "measure.out")
        per_event = 4 << 20 if suite == "memory" else 1
        assert found["throughput"] == pytest.approx(per_event * found["events"] / found["time"], rel=0.02)
        assert f"Number of threads: {len(os.sched_getaffinity(0)) if suite == 'multicore' else 1}\n" in output
        assert ("operation: read" in output) == (suite == "memory")


def test_a_full_disk_gives_no_figure(docker):
    options = {"test": "fileio", "size": 4 << 20, "direct": "false"}
    assert "No space left on device" in failure_with_room_for("2m", docker, "sysbench", "system", **options)
