"""Decides which of the measured machine's counters a whole trial reads, and makes its record of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from ...model.counters import CONDITIONAL_COUNTERS, COUNTERS, GUEST_COUNTERS, CounterRecord, Scope
from ...model.plan import LINUX, Host, Plan, Series
from ...monitor import COUNTER_READER
from ...monitor.counters import PERF_EVENTS, CounterRates, MachineCounters, throttling_from_inside
from ...monitor.metrics import Work
from ...monitor.sampler_output import SamplerOutput
from ...monitor.series import NotMeasured, TimeWindow
from ...providers import provider_specs
from ...providers.boots import sampler_of
from ...remote.script import assignments, library
from ..context import Context

# Counters that cannot be read at the window's edges are read about this often within it, at most so many seconds apart.
READINGS = 12
LONGEST_INTERVAL = 5


def counters_of(plan: Plan, series: Series) -> list[str]:
    """Return the names of the counters that apply to a series, without `elapsed_time`, which is never read."""
    stack = series.fields
    names = [name for name in COUNTERS if name not in (*CONDITIONAL_COUNTERS, "elapsed_time")]
    if plan.hosts[stack.target].is_guest:
        names += GUEST_COUNTERS
    # A stack with a quota never takes turns.
    if not series.takes_turns and (stack.cpus or re.search("cpu|cgroup", stack.engine_args or "")):
        names.append("throttled_time")
    return names


class TrialCounters:
    """The counters of one whole trial. `host` is the one that runs the sampler of the measured machine."""

    def __init__(self, context: Context, series: Series, host: Host) -> None:
        self._context = context
        self._series = series
        self._host = host
        self._workload = context.plan.workload(series)
        self._target = context.plan.hosts[series.fields.target]
        self._names = counters_of(context.plan, series)

    def script(self, sampler_interval: float, expected_seconds: float) -> str:
        """Return the shell text that makes the sampler read the counters too. It is empty if the sampler cannot."""
        if self._obstacle():
            return ""
        variables: dict[str, object] = {"procfs": "/proc", "perf_events": PERF_EVENTS}
        libraries = [COUNTER_READER]
        interval = max(sampler_interval, min(expected_seconds / READINGS, LONGEST_INTERVAL))
        variables["perf_milliseconds"] = round(1000 * interval)
        if not self._follows_marks:
            variables["counter_interval"] = f"{interval:.3f}"
        if self._target.is_guest:
            if finder := self._provider_library():
                libraries.append(finder)
                variables["list_guests"] = "list_guest_counters"
        elif "throttled_time" in self._names:
            variables["quota_side"] = "server" if self._workload.server_on == "target" else "measure"
            variables["quota_count"] = self._series.fields.instances
        return "\n".join([*assignments(variables), *map(library, libraries)])

    def record(
        self, text: str, find_window: Callable[[], TimeWindow], work: Work, stderrs: Iterable[str]
    ) -> CounterRecord:
        """Return the trial's record. `find_window` may raise NotMeasured.

        `text` is the sampler's output, and `stderrs` has the standard error of each process that measured.
        """
        rates = CounterRates()
        seconds = 0.0
        try:
            if obstacle := self._obstacle():
                raise NotMeasured(obstacle)
            sampled = SamplerOutput(text)
            sampled.check()
            window = find_window()
            seconds = window.seconds
            if self._target.is_guest and "throttled_time" in self._names:
                rates.add(["throttled_time"], lambda __: sum(throttling_from_inside(one, seconds) for one in stderrs))
            readable = [name for name in self._names if name not in (*rates.rates, *rates.missing)]
            is_steady = self._workload.work != "fixed" and not self._workload.has_phases
            rates.add(readable, MachineCounters(sampled, window, self._follows_marks, is_steady).rate)
        except NotMeasured as reason:
            rates.drop(self._names, str(reason))
        return rates.record(self._scope, work, seconds)

    def _obstacle(self) -> str | None:
        """Return why this machine's counters cannot be read at all, or None if they can."""
        if self._host.is_guest:
            return "It is a virtual machine, and the inventory has no guest_host for it."
        if sampler_of(self._host, self._context.environment(self._host.name)) != LINUX:
            return "The machine's hypervisor is not Linux, so no /proc shows all of its work."
        return None

    @property
    def _follows_marks(self) -> bool:
        """Whether the window's marks reach the sampler's pipe. That takes the same kernel and the same directory."""
        if self._workload.boots(self._target):
            return False
        markers = [self._context.plan.measuring_host(self._series)]
        if self._workload.times_start:
            markers.append(self._target)
        return all(self._shares_lease_dir(marker) for marker in markers)

    def _shares_lease_dir(self, other: Host) -> bool:
        """Whether another host has the very same lease directory as the sampler's host, which has the pipe."""
        if other.name == self._host.name:
            return True
        ours, theirs = self._context.environment(self._host.name), self._context.environment(other.name)
        if ours["boot_id"] != theirs["boot_id"] or self._host.lease_dir != other.lease_dir:
            return False
        # The local lab's hosts are only network namespaces, even if the whole lab runs in a container.
        if self._host.in_local_lab and other.in_local_lab:
            return True
        # A container shares the kernel, but has files of its own.
        return not (ours.get("is_container") or theirs.get("is_container"))

    @property
    def _scope(self) -> Scope:
        hosts = self._context.plan.process_hosts(self._series)
        return "machine" if all(host.machine == self._series.machine for host in hosts) else "machine_without_client"

    def _provider_library(self) -> Path | None:
        """Return the file whose function finds the counters of the host's guests, if its provider has one.

        A host of the user's own guests need be in no provider's group, and is then taken for the default provider's.
        """
        specs = provider_specs()
        if self._host.hypervisor:
            return specs[self._host.hypervisor.kind].guest_counters
        return next((spec.guest_counters for spec in specs.values() if spec.is_default), None)
