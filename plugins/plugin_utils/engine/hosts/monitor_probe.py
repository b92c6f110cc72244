"""Samples a machine outside any trial, to find out which of the monitor's sources work on it."""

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
from ...monitor.metrics import Usage, Work
from ...monitor.series import TimeWindow
from ...providers import has_shell, rpc_provider_for
from ...providers.boots import boot_probe, read_boot_probe, sampler_of
from ...remote.script import Reply, Script
from ...remote.steps import Command, Step, Steps, script_text
from .. import shell
from ..toolbox_shell import make_step
from ..trial.clocks import Clocks, ClockTime
from ..trial.machine_monitor import MachineMonitor, ReadVariable
from .boots import TIMEOUT

# A probe lasts this many intervals of its slowest source.
INTERVALS = 8


@dataclass(frozen=True)
class ProbeFindings:
    """What a host has for sampling. `toolbox` names any one of its toolboxes, and `sampler` its kind of sampler."""

    toolbox: str | None = None
    has_ipmitool: bool = False
    sampler: str | None = None


def find_tools(host: Host) -> Steps[ProbeFindings]:
    """Return what a host has for sampling: a toolbox, ipmitool, and the kind of sampler for its present system."""
    if not has_shell(host):
        return ProbeFindings(sampler=sampler_of(host, {}))
    commands = [Command(host.name, "find_busybox"), Command(host.name, "find_ipmitool"), *boot_probe(host)]
    variables = {"toolbox_dir": f"{host.state_dir}/{names.TOOLBOX_DIR}"}
    reply = yield Step(host.name, Script(script_text([shell.CLEANUP, shell.MONITOR], variables, commands), TIMEOUT))
    facts = reply.facts
    toolbox = PurePosixPath(facts["busybox"]).parents[1].name if "busybox" in facts else None
    return ProbeFindings(toolbox, bool(facts["ipmitool"]), sampler_of(host, read_boot_probe(facts)))


def sample(host: Host, monitor: Monitor, found: ProbeFindings, variable: ReadVariable) -> Steps[Usage]:
    """Run a machine's sampler and meters for a few intervals, and return what they measured."""
    machine = MachineMonitor(host, monitor, Usage("host", Work()), monitor.interval, found.sampler)
    clocks = Clocks()
    interval = machine.interval
    if monitor.meter or monitor.bmc:
        interval = max(interval, monitor.meter_interval)
    seconds = INTERVALS * interval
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

    def on_host() -> TimeWindow:
        start, end = (clocks.from_controller(host.name, ClockTime(edge)) for edge in (window.start, window.end))
        return TimeWindow(start.seconds, end.seconds, max(start.uncertainty, end.uncertainty, 0))

    with machine.metering(variable):
        yield from send(machine.start(TIMEOUT))
        time.sleep(seconds + 1)
        window = TimeWindow(time.monotonic() - seconds - 0.5, time.monotonic())
        reply = yield from send(machine.collect())
    machine.add_measurements(reply.text(f"{machine.process_name}.out"), on_host, lambda: window)
    return machine.usage
