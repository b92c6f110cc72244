"""The controller's processes: who they are, and whether they still live."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path


@cache
def boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


@cache
def _process_table() -> str:
    """Differs between computers, boots and containers: between all places where a pid means another process."""
    namespace = Path("/proc/self/ns/pid")
    inode = namespace.stat().st_ino if namespace.exists() else 0
    return hashlib.sha256(f"{boot_id()} {inode}".encode()).hexdigest()[:12]


def identity(pid: int) -> str:
    """Names a process for good: a later one with the same pid has another start time."""
    try:
        state, *rest = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except (OSError, ValueError):
        return ""
    return "" if state == "Z" else f"{_process_table()}.{pid}.{rest[18]}"


def is_alive(process: str) -> bool | None:
    """None for a process of another computer, which we cannot see."""
    table, __, rest = process.partition(".")
    pid = rest.partition(".")[0]
    return identity(int(pid)) == process if table == _process_table() and pid.isdigit() else None
