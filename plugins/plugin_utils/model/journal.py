"""trials.jsonl: one synced line for each trial that finished or failed."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

from ..common.errors import CannotRecord, LabError
from ..common.json_types import WrongType, check_type
from .flags import Flag


class _Optional(TypedDict, total=False):
    """What the journals of earlier releases lack."""

    phases: dict[str, float]
    instances: list[dict[str, Any]]
    monitor: dict[str, dict[str, Any]]


class Entry(_Optional):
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
    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, entry: Entry) -> None:
        line = json.dumps(entry, allow_nan=False, separators=(",", ":")).encode() + b"\n"
        with self.path.open("ab", buffering=0) as stream:
            fcntl.flock(stream, fcntl.LOCK_EX)
            size = stream.seek(0, os.SEEK_END)
            try:
                # A write that finds little room is short, and only the next one says why.
                while line:
                    line = line[stream.write(line) :]
                os.fsync(stream.fileno())
            except OSError as error:
                # Another machine's line must not be glued to the torn one.
                stream.truncate(size)
                raise CannotRecord(self.path, error.strerror) from error

    def __iter__(self) -> Iterator[Entry]:
        """Every whole line, oldest first. A torn last line is a trial that never finished."""
        return (entry for __, entry in self.numbered())

    def numbered(self) -> Iterator[tuple[int, Entry]]:
        """Each entry, after the number of its line."""
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, start=1):
                if line.endswith(b"\n") and line.strip():
                    yield number, self._decode(line, number)

    def outcomes(self) -> dict[str, Entry]:
        """The last entry of each trial: a resume runs a failed trial again."""
        return {entry["id"]: entry for entry in self}

    def trim_torn_line(self) -> None:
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
