# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Processes, known by what /proc says of them and never by a pid file."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROC = Path("/proc")
ACCEPTS_CONNECTIONS = "00010000"


class Process(NamedTuple):
    pid: int
    # A pid is reused; a pid with its start time is not.
    started: str

    @classmethod
    def of(cls, pid: int) -> Process | None:
        """The process that has this pid now, unless it has ended."""
        try:
            fields = (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].decode().split()
        except OSError:
            return None
        return cls(pid, fields[19]) if fields and fields[0] not in "ZX" else None

    def alive(self) -> bool:
        return Process.of(self.pid) == self

    def read(self, name: str) -> str:
        try:
            return os.fsdecode((PROC / str(self.pid) / name).read_bytes())
        except OSError:
            return ""

    def argv(self) -> list[str]:
        return self.read("cmdline").rstrip("\0").split("\0")

    def program(self) -> str:
        return Path(self.argv()[0]).name

    def in_netns(self, netns: Path) -> bool:
        try:
            return (PROC / str(self.pid) / "ns/net").samefile(netns)
        except OSError:
            return False

    def listens_on(self, socket: Path) -> bool:
        """Whether a socket of this path takes connections in the process's network namespace."""
        rows = (line.split(None, 7) for line in self.read("net/unix").splitlines())
        return any(row[7:] == [str(socket)] and row[3] == ACCEPTS_CONNECTIONS for row in rows)

    def signal(self, number: int) -> None:
        if self.alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def running() -> list[Process]:
    found = (Process.of(int(entry.name)) for entry in PROC.iterdir() if entry.name.isdigit())
    return [process for process in found if process]


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def end(processes: Iterable[Process], number: int, seconds: float) -> bool:
    """Signal the processes, and say whether all of them ended in time."""
    targets = list(processes)
    for process in targets:
        process.signal(number)
    return wait_until(lambda: not any(process.alive() for process in targets), seconds)
