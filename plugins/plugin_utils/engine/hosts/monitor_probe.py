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
from ...providers import rpc_provider_for
from ...remote.script import Reply, Script, compose
from ...remote.steps import Command, Step, Steps
from .. import shell
from ..toolbox_shell import make_step
from ..trial.clocks import Clocks, Moment
from ..trial.machine_monitor import MachineMonitor, Variable
from .boots import TIMEOUT, is_dom0

INTERVALS = 8


@dataclass(frozen=True)
class ProbeFindings:
    toolbox: str | None = None
    has_ipmitool: bool = False
    is_xen: bool = False


def look(host: Host) -> Steps[ProbeFindings]:
    if host.is_appliance:
        return ProbeFindings()
    calls = ["find_busybox", "observe_xen", 'say ipmitool "$(command -v ipmitool)"']
    given = {"toolbox_dir": f"{host.state_dir}/{names.TOOLBOX_DIR}"}
    facts = (yield Step(host.name, Script(compose([shell.CLEANUP, shell.OBSERVE], given, calls), TIMEOUT))).facts
    toolbox = PurePosixPath(facts["busybox"]).parents[1].name if "busybox" in facts else None
    return ProbeFindings(toolbox, bool(facts["ipmitool"]), is_dom0(facts))


def sample(host: Host, monitor: Monitor, found: ProbeFindings, variable: Variable) -> Steps[Usage]:
    machine, clocks = MachineMonitor(host, monitor, Usage("host", Work()), monitor.interval, found.is_xen), Clocks()
    seconds = INTERVALS * max(machine.interval, monitor.meter_interval * bool(monitor.meter or monitor.bmc))
    given = {"attempt": f"probe-{secrets.token_hex(3)}", "owner": "", "seconds_left": math.ceil(seconds)}

    def ask(commands: Iterable[Command]) -> Steps[Reply]:
        if appliance := rpc_provider_for(host):
            step = appliance.step(commands, given, TIMEOUT)
        elif found.toolbox:
            step = make_step(host, found.toolbox, list(commands), given, TIMEOUT)
        else:
            raise LabError(f"{host.name} has no toolbox, whose shell samples it. Run the role monitor.")
        sent = time.monotonic()
        reply = yield step
        clocks.read(host.name, reply.facts, sent, time.monotonic())
        return reply.checked()

    def on_host() -> TimeWindow:
        start, end = (clocks.from_controller(host.name, Moment(edge)) for edge in (window.start, window.end))
        return TimeWindow(start.seconds, end.seconds, max(start.doubt, end.doubt, 0))

    with machine.metering(variable):
        yield from ask(machine.start(TIMEOUT))
        time.sleep(seconds + 1)
        window = TimeWindow(time.monotonic() - seconds - 0.5, time.monotonic())
        reply = yield from ask(machine.collect())
    machine.add_measurements(reply.text(f"{machine.process_name}.out"), on_host, lambda: window)
    return machine.usage
