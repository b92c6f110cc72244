"""Identifies processes on the controller, and tells whether they are still alive."""

from __future__ import annotations

import hashlib
import socket
from functools import cache
from pathlib import Path


@cache
def boot_id() -> str:
    """Return the id of the controller's present boot, or an empty string if its system has none."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


@cache
def computer_id() -> str:
    """Return a hash that stands for the controller in all of its boots."""
    machine_id = Path("/etc/machine-id")
    text = machine_id.read_text() if machine_id.exists() else ""
    return hashlib.sha256(f"{text} {socket.gethostname()}".encode()).hexdigest()[:12]


@cache
def _process_table() -> str:
    """Return a hash that differs wherever a pid would mean another process: between computers, boots and containers."""
    namespace = Path("/proc/self/ns/pid")
    inode = namespace.stat().st_ino if namespace.exists() else 0
    return hashlib.sha256(f"{boot_id()} {inode}".encode()).hexdigest()[:12]


def identity(pid: int) -> str:
    """Return a name for a process that no other process ever has, or an empty string if it has ended.

    The name is TABLE.PID.START. A later process with the same pid has another start time.
    """
    try:
        state, *rest = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except (OSError, ValueError):
        return ""
    if state == "Z":
        return ""
    start_time = rest[18]
    return f"{_process_table()}.{pid}.{start_time}"


def is_alive(process: str) -> bool | None:
    """Return whether the process with this identity still runs, or None if it is another computer's, and so unknown."""
    table, __, rest = process.partition(".")
    pid = rest.partition(".")[0]
    if table != _process_table() or not pid.isdigit():
        return None
    return identity(int(pid)) == process
