"""The lab that the measurements run on: the tests' own, so that a user's local lab is left alone."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
INVENTORY = CHECKOUT / "molecule" / "inventory"


@dataclass(frozen=True)
class Lab:
    scratch: Path
    inventories: tuple[Path, ...] = (INVENTORY,)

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
            sys.exit((self.scratch / "log").read_text()[-4000:])

    def play(self, playbook: str | Path, **variables: Any) -> None:
        self.finish(self.start(playbook, **variables))


@contextmanager
def temporary_lab() -> Iterator[Lab]:
    # On a disk, as a user's results are, so that the journal's syncs cost what they do.
    with tempfile.TemporaryDirectory(prefix="layercost-bench-", dir="/var/tmp") as scratch:
        lab = Lab(Path(scratch))
        try:
            yield lab
        finally:
            lab.play("teardown")
