"""The input of a report: the samples of a run, and what else is known about how they were measured."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from ..model.counters import CounterRecord
from ..model.flags import Flag, FlagType
from ..model.plan import Host, Stack
from ..model.samples import Occasion, Sample
from ..model.timeline import Timeline
from ..monitor.metrics import is_monitored
from ..stats.overhead import Baselines

# The second is compared only where every stack does the same work.
_CPU_TIMES = ("host_cpu_time_per_op", "host_cpu_time")
# The numbers of one trial's intervals have equally many digits, so their names sort in the order of time.
_INTERVAL_THROUGHPUT = re.compile(r"interval_\d+_throughput")


def series_name(workload: str, stack: str) -> str:
    """The name by which messages refer to one workload on one stack."""
    return f"{workload} on {stack}"


class PlannedTrial(TypedDict):
    """Identifies one trial of the plan."""

    workload: str
    stack: str
    round: int
    stage: str


class Failure(PlannedTrial):
    """A trial that failed. `raw` is the directory of its raw output, relative to the run directory."""

    id: str
    errors: list[str]
    raw: str


class Unmeasured(TypedDict):
    """A source that the monitor could not read on a host, why not, and in how many trials."""

    host: str
    source: str
    reason: str
    trials: int


class Repeat(TypedDict):
    """How many tries of a workload's rounds were repeated for a disturbance that hit this stack."""

    workload: str
    stack: str
    count: int


class TrialCounts(TypedDict):
    """How many trials were planned, and what became of them."""

    planned: int
    ok: int
    failed: int
    not_run: int


class CountedTrial(NamedTuple):
    """The counters of one successful trial, with what is needed to pair it with another stack's."""

    record: CounterRecord
    round: int
    stage: str
    machine: str
    boot: str | None = None
    guest_boot: str | None = None


