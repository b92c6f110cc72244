"""Checks what the hosts returned for an attempt, and builds the trial's result from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...common.errors import LabError
from ...model import flags
from ...model.combining import without_rule
from ...model.counters import CounterRecord
from ...model.flags import Flag
from ...model.metric import FAILED_SHARE, FAILURE_PREFIX, combined_by, context, without_combine
from ...model.plan import Plan, Series
from ...model.timeline import Timeline
from ...parsers import Metric, has_timeline, parse_file, read_timeline
from ...parsers.time_limit import within_time_limit
from ...runtimes import Observation
from ...stats import totals
from .clocks import Clocks
from .processes import Instance, TrialProcess
from .replicas import replica_flags, replica_logs, replica_metrics, with_replicas
from .transcript import Transcript

# Instances that measure at the same time for a smaller share of their time than this get a flag.
LEAST_OVERLAP_PCT = 90
# A load generator that begins more of its visits late than this is saturated.
MOST_LATE_PCT = 1
_CAUSES_LISTED = 5
# The probes' metric CPU_TIME must hold the CPU time of all that works for a stack. Another benchmark's metric of that
# name means whatever its author wants.
PROBE_PARSER = "probe"
CPU_TIME = "cpu_time"


class HostTime(NamedTuple):
    """A time by one host's clock, such as that at which a process on it began to measure."""

    host: str
    seconds: float


@dataclass
class Result:
    """What a successful attempt adds to its trial's entry in the journal."""

    metrics: list[Metric] = field(default_factory=list)
    # What each process observed of its stack from the inside.
    observed: dict[str, Any] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    # The seconds of each phase, in the instance that took longest.
    phases: dict[str, float] = field(default_factory=dict)
    # The target, times and metrics of each instance, if there are several.
    instances: list[dict[str, Any]] = field(default_factory=list)
    # When each instance began and ended its measured work. Only the monitor reads this.
    work_times: list[tuple[HostTime, HostTime]] = field(default_factory=list)
    # The monitor's record of each machine, by the name of the host that keeps the machine's lease.
    monitor: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Where the trial's time went. None if the experiment turns the monitor off.
    counters: CounterRecord | None = None
    # How the load went over time, if the benchmark tells.
    timeline: Timeline | None = None


