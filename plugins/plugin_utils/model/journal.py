"""The journal of a run, trials.jsonl: one line, synced to disk, for each trial that finished or failed."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

from ..common.errors import CannotRecord, LabError
from ..common.json_types import WrongType, check_type
from .counters import CounterRecord
from .flags import Flag
from .timeline import Timeline


class _Optional(TypedDict, total=False):
    """The keys of an entry that the journals of earlier releases lack."""

    phases: dict[str, float]
    instances: list[dict[str, Any]]
    monitor: dict[str, dict[str, Any]]
    took_turns: bool
    repeat: int
    disturbed: list[str]
    boot: str | None
    guest_boot: str | None
    counters: CounterRecord
    timeline: Timeline


class Entry(_Optional):
    """One line of the journal: the outcome of one trial. docs/run-directory.md describes the keys."""

    id: str
    workload: str
    stack: str
    machine: str
    stage: str
    round: int
    status: Literal["ok", "failed"]
    started: str
    seconds: float
    resumes: int
    attempts: int
    errors: list[str]
    metrics: list[dict[str, Any]]
    flags: list[Flag]
    observed: dict[str, Any]
    raw: str


class Journal:
    """Reads and appends to trials.jsonl. The workers of several machines may append at the same time."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, entry: Entry) -> None:
        """Add an entry, and sync it to disk. Raises CannotRecord if that fails, and leaves the file as it was."""
        line = json.dumps(entry, allow_nan=False, separators=(",", ":")).encode() + b"\n"
        with self.path.open("ab", buffering=0) as stream:
            fcntl.flock(stream, fcntl.LOCK_EX)
            size = stream.seek(0, os.SEEK_END)
            try:
                # On a disk that is nearly full a write is cut short, and only the next write raises the error.
                while line:
                    line = line[stream.write(line) :]
                os.fsync(stream.fileno())
            except OSError as error:
                # Remove the incomplete line, or the next entry of another machine would be joined to it.
                stream.truncate(size)
                raise CannotRecord(self.path, error.strerror) from error

    def __iter__(self) -> Iterator[Entry]:
        """Yield every entry, oldest first. An incomplete last line is skipped: its trial never finished."""
        return (entry for __, entry in self.numbered())

    def numbered(self) -> Iterator[tuple[int, Entry]]:
        """Yield each entry as a pair of its line number and the entry."""
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, start=1):
                if line.endswith(b"\n") and line.strip():
                    yield number, self._decode(line, number)

    def trim_torn_line(self) -> None:
        """Remove an incomplete last line, which a run leaves if it dies while writing."""
        with self.path.open("a+b") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX)
            stream.seek(0)
            stream.truncate(sum(len(line) for line in stream if line.endswith(b"\n")))

    def _decode(self, line: bytes, number: int) -> Entry:
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise LabError(f"{self.path}, line {number}: not JSON ({error}).") from error
        missing = Entry.__required_keys__ - (entry.keys() if isinstance(entry, dict) else set())
        if missing:
            raise LabError(f"{self.path}, line {number}: not a trial; it lacks {', '.join(sorted(missing))}.")
        try:
            check_type(entry, Entry)
            for host, record in entry.get("monitor", {}).items():
                check_type(record.get("not_measured"), dict[str, list[str]], place=("monitor", host, "not_measured"))
        except WrongType as error:
            raise LabError(f"{self.path}, line {number}: {error}.") from None
        return cast(Entry, entry)
