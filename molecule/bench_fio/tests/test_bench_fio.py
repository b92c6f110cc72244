import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.bench_scripts import failure_with_room_for, run_scripts

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]


def values(trial):
    return {metric["metric"]: metric["value"] for metric in trial["metrics"]}


@pytest.mark.parametrize("stack", STACKS)
def test_rate_and_latency_agree_with_the_requests_in_flight(alone, stack):
    found = values(alone().trial(stack))
    assert found["throughput"] == pytest.approx(4096 * found["iops"], rel=1e-3)
    # Little's law, for two jobs with four requests each. A job that waits for a CPU may have fewer.
    assert 4 < found["iops"] * found["latency_mean"] < 8.1


def test_no_test_file_stays(lab):
    assert not list(Path(lab["local"]["layercost_data_dir"]).glob("layercost-work/**/data.*"))


def test_other_patterns(play):
    common = {"benchmark": "fio", "size": "4m", "duration": 1, "warm_up": 0}
    workloads = [
        {**common, "pattern": "randrw", "read_pct": 80, "engine": "psync"},
        {**common, "pattern": "write", "block_size": "64k", "direct": False},
    ]
    stacks = [{"target": "local", "runtime": "native"}]
    run = play("benchmark", {"stacks": stacks, "workloads": workloads, "rounds": 1}).succeeds().run
    assert [workload["headline"] for workload in run.manifest["plan"]["workloads"]] == ["iops", "throughput"]
    mixed, written = sorted(run.trials, key=lambda trial: trial["workload"])
    assert values(mixed)["read_iops"] / values(mixed)["iops"] == pytest.approx(0.8, abs=0.08)
    (job,) = json.loads(run.raw(written, "measure.out"))["jobs"]
    assert (job["read"]["io_bytes"], "direct" in job["job options"]) == (0, False)
    assert values(written)["throughput"] == pytest.approx(job["write"]["io_bytes"] / values(written)["time"], rel=1e-3)


def test_sync_follows_each_write_with_a_flush(run_role, alone):
    options = {"pattern": "randwrite", "sync": True, "size": "4m", "warm_up": 0, "duration": 1}
    run_role("bench_fio", **{f"bench_fio_{name}": value for name, value in options.items()})
    (job,) = json.loads(alone().raw(alone().trial("local/native"), "measure.out"))["jobs"]
    assert job["sync"]["lat_ns"]["N"] == pytest.approx(job["write"]["total_ios"], rel=0.02)


def test_a_full_disk_gives_no_figure(docker):
    assert "No space left" in failure_with_room_for("2m", docker, "fio", "system", size=4 << 20, jobs=1, direct="false")


def test_storage_that_refuses_direct_io_is_named(docker):
    ramfs = "--mount=type=volume,dst=/work,volume-opt=type=ramfs,volume-opt=device=ramfs"
    result = run_scripts(docker, "fio", "system", ramfs, size=1 << 20, jobs=1, direct="true")
    assert (result.failed, result.stdout) == (True, "")
    assert "refuses direct I/O" in result.stderr
