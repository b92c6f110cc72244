from pathlib import Path

import pytest

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]
OPERATIONS = [
    *("write", "rewrite", "read", "reread", "reverse_read", "stride_read"),
    *("random_read", "random_write", "fwrite", "fread"),
]


@pytest.mark.parametrize("stack", STACKS)
def test_all_ten_operations_have_a_rate(alone, stack):
    assert alone().value(stack, "file_size") == 8 << 20
    assert all(alone().value(stack, operation) > 1e5 for operation in OPERATIONS)


def test_writes_are_flushed_and_direct_by_default(alone):
    output = alone().raw(alone().trials[0], "measure.out")
    assert "Include fsync in write timing" in output
    assert "O_DIRECT feature enabled" in output


def test_no_test_file_stays(lab):
    assert not list(Path(lab["local"]["layercost_data_dir"]).rglob("iozone.tmp*"))


def test_only_what_is_read_through_the_cache_has_its_verdict_withheld(alone):
    rows = [row for row in alone().report["overheads"] if row["stack"] == "local/docker/volume"]
    assert {row["metric"] for row in rows if row["reason"] == "cached"} == {"fread", "freread"}


def test_options_reach_iozone(run_role, alone):
    run_role("bench_iozone", bench_iozone_size="4m", bench_iozone_direct=False, bench_iozone_fsync=False)
    output = alone().raw(alone().trials[0], "measure.out")
    assert "O_DIRECT" not in output
    assert "Include fsync" not in output
