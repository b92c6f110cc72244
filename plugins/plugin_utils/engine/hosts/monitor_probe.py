"""Samples a machine outside any trial, to find out which of the monitor's sources work on it.

A source is one kind of reading, such as cpu, memory or rapl.
"""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from ...common import names
from ...common.errors import LabError
from ...model.plan import Host, Monitor
from ...monitor.metrics import MEASURED_MACHINE, Usage, Work
from ...monitor.series import TimeWindow
from ...providers import has_shell, rpc_provider_for
from ...providers.boots import boot_detection_commands, read_boot_detection, sampler_of
from ...remote.script import Reply, Script
from ...remote.steps import Command, Step, Steps, script_text
from .. import shell
from ..toolbox_shell import make_step
from ..trial.clocks import Clocks, ClockTime
from ..trial.machine_monitor import MachineMonitor, ReadVariable
from .boots import TIMEOUT

# A probe lasts this many intervals of its sampler, or of its meter if that is slower.
PROBE_INTERVAL_COUNT = 8


@dataclass(frozen=True)
class ProbeFindings:
    """What a host has for sampling. `toolbox` names any one of its toolboxes, and `sampler` its kind of sampler."""

    toolbox: str | None = None
    has_ipmitool: bool = False
    sampler: str | None = None


def find_tools(host: Host) -> Steps[ProbeFindings]:
    """Return what a host has for sampling: a toolbox, ipmitool, and the kind of sampler for what it has booted."""
    if not has_shell(host):
        return ProbeFindings(sampler=sampler_of(host, {}))
    commands = [Command(host.name, "find_busybox"), Command(host.name, "find_ipmitool"), *boot_detection_commands(host)]
    variables = {"toolbox_dir": f"{host.state_dir}/{names.TOOLBOX_DIR}"}
    reply = yield Step(host.name, Script(script_text([shell.CLEANUP, shell.MONITOR], variables, commands), TIMEOUT))
    facts = reply.facts
    # The path is TOOLBOX/.layercost/busybox.
    toolbox = PurePosixPath(facts["busybox"]).parents[1].name if "busybox" in facts else None
    return ProbeFindings(toolbox, bool(facts["ipmitool"]), sampler_of(host, read_boot_detection(facts)))


def sample(host: Host, monitor: Monitor, found: ProbeFindings, read_variable: ReadVariable) -> Steps[Usage]:
    """Run a machine's sampler and meters for a few intervals, and return what they measured."""
    machine = MachineMonitor(host, monitor, Usage(MEASURED_MACHINE, Work()), monitor.interval, found.sampler)
    clocks = Clocks()
    interval = machine.interval
    if monitor.meter or monitor.bmc:
        interval = max(interval, monitor.meter_interval)
    seconds = PROBE_INTERVAL_COUNT * interval
    # The owner is empty, since a probe takes no lease.
    step_variables = {"attempt": f"probe-{secrets.token_hex(3)}", "owner": "", "seconds_left": math.ceil(seconds)}

    def send(commands: Iterable[Command]) -> Steps[Reply]:
        if rpc_provider := rpc_provider_for(host):
            step = rpc_provider.step(commands, step_variables, TIMEOUT)
        elif found.toolbox:
            step = make_step(host, found.toolbox, list(commands), step_variables, TIMEOUT)
        else:
            raise LabError(f"{host.name} has no toolbox, whose shell samples it. Run the role monitor.")
        sent = time.monotonic()
        reply = yield step
        clocks.read(host.name, reply.facts, sent, time.monotonic())
        return reply.checked()

    def in_host_clock(window: TimeWindow) -> TimeWindow:
        start, end = (clocks.from_controller(host.name, ClockTime(edge)) for edge in (window.start, window.end))
        # A negative uncertainty says that the clock was set. That says nothing of whether a source works.
        return TimeWindow(start.seconds, end.seconds, max(start.uncertainty, end.uncertainty, 0))

    with machine.metering(read_variable):
        yield from send(machine.start(spare_seconds=TIMEOUT))
        # The window leaves out the first half second, in which the sampler starts.
        time.sleep(seconds + 1)
        window = TimeWindow(time.monotonic() - seconds - 0.5, time.monotonic())
        reply = yield from send(machine.collect())
    sampler_output = reply.text(f"{machine.process_name}.out")
    machine.add_measurements(sampler_output, on_host=lambda: in_host_clock(window), on_controller=lambda: window)
    return machine.usage
