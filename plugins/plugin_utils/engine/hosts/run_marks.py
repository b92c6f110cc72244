"""Marks each host of a run for as long as the run lasts, so that a teardown does not pass it between two trials.

The lease cannot tell that: it is free between trials, and a client holds none while its target measures the CPU.
"""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...common.names import TOOLBOX_DIR
from ...model.plan import Host, Plan
from ...plan.needs import estimated_run_seconds
from ...providers import rpc_provider_for
from ...remote.script import Reply, Script
from ...remote.steps import Command, Step, Steps, script_text
from .. import controller, shell

TIMEOUT = 120
# A mark of another controller counts for this many times the longest that the run should take, and an hour more.
PATIENCE = 3


class RunMark(NamedTuple):
    """A run's id, the identity of its playbook's process, and the time after which nobody should wait for it."""

    run: str
    process: str
    expiry: float
    # The controller, and its boot.
    computer: str = ""
    boot: str = ""

    def has_ended(self, playbook: str, ended_run: str) -> bool:
        """Whether the run is known to be over. `playbook` is the caller's, and `ended_run` the user's word on one."""
        is_alive = controller.is_alive(self.process)
        if is_alive is None:
            return self.run == ended_run
        return not is_alive or self.process == playbook

    def is_stale(self) -> bool:
        """Whether the run is probably over, although its process cannot be looked up."""
        if controller.is_alive(self.process) is not None:
            return False
        has_rebooted = self.computer == controller.computer_id() and self.boot != controller.boot_id()
        return has_rebooted or time.time() > self.expiry


def mark_of(manifest: Mapping[str, Any], playbook: str) -> RunMark:
    """Return the mark of the run with this run.json, whose playbook's process has this identity."""
    plan = Plan.from_json(manifest["plan"])
    pilot = estimated_run_seconds(plan)
    longest = pilot * plan.most_rounds / plan.rounds
    if plan.adaptive and plan.adaptive.time_budget:
        longest = max(pilot, min(longest, plan.adaptive.time_budget))
    expiry = round(time.time() + PATIENCE * longest + 3600)
    return RunMark(manifest["id"], playbook, expiry, controller.computer_id(), controller.boot_id())


def key_of(manifest: Mapping[str, Any]) -> str:
    """Return the name of a run's mark. Its id alone could be that of a run in another directory of results."""
    return hashlib.sha256(f"{manifest['id']} {manifest['created']}".encode()).hexdigest()[:16]


def mark(host: Host, key: str, run_mark: RunMark) -> Steps[None]:
    """Put a mark on a host, or renew it."""
    yield from _send(host, "mark_run", key, json.dumps(run_mark))


def unmark(host: Host, key: str) -> Steps[None]:
    """Remove a mark from a host."""
    yield from _send(host, "unmark_run", key)


def marks_on(host: Host) -> Steps[list[RunMark]]:
    """Return the marks on a host, also those of runs that were interrupted."""
    facts = (yield from _send(host, "list_runs")).facts
    return [RunMark(*json.loads(text)) for fact, text in facts.items() if fact.startswith("run.")]


def _send(host: Host, name: str, *arguments: str) -> Steps[Reply]:
    """Call one function of shell/run_marks.sh, or its equivalent on a host with no shell."""
    commands = [Command(host.name, name, arguments)]
    if provider := rpc_provider_for(host):
        return (yield provider.step(commands, {}, TIMEOUT)).checked()
    text = script_text([shell.RUN_MARKS], {"toolbox_dir": f"{host.state_dir}/{TOOLBOX_DIR}"}, commands)
    return (yield Step(host.name, Script(text, TIMEOUT))).checked()
