"""Sampling a machine outside any trial, to try its sources."""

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
from ..trial.machine_monitor import MachineMonitor, Variable
from .boots import TIMEOUT

INTERVALS = 8


@dataclass(frozen=True)
class ProbeFindings:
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


def sample(host: Host, monitor: Monitor, found: ProbeFindings, variable: Variable) -> Steps[Usage]:
    machine, clocks = MachineMonitor(host, monitor, Usage("host", Work()), monitor.interval, found.sampler), Clocks()
    seconds = INTERVALS * max(machine.interval, monitor.meter_interval * bool(monitor.meter or monitor.bmc))
    given = {"attempt": f"probe-{secrets.token_hex(3)}", "owner": "", "seconds_left": math.ceil(seconds)}

    def ask(commands: Iterable[Command]) -> Steps[Reply]:
        if rpc_provider := rpc_provider_for(host):
            step = rpc_provider.step(commands, given, TIMEOUT)
        elif found.toolbox:
            step = make_step(host, found.toolbox, list(commands), given, TIMEOUT)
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
        yield from ask(machine.start(TIMEOUT))
        time.sleep(seconds + 1)
        window = TimeWindow(time.monotonic() - seconds - 0.5, time.monotonic())
        reply = yield from ask(machine.collect())
    machine.add_measurements(reply.text(f"{machine.process_name}.out"), on_host, lambda: window)
    return machine.usage
