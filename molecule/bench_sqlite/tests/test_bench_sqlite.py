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
    assert all(f"{row:0100}".encode() in with_log for row in range(1, 51))


def test_a_disk_that_fills_during_the_inserts_gives_no_figure(docker):
    options = {"rows": 5000, "reads": 10, "journal_mode": "delete", "synchronous": "full"}
    assert "database or disk is full" in failure_with_room_for("1m", docker, "sqlite", "system", **options)
