"""The lab that the measurements run on: the tests' own, so that a user's local lab is left alone."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
INVENTORY = CHECKOUT / "molecule" / "inventory"
DOCKER_HOST = "unix:///run/layercost-docker/lctest-local/default/docker.sock"
TOOLBOX = Path("/var/lib/layercost-test/layercost-toolboxes/core")


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Lab:
    scratch: Path
    inventories: tuple[Path, ...] = (INVENTORY,)
    prefix: tuple[str, ...] = ()

    @property
    def output(self) -> str:
        return (self.scratch / "log").read_text()

    @property
    def latest(self) -> Path:
        return (self.scratch / "latest").resolve()

    def command(self, playbook: str | Path, **variables: Any) -> list[str]:
        variables |= {
            "layercost_results_dir": str(self.scratch),
            "layercost_benchmark_paths": [str(CHECKOUT / "tests" / "roles")],
        }
        name = str(playbook) if isinstance(playbook, Path) else f"layercost.lab.{playbook}"
        return [
            *self.prefix,
            "ansible-playbook",
            *(f"--inventory={path}" for path in self.inventories),
            "-e",
            json.dumps(variables),
            name,
        ]

    def start(self, playbook: str | Path, **variables: Any) -> subprocess.Popen[bytes]:
        with (self.scratch / "log").open("wb") as log:
            return subprocess.Popen(
                self.command(playbook, **variables), stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def finish(self, process: subprocess.Popen[bytes]) -> None:
        if process.wait():
            sys.exit(self.output[-4000:])

    def play(self, playbook: str | Path, **variables: Any) -> None:
        self.finish(self.start(playbook, **variables))

    def usage(self, playbook: str | Path, **variables: Any) -> Usage:
        started, peak = time.monotonic(), 0
        process = self.start(playbook, **variables)
        while process.poll() is None:
            peak = max(peak, _memory(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        self.finish(process)
        return Usage(time.monotonic() - started, peak / 1e6)

    def trial_ms(self) -> float:
        """In the latest run, from one trial's start to the next one's, so that nothing between trials escapes."""
        lines = (self.latest / "trials.jsonl").read_text().splitlines()
        first, last = (datetime.fromisoformat(json.loads(line)["started"]) for line in (lines[0], lines[-1]))
        return 1000 * (last - first).total_seconds() / (len(lines) - 1)


def toolbox_image() -> str:
    """The name of the core toolbox's image in the lab's Docker."""
    return f"localhost/layercost-core:{TOOLBOX.readlink().name.rpartition('-')[2]}"


def _memory(pid: int) -> int:
    """Bytes in use by a process and all below it, with shared pages counted once."""
    total = 0
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        total += sum(1024 * int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_memory(int(child)) for child in children.read_text().split())
    return total


@contextmanager
def temporary_lab() -> Iterator[Lab]:
    # On a disk, as a user's results are, so that the journal's syncs cost what they do.
    with tempfile.TemporaryDirectory(prefix="layercost-bench-", dir="/var/tmp") as scratch:
        lab = Lab(Path(scratch))
        try:
            yield lab
        finally:
            lab.play("teardown")