@dataclass(frozen=True)
class Results:
    """The contents of a run directory.

    Imported samples have no plan and no trials, so all fields after `margin_pct` keep their defaults.
    """

    samples: list[Sample]
    baselines: Baselines
    margin_pct: float
    # The name of each workload's headline metric.
    headlines: dict[str, str] = field(default_factory=dict)
    # The baselines of the plan, if the user has replaced them with those in `baselines`.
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
    repeats: list[Repeat] = field(default_factory=list)
    # The workloads whose stacks took turns.
    in_turns: list[str] = field(default_factory=list)
    # Set only with adaptive rounds. The pilot is the first rounds, whose noise decides how many more are run. `pilot`
    # is the number of its last round, and `precision_pct` is the precision that the user asked for.
    pilot: int | None = None
    precision_pct: float | None = None
    # The workloads, environments and hosts as run.json describes them, each by its name.
    workloads: dict[str, dict[str, Any]] = field(default_factory=dict)
    environments: dict[str, dict[str, Any]] = field(default_factory=dict)
    hosts: dict[str, Host] = field(default_factory=dict)
    # How runtimes and providers are spelt in a sentence, by their names.
    titles: dict[str, str] = field(default_factory=dict)
    # The following are keyed by workload and stack. They hold the stack's fields, the mean seconds of its measuring
    # phase, and the directory with the raw output of its first successful trial.
    stacks: dict[tuple[str, str], Stack] = field(default_factory=dict)
    seconds: dict[tuple[str, str], float] = field(default_factory=dict)
    first_trials: dict[tuple[str, str], Path] = field(default_factory=dict)
    # The median seconds of a whole trial, including its set-up.
    trial_seconds: dict[tuple[str, str], float] = field(default_factory=dict)
    # The trials that have counters, by workload and stack. analysis/counters.py reads them.
    counters: dict[tuple[str, str], list[CountedTrial]] = field(default_factory=dict)
    # The timelines of the trials under a rising load, by workload and stack, and then by round.
    timelines: dict[tuple[str, str], dict[int, Timeline]] = field(default_factory=dict)

    def is_benchmark_metric(self, workload: str, metric: str) -> bool:
        """Whether the metric is the benchmark's own or the workload's headline, and not just one of the monitor's.

        The monitor's metrics come and go with its sources, so a gap in them says nothing about the benchmark.
        """
        return not is_monitored(metric) or self.headlines.get(workload) == metric

    def is_headline(self, workload: str, metric: str) -> bool:
        """Whether the metric is the workload's headline.

        Imported samples name no headline, so each of their metrics counts as one, except for the monitor's.
        """
        return self.headlines[workload] == metric if workload in self.headlines else not is_monitored(metric)

    def times_start(self, workload: str) -> bool:
        """Whether a workload times a start. A native one takes next to no time, so a percentage of it says little."""
        return bool(self.workloads.get(workload, {}).get("times_start"))

    def is_partly_monitored(self, workload: str, metric: str, stack: str) -> bool:
        """Whether a stack has this metric of the monitor's in only some of its trials."""
        if self.is_benchmark_metric(workload, metric) or workload not in self.headlines:
            return False
        counts = self._sample_counts
        return 0 < counts[workload, metric, stack] < counts[workload, self.headlines[workload], stack]

    @cached_property
    def _sample_counts(self) -> Counter[tuple[str, str, str]]:
        return Counter((one.workload, one.metric, one.stack) for one in self.samples)

    @cached_property
    def interval_throughputs(self) -> dict[tuple[str, str], list[list[float]]]:
        """Each trial's throughputs in the order of time, by workload and stack, if the benchmark reports intervals."""
        of_intervals = [one for one in self.samples if one.occasion and _INTERVAL_THROUGHPUT.fullmatch(one.metric)]
        trials: dict[tuple[str, str], dict[Occasion | None, list[float]]] = {}
        for one in sorted(of_intervals, key=lambda one: one.metric):
            trials.setdefault((one.workload, one.stack), {}).setdefault(one.occasion, []).append(one.value)
        return {series: list(by_occasion.values()) for series, by_occasion in trials.items()}

    @cached_property
    def streams(self) -> set[str]:
        """The workloads that send a stream of bytes over the network, and not requests that wait for their answers."""
        return {one.workload for one in self.samples if (one.metric, one.unit) == ("throughput", "bit/s")}

    @cached_property
    def second_headlines(self) -> dict[str, str]:
        """The metric of the machine's CPU time for the same work, by workload of the disk or the network that has one.

        Where the disk or the wire is the limit, throughput hides a layer's cost, and this shows it.
        """
        compared = {
            (one.workload, one.metric)
            for one in self.samples
            if one.better != "none" and self.baselines.get((one.workload, one.stack)) == one.stack
        }
        found = {}
        for name, workload in self.workloads.items():
            metric = next((metric for metric in _CPU_TIMES if (name, metric) in compared), None)
            if metric and workload["suite"] in ("disk", "network") and metric != self.headlines[name]:
                found[name] = metric
        return found

    def is_second_headline(self, workload: str, metric: str) -> bool:
        """Whether the metric is the workload's entry in `second_headlines`."""
        return self.second_headlines.get(workload) == metric

    @cached_property
    def headline_samples(self) -> list[Sample]:
        """The samples of the headline metrics, without those that are only context."""
        return [one for one in self.samples if one.better != "none" and self.is_headline(one.workload, one.metric)]

    @cached_property
    def headline_samples_by_series(self) -> dict[tuple[str, str, str], list[Sample]]:
        """The `headline_samples`, by workload, metric and stack."""
        found: dict[tuple[str, str, str], list[Sample]] = {}
        for sample in self.headline_samples:
            found.setdefault((sample.workload, sample.metric, sample.stack), []).append(sample)
        return found

    @cached_property
    def incomplete(self) -> set[tuple[str, str]]:
        """The (workload, stack) pairs that have a trial that failed or did not run."""
        return {(trial["workload"], trial["stack"]) for trial in (*self.failures, *self.not_run)}

    @cached_property
    def has_boots(self) -> bool:
        """Whether the samples say in which boots they were measured."""
        return any(sample.boot or sample.guest_boot for sample in self.samples)

    def flagged(self, flag_type: FlagType) -> set[str]:
        """The subjects for which the run has recorded a flag of this type."""
        return self._subjects_by_flag.get(flag_type.name, set())

    @cached_property
    def _subjects_by_flag(self) -> dict[str, set[str]]:
        subjects: dict[str, set[str]] = {}
        for flag in self.flags:
            subjects.setdefault(flag["flag"], set()).add(flag["subject"])
        return subjects

    @property
    def measured_environments(self) -> dict[str, dict[str, Any]]:
        """The environments of the targets and of the hosts that they run on."""
        names = {name for host in self.hosts.values() if host.is_target for name in (host.name, host.lease_host)}
        return {key: environment for key, environment in self.environments.items() if key.partition("/")[0] in names}

    def title(self, workload: str, metric: str) -> str:
        """The workload's name. If the workload has no single headline, the metric follows in parentheses."""
        return workload if workload in self.headlines else f"{workload} ({metric})"

    def short_title(self, workload: str, metric: str) -> str:
        """Like `title`, but without the parameters that all workloads of the same benchmark share.

        Among "fio size=1g jobs=1" and "fio size=1g jobs=2", the first is "fio jobs=1".
        """
        benchmark, *words = workload.split(" ")
        shared = self._shared_parameters.get(benchmark, set())
        if not shared:
            return self.title(workload, metric)
        return " ".join([benchmark, *(word for word in words if word not in shared)])

    @cached_property
    def _shared_parameters(self) -> dict[str, set[str]]:
        """For each benchmark, the words of the form name=value that are in the names of all of its workloads."""
        shared: dict[str, set[str]] = {}
        for workload in self.headlines:
            benchmark, *words = workload.split(" ")
            parameters = {word for word in words if "=" in word}
            shared[benchmark] = shared.get(benchmark, parameters) & parameters
        return shared
