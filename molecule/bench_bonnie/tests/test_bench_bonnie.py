import re

import pytest
from ansible_collections.layercost.lab.molecule.bench_scripts import failure_with_room_for

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]


@pytest.mark.parametrize("stack", STACKS)
def test_headline_agrees_with_the_table_for_people(alone, stack):
    table = alone().raw(alone().trial(stack), "measure.err")
    rate, prefix = re.search(r"^layercost +256M:256 +([\d.]+)([kmg]) ", table, re.MULTILINE).groups()
    shown = float(rate) * 1024 ** ("kmg".index(prefix) + 1)
    assert alone().value(stack, "block_write") == pytest.approx(shown, rel=0.05)


def test_a_write_too_short_to_time_gives_no_figure(run_role, alone):
    options = {"bench_bonnie_size": "16m", "bench_bonnie_block_size": "1m", "bench_bonnie_files": 0}
    stack = {"runtime": "docker", "storage": "tmpfs"}
    run_role("bench_bonnie", layercost_stack=stack, **options, fails_with="took under half a second")
    assert [trial["metrics"] for trial in alone().trials] == [[]]


def test_a_full_disk_gives_no_figure(docker):
    options = {"size": 16 << 20, "block_size": 8192, "files": 0, "direct": "false", "fsync": "false"}
    assert "Can't write block" in failure_with_room_for("4m", docker, "bonnie", "system", **options)
