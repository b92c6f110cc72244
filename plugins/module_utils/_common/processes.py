# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Find and signal processes through /proc. Pid files are never used, because they can be out of date."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROC = Path("/proc")
# The column Flags of /proc/net/unix for a socket that listens.
LISTENING_FLAGS = "00010000"


class Process(NamedTuple):
    """One process, identified by its pid and its start time, because the kernel reuses pids."""

    pid: int
    # In clock ticks since the boot: field 22 of /proc/PID/stat.
    started: str

    @classmethod
    def of(cls, pid: int) -> Process | None:
        """The process that has this pid now, or None if there is none or it is a zombie."""
        try:
            fields = (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].decode().split()
        except OSError:
            return None
        # The fields start after the program's name, with the state: Z is a zombie, and X is dead.
        if not fields or fields[0] in "ZX":
            return None
        return cls(pid, fields[19])

    def alive(self) -> bool:
        return Process.of(self.pid) == self

    def read(self, name: str) -> str:
        """The text of /proc/PID/NAME, which is empty if it cannot be read."""
        try:
            return os.fsdecode((PROC / str(self.pid) / name).read_bytes())
        except OSError:
            return ""

    def argv(self) -> list[str]:
        return self.read("cmdline").rstrip("\0").split("\0")

    def program(self) -> str:
        return Path(self.argv()[0]).name

    def in_netns(self, netns: Path) -> bool:
        """Whether the process is in the network namespace that is mounted at this path."""
        try:
            return (PROC / str(self.pid) / "ns/net").samefile(netns)
        except OSError:
            return False

    def listens_on(self, socket: Path) -> bool:
        """Whether a Unix socket with this path listens in the process's network namespace."""
        rows = (line.split(None, 7) for line in self.read("net/unix").splitlines())
        return any(row[7:] == [str(socket)] and row[3] == LISTENING_FLAGS for row in rows)

    def signal(self, number: int) -> None:
        """Send a signal, unless the process has ended."""
        if self.alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def running() -> list[Process]:
    found = (Process.of(int(entry.name)) for entry in PROC.iterdir() if entry.name.isdigit())
    return [process for process in found if process]


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    """Poll the condition at least once, and return whether it became true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def end(processes: Iterable[Process], number: int, seconds: float) -> bool:
    """Send the signal `number` to the processes, and return whether all of them ended in time."""
    targets = list(processes)
    for process in targets:
        process.signal(number)
    return wait_until(lambda: not any(process.alive() for process in targets), seconds)
