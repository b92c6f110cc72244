import pytest
from ansible_collections.layercost.lab.molecule.bench_scripts import failure_with_room_for

STACKS = ["local/native", *(f"local/docker/{name}" for name in ("layer", "volume", "bind", "data_container", "tmpfs"))]


@pytest.mark.parametrize("stack", STACKS)
def test_every_row_was_stored_and_found(alone, stack):
    output = alone().raw(alone().trial(stack), "measure.out")
    assert "rows stored: 200\n" in output
    assert "rows found: 5000\n" in output
    assert alone().value(stack, "insert_rate") * alone().value(stack, "insert_time") == pytest.approx(200)


def test_each_insert_is_a_transaction_with_the_settings_asked_for(play, tmp_path):
    """The database's own header counts its commits, and says whether it has a write-ahead log."""
    spy = tmp_path / "sqlite3"
    spy.write_text('#!/bin/sh\n/usr/bin/sqlite3 "$@" && cp bench.db "/kept/$(od -An -j18 -N1 -tu1 bench.db | xargs)"\n')
    spy.chmod(0o755)
    mounts = f"--volume={spy}:/usr/local/bin/sqlite3:ro --volume={tmp_path}:/kept"
    workloads = [
        {"benchmark": "sqlite", "rows": 50, "reads": 10, "journal_mode": ["truncate", "wal"], "synchronous": "off"}
    ]
    stack = {"target": "local", "runtime": "docker", "engine_args": mounts}
    play("benchmark", {"stacks": [stack], "workloads": workloads, "rounds": 1}).succeeds()
    with_journal, with_log = ((tmp_path / version).read_bytes() for version in "12")
    assert int.from_bytes(with_journal[24:28], "big") == 1 + 50
    assert with_log.count(b"0" * 100) >= 50


@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
def test_by_default_it_inserts_for_a_time(run_role, alone, journal_mode):
    stack = {"runtime": ["native", "docker"], "storage": "tmpfs"}
    options = {"bench_sqlite_duration": 2, "bench_sqlite_reads": 100, "bench_sqlite_journal_mode": journal_mode}
    run_role("bench_sqlite", layercost_stack=stack, **options)
    for stack in ("local/native", "local/docker/tmpfs"):
        assert 2 <= alone().value(stack, "insert_time") < 2.5
        assert alone().value(stack, "host_cpu_time_per_op") > 0
    assert alone().value("local/docker/tmpfs", "inserts") > alone().value("local/native", "inserts") > 10


def test_a_disk_that_fills_during_the_inserts_gives_no_figure(docker):
    options = {"rows": 50000, "reads": 10, "journal_mode": "delete", "synchronous": "full"}
    assert "database or disk is full" in failure_with_room_for("1m", docker, "sqlite", "system", **options)
