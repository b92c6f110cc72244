"""What a report is made from, and what it holds. docs/reports.md describes the fields."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from ..journal import Flag
from ..monitor.metrics import is_monitored
from ..overhead import Baselines, Row
from ..samples import Sample
from .drift import Drift


class Trial(TypedDict):
    workload: str
    stack: str
    round: int
    stage: str


class Failure(Trial):
    id: str
    errors: list[str]
    raw: str


class Unmeasured(TypedDict):
    host: str
    source: str
    reason: str
    trials: int


class TrialCounts(TypedDict):
    planned: int
    ok: int
    failed: int
    not_run: int


@dataclass(frozen=True)
class Results:
    """What a run holds. Imported samples have no plan and no trials, and leave the defaults."""

    samples: list[Sample]
    baselines: Baselines
    margin_pct: float
    headlines: dict[str, str] = field(default_factory=dict)
    scale: str | None = None
    planned_as_indicative: bool = False
    trials: TrialCounts | None = None
    failures: list[Failure] = field(default_factory=list)
    not_run: list[Trial] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    not_measured: list[Unmeasured] = field(default_factory=list)

    def is_own(self, workload: str, metric: str) -> bool:
        """The monitor's metrics come and go with its sources, which says nothing of the benchmark's."""
        return not is_monitored(metric) or self.headlines.get(workload) == metric


@dataclass(frozen=True)
class Report:
    run_id: str
    results: Results
    overheads: list[Row]
    flags: list[Flag]
    drift: list[Drift] = field(default_factory=list)

    @property
    def indicative(self) -> bool:
        return any(flag["flag"] == "indicative" for flag in self.flags)

    @property
    def complete(self) -> bool:
        return not self.results.failures and not self.results.not_run
