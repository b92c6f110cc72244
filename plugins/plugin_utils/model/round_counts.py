"""How many rounds each workload of a run has, on each machine and in each stage."""

from __future__ import annotations

from typing import Any


class RoundCounts:
    """The numbers of rounds in run.json: the plan's number, unless an adaptive run has chosen a higher one."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._least: int = manifest["plan"]["rounds"]
        self.chosen = {(one["machine"], one["stage"], one["workload"]): one for one in manifest.get("rounds", ())}

    def of(self, machine: str, stage: str, workload: str) -> int:
        """Return the number of rounds of one workload, on one machine and in one stage."""
        return int(self.chosen.get((machine, stage, workload), {}).get("rounds", self._least))
