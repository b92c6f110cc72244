"""How many rounds each workload of a run has, on each machine and in each stage."""

from __future__ import annotations

from typing import Any


class RoundCounts:
    """The plan's number, unless the run has chosen more after those."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._least: int = manifest["plan"]["rounds"]
        self.chosen = {(one["machine"], one["stage"], one["workload"]): one for one in manifest.get("rounds", ())}

    def of(self, machine: str, stage: str, workload: str) -> int:
        return int(self.chosen.get((machine, stage, workload), {}).get("rounds", self._least))
