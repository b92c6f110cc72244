"""What one attempt learns of its machines: whether they were quiet before it, and what they spent on it."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from ...model import flags
from ...model.flags import Flag
from ...model.plan import Host, Series
from ...monitor.metrics import SERIES_FILE, Usage, Work
from ...monitor.sampled import CLOCK_WAS_SET
from ...monitor.series import NotMeasured, TimeWindow
from ...monitor.use import Use
from ...providers.boots import sampler_of
from ...remote.steps import Command
from ..context import Context
from .clocks import Clocks, ClockTime
from .machine_monitor import USE, MachineMonitor
from .result import HostTime, Result
from .transcript import Transcript

# A short trial is sampled more often, down to this interval, to have about so many samples.
LEAST_INTERVAL, SAMPLES = 0.1, 20
# After this many trials in a row that waited in vain, the next ones are flagged without waiting.
MAX_BUSY_STREAK = 3
SATURATED_PCT, SATURATED_CPU_PCT = 90, 95
_SPARE_SECONDS = 30


class TrialMonitor:
    def __init__(self, context: Context, series: Series, transcript: Transcript, clocks: Clocks) -> None:
        self._context = context
        self._series = series
        self._subject = f"{series.workload} on {series.stack}"
        self._workload = context.plan.workload(series)
        self._transcript = transcript
        self._clocks = clocks
        parent_host: dict[str, Host] = {}
        for host in context.plan.process_hosts(series):
            parent_host.setdefault(host.machine, context.plan.hosts[host.lease_host])
        self._machines = [
            self._machine_monitor(host) for host in parent_host.values() if host.name in context.plan.monitors
        ]
        # What the checks may add to the trial's time.
        self.waits = sum(machine.monitor.quiet_wait for machine in self._machines)

    def opening(self, next_host: str | None) -> Iterator[Command]:
        """The sampler first, so that its own start is over before the trial's."""
        for machine in sorted(self._machines, key=lambda machine: machine.host.name == next_host):
            is_hopeless = self._context.busy_streaks[machine.host.machine] >= MAX_BUSY_STREAK
            yield from machine.start(self.waits + _SPARE_SECONDS, per_cpu=machine.usage.prefix == "client")
            yield from machine.await_quiet(0 if is_hopeless else machine.monitor.quiet_wait)

    def closing(self, last_host: str | None) -> Iterator[Command]:
        for machine in sorted(self._machines, key=lambda machine: machine.host.name != last_host):
            yield from machine.collect()

    @contextmanager
    def metering(self) -> Iterator[None]:
        with ExitStack() as stack:
            for machine in self._machines:
                stack.enter_context(machine.metering(partial(self._context.variable, machine.host.name)))
            yield

    def add_to(self, result: Result) -> None:
        """Whatever is wrong with a source costs its metrics, and never the trial."""
        own = {metric["metric"]: metric for metric in result.metrics}
        for machine in self._machines:
            usage, name = machine.usage, machine.host.name
            if usage.prefix == "host":
                plan = self._context.whole_plan
                has_guests = any(host.is_guest for host in plan.hosts.values())
                is_equal, is_comparable = plan.is_equal_work(self._workload), plan.has_equal_shares(self._workload)
                usage.work = Work(is_equal, own.get(self._workload.operations), has_guests, is_comparable)
            on_host = partial(self._window, result.edges, name)
            use = machine.add_measurements(
                self._transcript.text(f"{machine.process_name}.out"), on_host, partial(on_host, is_controller=True)
            )
            quiet = self._transcript.facts.get(f"{machine.process_name}.quiet", "").split()
            result.flags += [*self._disturbances(machine, quiet), *self._saturation(machine, use, on_host)]
            if machine.host.is_guest:
                _disown(usage)
            result.metrics += [metric for metric in usage.metrics if metric["metric"] not in own]
            result.monitor[name] = self._record(machine, quiet)
        if self._machines:
            self._keep_series()

    def _machine_monitor(self, host: Host) -> MachineMonitor:
        monitor, workload = self._context.plan.monitors[host.name], self._workload
        # Fixed work may be over in a tenth of its estimate.
        seconds = (workload.seconds - workload.warm_up) / (10 if workload.work == "fixed" else 1)
        interval = min(monitor.interval, max(seconds / SAMPLES, LEAST_INTERVAL))
        usage = Usage("host" if host.machine == self._series.machine else "client", Work())
        return MachineMonitor(host, monitor, usage, interval, sampler_of(host, self._context.environment(host.name)))

    def _window(self, edges: Sequence[tuple[HostTime, HostTime]], host: str, is_controller: bool = False) -> TimeWindow:
        """From the first instance's start to the last one's end."""

        def seen(edge: HostTime) -> ClockTime:
            boots = {self._context.environment(name)["boot_id"] for name in (edge.host, host)}
            if len(boots) == 1 and not is_controller:
                return ClockTime(edge.seconds)
            moment = self._clocks.to_controller(edge.host, edge.seconds)
            return moment if is_controller else self._clocks.from_controller(host, moment)

        starts, ends = ([seen(pair[index]) for pair in edges] for index in (0, 1))
        uncertainties = [moment.uncertainty for moment in (*starts, *ends)]
        window = TimeWindow(min(starts).seconds, max(ends).seconds, max(uncertainties))
        if min(uncertainties) < 0 or window.seconds <= 0:
            raise NotMeasured(CLOCK_WAS_SET)
        return window

    def _disturbances(self, machine: MachineMonitor, quiet: list[str]) -> Iterator[Flag]:
        host, monitor, streaks = machine.host, machine.monitor, self._context.busy_streaks
        streaks[host.machine] = streaks[host.machine] + 1 if quiet[:1] == ["busy"] else 0
        if streaks[host.machine]:
            what = "other load" if int(quiet[1]) > round(100 * monitor.quiet_cpus) else "steal"
            detail = f"{host.name} had {what} right before a trial, which ran all the same."
            yield flags.NOT_QUIET.about(self._subject, detail)
        if (machine.usage.value("steal_mean") or 0) > monitor.quiet_steal_pct:
            detail = f"{host.name} lost over {monitor.quiet_steal_pct:g}% of its CPU time to what is beneath it."
            yield flags.STEAL.about(self._subject, detail)

    def _saturation(self, machine: MachineMonitor, use: Use | None, window: Callable[[], TimeWindow]) -> Iterator[Flag]:
        name, is_full = machine.host.name, (machine.usage.value("cpu_mean") or 0) >= SATURATED_PCT
        if machine.usage.prefix == "client":
            with suppress(NotMeasured):
                is_full |= bool(use and use.busiest_cpu().mean(window()) >= SATURATED_CPU_PCT)
            if is_full:
                detail = f"{name} had a CPU fully busy, so the figure may be its limit as a client."
                yield flags.CLIENT_SATURATED.about(self._subject, detail)
        elif is_full and self._workload.server_on and not self._workload.times_start and len(self._machines) == 1:
            detail = f"{name} was saturated, and the client took its CPU time from the server."
            yield flags.CLIENT_SATURATED.about(self._subject, detail)

    def _record(self, machine: MachineMonitor, quiet: list[str]) -> dict[str, object]:
        reasons: dict[str, list[str]] = {}
        for source, reason in machine.usage.missing.items():
            reasons.setdefault(reason, []).append(source)
        record: dict[str, object] = {"not_measured": reasons}
        if quiet:
            waited = int(self._transcript.facts[f"waited.{machine.process_name}"])
            record |= {"load_cpus": int(quiet[1]) / 100, "steal_pct": int(quiet[2]), "waited": waited}
        return record

    def _keep_series(self) -> None:
        with self._transcript.path(SERIES_FILE).open("w", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["quantity", "unit", "start", "end", "mean"])
            writer.writerows(row for machine in self._machines for row in machine.usage.rows())


def _disown(usage: Usage) -> None:
    """What a virtual machine sees of itself must not pass for its physical machine's. A meter still counts."""
    metered = ("_wall", "_wall_per_op", "_bmc", "_bmc_per_op")
    usage.metrics = [metric for metric in usage.metrics if metric["metric"].endswith(metered)]
    usage.series = {name: series for name, series in usage.series.items() if name.endswith(metered)}
    reason = "It is a virtual machine, and the inventory has no guest_host for it."
    usage.missing = {source: why for source, why in usage.missing.items() if source in ("wall", "bmc")}
    usage.missing |= dict.fromkeys((*USE, "rapl", "hwmon"), reason)
