import fcntl
import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.files import locked, strict_json, write_atomically


def test_only_new_content_is_written(tmp_path):
    path = tmp_path / "file"
    assert write_atomically(path, "é")
    inode = path.stat().st_ino
    assert not write_atomically(path, "é".encode())
    assert path.stat().st_ino == inode
    assert write_atomically(path, "b")
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [("file", "b")]


def test_a_failed_write_leaves_the_old_content(tmp_path, monkeypatch):
    def disk_full(_descriptor):
        raise OSError("No space left on device")

    path = tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, "new")
    assert path.read_text() == "old"


def test_json_is_never_nan():
    with pytest.raises(ValueError, match="Out of range"):
        strict_json({"mean": float("nan")})


def test_a_lock_excludes_others_until_it_is_left(tmp_path):
    path = tmp_path / "lock"
    with path.open("a") as other:
        with locked(path), pytest.raises(BlockingIOError):
            fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