class ResultBuilder:
    """Turns the transcript of a finished attempt into a Result."""

    def __init__(
        self,
        plan: Plan,
        series: Series,
        instances: Sequence[Instance],
        transcript: Transcript,
        clocks: Clocks,
        time_limit: float,
    ) -> None:
        self._series = series
        self._time_limit = time_limit
        self._workload = plan.workload(series)
        self._max_failed_pct = plan.max_failed_pct
        self._instances = instances
        self._processes = [process for instance in instances for process in instance.processes]
        self._transcript = transcript
        self._clocks = clocks

    @property
    def _observers(self) -> list[TrialProcess]:
        """The processes that have observed their stack. Each replica that got ready is one, in its server's place."""
        if not self._series.fields.replicas:
            return self._processes
        (instance,) = self._instances
        logs = replica_logs(instance.servers, self._transcript)
        ready = [replace(log.server, name=log.name) for log in logs if "ready" in self._transcript.marks(log.name)]
        return [*ready, instance.measure]

    def result(self) -> Result:
        """Return the attempt's result.

        Raises LabError with the cause, unless every instance ran to its end on the planned stack.
        """
        self._check_exits()
        observers = self._observers
        observations = {
            process.name: Observation.read(self._transcript.text(f"{process.name}.err")) for process in observers
        }
        observed = {
            self._transcript.plain_name(process.name): process.runtime.verify(
                observations[process.name], self._transcript.facts
            )
            for process in observers
        }
        metrics_by_instance = [self._metrics(instance) for instance in self._instances]
        is_hidden = any(process.runtime.hides_cpu_time(observations[process.name]) for process in observers)
        if is_hidden and self._workload.parser == PROBE_PARSER:
            metrics_by_instance = [
                [metric for metric in metrics if metric["metric"] != CPU_TIME] for metrics in metrics_by_instance
            ]
        result = Result(
            [without_combine(metric) for metric in metrics_by_instance[0]],
            observed,
            [*self._flags(observers, observations)],
            self._phases(),
        )
        result.work_times = [self._start_and_end(instance, "work_") for instance in self._instances]
        if len(metrics_by_instance) > 1:
            self._add_instances(result, metrics_by_instance)
        if self._workload.parser and has_timeline(self._workload.parser):
            self._add_timeline(result, self._workload.parser)
        return result

    def process_failure(self) -> str | None:
        """Return how one of the trial's processes failed, or None if none did. The likeliest causes come first."""
        transcript, limit = self._transcript, self._time_limit
        for process in self._processes:
            if cause := process.runtime.interruption():
                return cause
        for instance in self._instances:
            # A server that died may have left its port to another program, which the client then measured.
            if instance.server and transcript.status(instance.server.name) not in (None, "running"):
                failure = transcript.describe_failure(instance.server.name, limit)
                return f"The server{self._of_instance(instance)} {failure}"
        for instance in self._instances:
            if transcript.status(instance.measure.name) not in (None, "0", "running"):
                failure = transcript.describe_failure(instance.measure.name, limit)
                return f"The benchmark{self._of_instance(instance)} {failure}"
        return None

    def _check_exits(self) -> None:
        """Raise LabError unless every process ended as it should."""
        transcript = self._transcript
        if failure := self.process_failure():
            raise LabError(failure)
        if transcript.errors:
            stuck = transcript.output_tail(transcript.facts["stuck"]) if "stuck" in transcript.facts else ""
            # Later errors only follow from the first.
            raise LabError(f"{transcript.errors[0]} {stuck}".strip())
        for instance in self._instances:
            if transcript.status(instance.measure.name) != "0":
                raise LabError(f"The benchmark{self._of_instance(instance)} was killed, perhaps for lack of memory.")
            if instance.server and transcript.status(instance.server.name) is None:
                raise LabError(f"The server{self._of_instance(instance)} was gone before the trial ended.")

    def _metrics(self, instance: Instance) -> list[Metric]:
        """Return the metrics in one instance's output.

        Raises LabError if the output cannot be parsed, too many operations failed, or the headline metric is missing.
        """
        workload = self._workload
        where = f"Instance {instance.number}: " if len(self._instances) > 1 else ""
        if not workload.parser:
            return []
        try:
            metrics = self._parse(workload.parser, self._transcript.path(f"{instance.measure.name}.out"))
        except LabError as error:
            raise LabError(f"{where}{error}") from None
        values = {metric["metric"]: metric["value"] for metric in metrics}
        if values.get(FAILED_SHARE, 0) > self._max_failed_pct:
            causes = [
                f"{name.removeprefix(FAILURE_PREFIX)}: {count:.0f}"
                for name, count in values.items()
                if _is_failure_count(name)
            ]
            listed = f" ({', '.join(causes[:_CAUSES_LISTED])})" if causes else ""
            share = f"{values[FAILED_SHARE]:.3g}% of the operations failed{listed}"
            raise LabError(f"{where}{share}, and max_failed_pct allows {self._max_failed_pct:g}%.")
        if workload.headline not in values:
            raise LabError(f"{where}The benchmark's output lacks its headline metric, {workload.headline}.")
        # The counts of failures by cause are left out: one that only some trials have would get a mean over those
        # alone.
        return [metric for metric in metrics if not _is_failure_count(metric["metric"])]

    def _parse(self, parser: str, path: Path) -> list[Metric]:
        """Parse a benchmark's output, within a time limit that grows with its size."""
        options = self._workload.parser_options
        return within_time_limit(lambda: parse_file(parser, path, options), parser, path.stat().st_size)

    def _add_timeline(self, result: Result, parser: str) -> None:
        """Add how the load went over time to the result of one instance, and flag what makes it misleading."""
        subject = f"{self._series.workload} on {self._series.stack}"
        timelines = [read_timeline(parser, self._transcript.text(f"{one.measure.name}.out")) for one in self._instances]
        if any(timeline["late_pct"] > MOST_LATE_PCT for timeline in timelines):
            detail = f"The load generator began over {MOST_LATE_PCT}% of its visits late, so its own delays count too."
            result.flags.append(flags.CLIENT_SATURATED.about(subject, detail))
        if any(timeline["cold_servers"] for timeline in timelines):
            detail = "Java was still compiling the application when the warm-up ended. Raise the workload's warm_up."
            result.flags.append(flags.NOT_WARM.about(subject, detail))
        if len(timelines) > 1:
            return
        result.timeline = timelines[0]
        if first_count := self._series.fields.replicas:
            logs = replica_logs(self._instances[0].servers, self._transcript)
            since_load = partial(self._seconds_since, result.work_times[0][0])
            result.timeline = with_replicas(result.timeline, logs, self._transcript, since_load, first_count)
            result.metrics += replica_metrics(result.timeline)
            result.flags += replica_flags(result.timeline, subject)

    def _seconds_since(self, origin: HostTime, host: str, seconds: float) -> float:
        """Return how long after `origin` a time of a host's clock is. Raises LabError if a clock was set meanwhile."""
        moments = self._clocks.to_controller(*origin), self._clocks.to_controller(host, seconds)
        if any(moment.uncertainty < 0 for moment in moments):
            raise LabError(f"The clock of {origin.host} or {host} was set, so the replicas' times are unknown.")
        return self._clocks.on_shared_clock(host, seconds) - self._clocks.on_shared_clock(*origin)

    def _add_instances(self, result: Result, metrics_by_instance: list[list[Metric]]) -> None:
        """Replace the result's metrics with the totals of its several instances, and add a record of each instance."""
        spans = self._spans()
        overlap = totals.overlap_pct(spans)
        first = min(began for began, __ in spans)
        combined = self._totals(metrics_by_instance, overlap) if self._workload.parser else []
        result.metrics = [*combined, context("overlap_pct", overlap, "%")]
        result.instances = [
            {"target": target, "began": round(began - first, 3), "ended": round(ended - first, 3), "metrics": metrics}
            for target, (began, ended), metrics in zip(
                self._series.fields.instance_targets, spans, metrics_by_instance, strict=True
            )
        ]
        result.flags += self._overlap_flags(overlap)

    def _totals(self, metrics_by_instance: list[list[Metric]], overlap: float) -> list[Metric]:
        """Return the metrics of all instances, combined by the rules under "Instances" in docs/method.md."""
        workload = self._workload
        if workload.in_step:
            kept = (*workload.in_step, workload.headline, FAILED_SHARE)
            metrics_by_instance = [
                [one for one in metrics if one["metric"] in kept or one["better"] == "none"]
                for metrics in metrics_by_instance
            ]
        if rule := workload.combine:
            unknown = without_rule((metric for metrics in metrics_by_instance for metric in metrics), workload.headline)
            metrics_by_instance = [
                [combined_by(rule, one) if one in unknown else one for one in metrics]
                for metrics in metrics_by_instance
            ]
        # A user's command may do a fixed amount of work, run for a fixed time, or differ from instance to instance.
        is_work_known = workload.parser != "command"
        if is_work_known and workload.work != "fixed" and overlap >= LEAST_OVERLAP_PCT:
            # They measured for the same time. What differs is how long their programs took to start and to end.
            return totals.combine(metrics_by_instance, workload.headline)
        window = totals.InstanceTimes(self._spans("work_"), is_equal_work=is_work_known and workload.work == "fixed")
        return totals.combine(metrics_by_instance, workload.headline, window)

    def _spans(self, mark_prefix: str = "") -> list[totals.Span]:
        """Return when each instance began and ended, all by one clock."""
        work_times = (self._start_and_end(instance, mark_prefix) for instance in self._instances)
        return [
            (self._clocks.on_shared_clock(*began), self._clocks.on_shared_clock(*ended)) for began, ended in work_times
        ]

    def _overlap_flags(self, overlap: float) -> Iterator[Flag]:
        """Yield the reasons why the instances' figures may be better than the stack sustains."""
        subject = f"{self._series.workload} on {self._series.stack}"
        # Starts that were released together end when they end, and their times are not added up.
        if overlap < LEAST_OVERLAP_PCT and not self._workload.times_start:
            detail = (
                f"The instances ran side by side for under {LEAST_OVERLAP_PCT}% of their time, "
                "so their times and latencies are in part those of fewer instances. See overlap_pct."
            )
            yield flags.LITTLE_OVERLAP.about(subject, detail)
        if self._workload.has_phases and not self._workload.in_step:
            detail = "Each instance times its phases at its own pace, so their totals can be far too high."
            yield flags.UNALIGNED_PHASES.about(subject, detail)

    def _start_and_end(self, instance: Instance, mark_prefix: str = "") -> tuple[HostTime, HostTime]:
        """Return when an instance began and ended, each by the clock of the host on which that happened.

        A benchmark may print marks of its own around just its measured work. Those with `mark_prefix` are preferred.
        """

        def time_of(process: TrialProcess, mark: str) -> HostTime:
            marks = self._transcript.marks(process.name)
            return HostTime(process.host, marks.get(mark_prefix + mark, marks[mark]))

        starter = instance.server if self._workload.times_start and instance.server else instance.measure
        return time_of(starter, "began"), time_of(instance.measure, "ended")

    def _phases(self) -> dict[str, float]:
        """Return the seconds of the warm-up and of the measurement, each in the instance that took longest."""
        marks = [self._transcript.marks(instance.measure.name) for instance in self._instances]
        phases = {"warm_up": ("warming", "warmed"), "measure": ("began", "ended")}
        return {
            phase: round(max(one[last] - one[first] for one in marks), 3)
            for phase, (first, last) in phases.items()
            if all(first in one and last in one for one in marks)
        }

    def _flags(self, observers: Sequence[TrialProcess], observations: dict[str, Observation]) -> Iterator[Flag]:
        """Yield the flags that follow from the hosts' replies and from what the processes observed."""
        for host in self._transcript.swapping_hosts:
            yield flags.SWAPPED.about(host, f"{host} swapped during a trial.")
        for host in sorted(self._transcript.uncleaned):
            detail = f"{host} did not answer, so an interrupted benchmark may still have run on it during a trial."
            yield flags.NOT_REAPED.about(host, detail)
        if any(one.values.get("data") == "cached" for one in observations.values()):
            detail = (
                "The toolbox lacks GNU dd, so the workload's files stayed in the page cache, and reads skip the disk."
            )
            yield flags.DATA_CACHED.about(self._series.workload, detail)
        for process in observers:
            if process.runtime.hides_host_cache(observations[process.name]):
                yield from self._host_cache_flags(observations[process.name])
        specs = [process.runtime.spec for process in self._processes]
        if (
            self._series.fields.placement == "other_machine"
            and len({spec.environment["boot_id"] for spec in specs}) == 1
        ):
            detail = "The inventory calls its nodes two machines, but they share a kernel, so no wire is between them."
            yield flags.SAME_KERNEL.about(self._series.stack, detail)
        distinct: list[Flag] = []
        for process in observers:
            distinct += [flag for flag in process.runtime.flags(observations[process.name]) if flag not in distinct]
        yield from distinct

    def _host_cache_flags(self, observation: Observation) -> Iterator[Flag]:
        """Yield the flags of a process that can neither bypass the host's page cache, nor empty it."""
        subject = f"{self._series.workload} on {self._series.stack}"
        if self._workload.direct_io:
            detail = "The stack serves direct I/O from the host's page cache, where others read the disk."
            yield flags.DIRECT_IO_CACHED.about(subject, detail)
        if observation.values.get("evicted") == "inside":
            detail = "The stack cannot take the workload's files out of the host's page cache, so reads skip the disk."
            yield flags.DATA_CACHED.about(subject, detail)

    def _of_instance(self, instance: Instance) -> str:
        """Return the words that name an instance in a message. A trial with one instance needs none."""
        return f" of instance {instance.number}" if len(self._instances) > 1 else ""


def _is_failure_count(metric: str) -> bool:
    """Return whether a metric counts the operations that failed for one cause."""
    return metric.startswith(FAILURE_PREFIX)
