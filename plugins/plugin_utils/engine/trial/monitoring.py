"""Monitors the machines of one attempt: whether they were quiet before it, and what resources it used."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from ...model import flags
from ...model.flags import Flag
from ...model.plan import Host, Series
from ...monitor.metrics import CLIENT_MACHINE, MEASURED_MACHINE, SERIES_FILE, Usage, Work
from ...monitor.sampler_output import CLOCK_WAS_SET
from ...monitor.series import TOO_SHORT, NotMeasured, TimeWindow
from ...monitor.utilization import Utilization
from ...providers.boots import sampler_of
from ...remote.steps import Command
from ..context import Context
from .clocks import Clocks, ClockTime
from .counting import TrialCounters
from .cpus import CpuChooser
from .disturbance import DisturbanceWatch
from .machine_monitor import USE_SOURCES, MachineMonitor
from .result import HostTime, Result
from .transcript import Transcript

# A short trial is sampled more often, down to LEAST_INTERVAL seconds, so that it has about SAMPLES samples.
LEAST_INTERVAL = 0.1
SAMPLES = 20
# After this many trials in a row that waited in vain for a quiet machine, the next ones are flagged without waiting.
MAX_BUSY_STREAK = 3
# A machine counts as saturated from this mean use of all CPUs, and a client also from this use of its busiest CPU.
SATURATED_PCT = 90
SATURATED_CPU_PCT = 95
# How long a sampler may outlive its trial's time limit and waits.
_SPARE_SECONDS = 30


class TrialMonitor:
    """Monitors each machine of one attempt, and adds the metrics and flags to the attempt's result."""

    def __init__(
        self, context: Context, series: Series, transcript: Transcript, clocks: Clocks, watch: DisturbanceWatch
    ) -> None:
        self._watch = watch
        self._context = context
        self._series = series
        self._subject = f"{series.workload} on {series.stack}"
        self._workload = context.plan.workload(series)
        self._transcript = transcript
        self._clocks = clocks
        parent_host: dict[str, Host] = {}
        for host in context.plan.process_hosts(series):
            parent_host.setdefault(host.machine, context.plan.monitored_host(host))
        self._machines = [
            self._machine_monitor(host) for host in parent_host.values() if host.name in context.plan.monitors
        ]
        self._counters = {
            machine.host.name: TrialCounters(context, series, machine.host)
            for machine in self._machines
            if machine.usage.prefix == MEASURED_MACHINE
        }
        # How long the waits for quiet machines may add to the trial.
        self.wait_seconds = sum(machine.monitor.quiet_wait for machine in self._machines)

    def start(self, next_host: str | None) -> Iterator[Command]:
        """Yield the commands that start each machine's sampler, wait for the machine to be quiet, and begin the watch.

        The sampler comes first, so that its own start is over before the trial's. `next_host` runs the command that
        follows these. It goes last, which saves a step.
        """
        for machine in sorted(self._machines, key=lambda machine: machine.host.name == next_host):
            stays_busy = self._context.busy_streaks[machine.host.machine] >= MAX_BUSY_STREAK
            counters = self._counters.get(machine.host.name)
            counting = counters.script(machine.interval, self._least_seconds) if counters else ""
            yield from machine.start(self.wait_seconds + _SPARE_SECONDS, self._client_cpus(machine), counting)
            yield from machine.await_quiet(0 if stays_busy else machine.monitor.quiet_wait)
            yield from self._watch.read(machine.host.name, "before")

    def collect(self, last_host: str | None) -> Iterator[Command]:
        """Yield the commands that end the watch for disturbances, and the samplers.

        `last_host` ran the command before these. It goes first, which saves a step.
        """
        for machine in sorted(self._machines, key=lambda machine: machine.host.name != last_host):
            yield from self._watch.read(machine.host.name, "after")
            yield from machine.collect()

    @contextmanager
    def metering(self) -> Iterator[None]:
        """Poll the power meters of all machines for as long as the context lasts."""
        with ExitStack() as stack:
            for machine in self._machines:
                stack.enter_context(machine.metering(partial(self._context.variable, machine.host.name)))
            yield

    def add_to(self, result: Result, measures: Sequence[str]) -> None:
        """Add the monitor's metrics, counters and flags to a result. `measures` names the processes that measured.

        A fault in one source costs that source's metrics, and never fails the trial.
        """
        benchmark_metrics = {metric["metric"]: metric for metric in result.metrics}
        for machine in self._machines:
            usage, name = machine.usage, machine.host.name
            if usage.prefix == MEASURED_MACHINE:
                plan = self._context.whole_plan
                has_guests = any(host.is_guest for host in plan.hosts.values())
                is_equal = plan.is_equal_work(self._workload)
                is_comparable = plan.has_equal_shares(self._workload)
                usage.work = Work(is_equal, benchmark_metrics.get(self._workload.operations), has_guests, is_comparable)
            on_host = partial(self._window, result.work_times, name)
            text = self._transcript.text(f"{machine.process_name}.out")
            use = machine.add_measurements(text, on_host, partial(on_host, is_controller=True))
            if counters := self._counters.get(name):
                stderrs = (self._transcript.text(f"{process}.err") for process in measures)
                result.counters = counters.record(text, on_host, usage.work, stderrs)
            # What await_quiet in shell/monitor.sh reported, if it ran: "quiet" or "busy", the load, and the steal.
            quiet = self._transcript.facts.get(f"{machine.process_name}.quiet", "").split()
            result.flags += [*self._disturbance_flags(machine, quiet), *self._saturation_flags(machine, use, on_host)]
            if machine.host.is_guest:
                _keep_only_metered(usage)
            result.metrics += [metric for metric in usage.metrics if metric["metric"] not in benchmark_metrics]
            result.monitor[name] = self._journal_record(machine, quiet)
        if self._machines:
            self._write_series()

    @property
    def _least_seconds(self) -> float:
        """The shortest that the measured window is likely to be. Fixed work may be over in a tenth of its estimate."""
        workload = self._workload
        return (workload.seconds - workload.warm_up) / (10 if workload.work == "fixed" else 1)

    def _machine_monitor(self, host: Host) -> MachineMonitor:
        """Return the monitor of a host's machine, with a sampling interval that suits the workload's length."""
        monitor = self._context.plan.monitors[host.name]
        interval = min(monitor.interval, max(self._least_seconds / SAMPLES, LEAST_INTERVAL))
        usage = Usage(MEASURED_MACHINE if host.machine == self._series.machine else CLIENT_MACHINE, Work())
        return MachineMonitor(host, monitor, usage, interval, sampler_of(host, self._context.environment(host.name)))

    def _window(
        self, work_times: Sequence[tuple[HostTime, HostTime]], host: str, is_controller: bool = False
    ) -> TimeWindow:
        """Return the time from the first instance's start to the last one's end.

        It is given by the clock of `host`, or by the controller's. Raises NotMeasured if a clock was set meanwhile.
        """

        def converted(host_time: HostTime) -> ClockTime:
            boot_ids = {self._context.environment(name)["boot_id"] for name in (host_time.host, host)}
            # Hosts with the same boot id share a kernel, and so a clock.
            if len(boot_ids) == 1 and not is_controller:
                return ClockTime(host_time.seconds)
            moment = self._clocks.to_controller(host_time.host, host_time.seconds)
            return moment if is_controller else self._clocks.from_controller(host, moment)

        starts = [converted(began) for began, __ in work_times]
        ends = [converted(ended) for __, ended in work_times]
        uncertainties = [moment.uncertainty for moment in (*starts, *ends)]
        window = TimeWindow(min(starts).seconds, max(ends).seconds, max(uncertainties))
        if min(uncertainties) < 0 or window.seconds <= 0:
            raise NotMeasured(CLOCK_WAS_SET)
        return window

    def _disturbance_flags(self, machine: MachineMonitor, quiet: list[str]) -> Iterator[Flag]:
        """Yield the flags for load before the trial and for steal during it. Also counts the machine's busy streak."""
        host, monitor, streaks = machine.host, machine.monitor, self._context.busy_streaks
        was_busy = bool(quiet) and quiet[0] == "busy"
        streaks[host.machine] = streaks[host.machine] + 1 if was_busy else 0
        if was_busy:
            what = "other load" if int(quiet[1]) > round(100 * monitor.quiet_cpus) else "steal"
            detail = f"{host.name} had {what} right before a trial, which ran all the same."
            yield flags.NOT_QUIET.about(self._subject, detail)
        if (machine.usage.value("steal_mean") or 0) > monitor.quiet_steal_pct:
            detail = f"{host.name} lost over {monitor.quiet_steal_pct:g}% of its CPU time to what is beneath it."
            yield flags.STEAL.about(self._subject, detail)

    def _saturation_flags(
        self, machine: MachineMonitor, use: Utilization | None, window: Callable[[], TimeWindow]
    ) -> Iterator[Flag]:
        """Yield a flag if the client, and not the stack under test, may have limited the result."""
        name = machine.host.name
        is_full = (machine.usage.value("cpu_mean") or 0) >= SATURATED_PCT
        if self._client_cpus(machine):
            is_saturated = is_full and machine.usage.prefix == CLIENT_MACHINE
            with suppress(NotMeasured):
                if use and use.busiest_cpu().mean(window()) >= SATURATED_CPU_PCT:
                    is_saturated = True
            if is_saturated:
                detail = f"On {name}, the client had a CPU fully busy, so the figure may be its limit."
                yield flags.CLIENT_SATURATED.about(self._subject, detail)
        elif is_full and self._has_load_generator_beside:
            detail = f"{name} was saturated, so the figure may be the limit of the client on it."
            yield flags.CLIENT_SATURATED.about(self._subject, detail)

    @property
    def _has_load_generator_beside(self) -> bool:
        """Whether a client on the measured machine generates load.

        A network benchmark's does not count: there its CPU also does the stack's work for each packet, which is what
        is measured.
        """
        workload = self._workload
        has_load = workload.server_on == "target" and not workload.times_start and workload.suite != "network"
        return has_load and len(self._machines) == 1

    def _client_cpus(self, machine: MachineMonitor) -> str:
        """Return the CPUs of a machine that only the client uses: "all", their numbers, or "" if none is known to."""
        if machine.usage.prefix == CLIENT_MACHINE:
            return "all"
        stack = self._series.fields
        if not self._has_load_generator_beside or self._context.plan.hosts[stack.peer.target].is_guest:
            return ""
        return " ".join(map(str, CpuChooser(self._context, self._series, stack).for_all_cores().peer))

    def _journal_record(self, machine: MachineMonitor, quiet: list[str]) -> dict[str, object]:
        """Return a machine's record for the journal: which sources were not measured and why, and how quiet it was."""
        reasons: dict[str, list[str]] = {}
        for source, reason in machine.usage.missing.items():
            reasons.setdefault(reason, []).append(source)
        record: dict[str, object] = {"not_measured": reasons}
        if TOO_SHORT in reasons:
            record["too_short"] = True
        if quiet:
            waited = int(self._transcript.facts[f"waited.{machine.process_name}"])
            record |= {"load_cpus": int(quiet[1]) / 100, "steal_pct": int(quiet[2]), "waited": waited}
        return record

    def _write_series(self) -> None:
        """Write the time series of all machines to a CSV file beside the attempt's raw output."""
        with self._transcript.path(SERIES_FILE).open("w", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["quantity", "unit", "start", "end", "mean"])
            writer.writerows(row for machine in self._machines for row in machine.usage.rows())


def _keep_only_metered(usage: Usage) -> None:
    """Drop all that a virtual machine has sampled of itself, which must not pass for its physical machine's usage.

    The readings of a wall meter or a BMC are the physical machine's, so they stay.
    """
    metered = ("_wall", "_wall_per_op", "_bmc", "_bmc_per_op")
    usage.metrics = [metric for metric in usage.metrics if metric["metric"].endswith(metered)]
    usage.series = {name: series for name, series in usage.series.items() if name.endswith(metered)}
    reason = "It is a virtual machine, and the inventory has no guest_host for it."
    usage.missing = {source: why for source, why in usage.missing.items() if source in ("wall", "bmc")}
    usage.missing |= dict.fromkeys((*USE_SOURCES, "rapl", "hwmon"), reason)
