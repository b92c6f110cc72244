"""What a report is made from."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from ..model.journal import Flag
from ..model.plan import Host, Stack
from ..model.samples import Sample
from ..monitor.metrics import is_monitored
from ..stats.overhead import Baselines


class PlannedTrial(TypedDict):
    workload: str
    stack: str
    round: int
    stage: str


class Failure(PlannedTrial):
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
    # The run's own baselines, if `baselines` are others.
    planned_baselines: Baselines | None = None
    # The id of the run that was measured, if this is a copy of it with another baseline.
    copy_of: str | None = None
    scale: str | None = None
    planned_as_indicative: bool = False
    trials: TrialCounts | None = None
    failures: list[Failure] = field(default_factory=list)
    not_run: list[PlannedTrial] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    not_measured: list[Unmeasured] = field(default_factory=list)
    # With adaptive rounds: the pilot's last round, and the precision that was asked for.
    pilot: int | None = None
    precision_pct: float | None = None
    # As in run.json.
    workloads: dict[str, dict[str, Any]] = field(default_factory=dict)
    environments: dict[str, dict[str, Any]] = field(default_factory=dict)
    hosts: dict[str, Host] = field(default_factory=dict)
    # By workload and stack: its fields, the mean seconds of measuring, and the raw output of its first trial.
    stacks: dict[tuple[str, str], Stack] = field(default_factory=dict)
    seconds: dict[tuple[str, str], float] = field(default_factory=dict)
    first_trials: dict[tuple[str, str], Path] = field(default_factory=dict)
    # By workload and stack: the seconds that a whole trial typically took, with its set-up.
    trial_seconds: dict[tuple[str, str], float] = field(default_factory=dict)

    def is_own(self, workload: str, metric: str) -> bool:
        """The monitor's metrics come and go with its sources, which says nothing of the benchmark's."""
        return not is_monitored(metric) or self.headlines.get(workload) == metric

    def leads(self, workload: str, metric: str) -> bool:
        """Whether it is a headline. Imported samples have none, so each of their metrics but the monitor's is one."""
        return self.headlines[workload] == metric if workload in self.headlines else not is_monitored(metric)

    @cached_property
    def leading_samples(self) -> list[Sample]:
        return [one for one in self.samples if one.better != "none" and self.leads(one.workload, one.metric)]

    @cached_property
    def leading_by_series(self) -> dict[tuple[str, str, str], list[Sample]]:
        """By workload, metric and stack."""
        found: dict[tuple[str, str, str], list[Sample]] = {}
        for sample in self.leading_samples:
            found.setdefault((sample.workload, sample.metric, sample.stack), []).append(sample)
        return found

    @cached_property
    def incomplete(self) -> set[tuple[str, str]]:
        """By workload and stack, those with a trial that failed or did not run."""
        return {(trial["workload"], trial["stack"]) for trial in (*self.failures, *self.not_run)}

    @property
    def measured_environments(self) -> dict[str, dict[str, Any]]:
        """Those of the targets, and of what is beneath them."""
        names = {name for host in self.hosts.values() if host.is_target for name in (host.name, host.lease_host)}
        return {key: own for key, own in self.environments.items() if key.partition("/")[0] in names}

    def title(self, workload: str, metric: str) -> str:
        return workload if workload in self.headlines else f"{workload} ({metric})"

    def short_title(self, workload: str, metric: str) -> str:
        """Without the parameters that tell it from no other workload."""
        first, *words = workload.split(" ")
        shared = self._shared_words.get(first, set())
        return (
            " ".join([first, *(word for word in words if word not in shared)])
            if shared
            else self.title(workload, metric)
        )

    @cached_property
    def _shared_words(self) -> dict[str, set[str]]:
        shared: dict[str, set[str]] = {}
        for first, *words in (name.split(" ") for name in self.headlines):
            settings = {word for word in words if "=" in word}
            shared[first] = shared.get(first, settings) & settings
        return shared
