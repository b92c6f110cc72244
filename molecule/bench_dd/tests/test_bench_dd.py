import re
import zlib

import pytest
from ansible_collections.layercost.lab.molecule.bench_scripts import failure_with_room_for

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]


@pytest.mark.parametrize("stack", STACKS)
def test_rate_agrees_with_the_one_that_dd_prints(alone, stack):
    rate, prefix = re.search(r"([\d.]+) (\w)B/s", alone().raw(alone().trial(stack), "measure.out")).groups()
    printed = float(rate) * {"k": 1e3, "M": 1e6, "G": 1e9}[prefix]
    assert alone().value(stack, "throughput") == pytest.approx(printed, rel=0.05)
    assert alone().value(stack, "bytes") == 10_000_000


@pytest.mark.parametrize("program", ["dd", "md5sum"])
def test_a_failure_at_either_end_of_the_pipe_gives_no_figure(run_role, alone, tmp_path, program):
    broken = tmp_path / program
    broken.write_text(f'#!/bin/sh\n/usr/bin/{program} "$@"\necho "{program} broke at the end" >&2\nexit 1\n')
    broken.chmod(0o755)
    stack = {"runtime": "docker", "engine_args": f"--volume={broken}:/usr/local/bin/{program}:ro"}
    options = {"bench_dd_test": "cpu", "bench_dd_size": "1m", "bench_dd_source": "kernel"}
    run_role("bench_dd", layercost_stack=stack, **options, fails_with=f"{program} broke at the end")
    assert [trial["metrics"] for trial in alone().trials] == [[]]


def test_the_cpu_form_has_no_storage_variants(run_role, alone):
    stack = {"runtime": ["native", "docker"], "storage": ["layer", "bind"]}
    run_role("bench_dd", layercost_stack=stack, bench_dd_test="cpu", bench_dd_size="16m")
    assert [workload["suite"] for workload in alone().manifest["plan"]["workloads"]] == ["cpu"]
    assert len(alone().trials) == 2
    assert [alone().value(stack, "bytes") for stack in ("local/native", "local/docker")] == [16 << 20] * 2


@pytest.mark.parametrize(("source", "least", "most"), [("prepared", 1, 1.01), ("kernel", 0, 0.01)])
def test_only_the_kernels_zeros_can_be_compressed(run_role, tmp_path, source, least, most):
    spy = tmp_path / "dd"
    spy.write_text('#!/bin/sh\n/usr/bin/dd "$@" || exit\n[ ! -e copy ] || cp copy /kept/\n')
    spy.chmod(0o755)
    stack = {"runtime": "docker", "engine_args": f"--volume={spy}:/usr/local/bin/dd:ro --volume={tmp_path}:/kept"}
    run_role("bench_dd", layercost_stack=stack, bench_dd_size="1m", bench_dd_source=source)
    assert least < len(zlib.compress((tmp_path / "copy").read_bytes())) / 2**20 < most


def test_a_full_disk_gives_no_figure(docker):
    said = failure_with_room_for(
        "4m", docker, "dd", "core", test="disk", source="kernel", size=8 << 20, block_size=1 << 20
    )
    assert "No space left on device" in said
    assert "B/s" not in said
