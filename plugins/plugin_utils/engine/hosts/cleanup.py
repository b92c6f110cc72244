"""Ends what trials left running on a host, and deletes their data."""

from __future__ import annotations

from collections.abc import Callable

from ...common.errors import LabError
from ...common.names import TOOLBOX_DIR, WORK_DIR
from ...model.plan import Host
from ...remote.script import REMOVE, Reply, Script, call, compose
from ...remote.steps import Steps
from .. import shell
from ..leases import Owner, holding_run

TIMEOUT = 600


def clean_up(host: Host, execute: Callable[[Script], Reply], check_mode: bool) -> Reply:
    owner = _owner(host)
    variables = {
        "toolbox_dir": f"{host.state_dir}/{TOOLBOX_DIR}",
        "lease_dir": host.lease_dir,
        "daemon": host.docker_host,
        "check_mode": "yes" if check_mode else "",
        "owner": owner,
        "attempt": "teardown",
    }

    def run(interpreter: tuple[str, ...], *calls: str) -> Reply:
        text = compose((REMOVE, shell.LEASE, shell.SWEEP, shell.PROCESS, shell.CLEANUP), variables, calls)
        return execute(Script(text, TIMEOUT, interpreter)).checked()

    removals = ["remove_trial_containers", call("remove_own", f"{host.data_dir}/{WORK_DIR}"), "find_docker_objects"]
    busybox = run(("sh",), "find_busybox").facts.get("busybox")
    if check_mode or not busybox:
        # Without a toolbox, this lab has no processes to end.
        return run(("sh",), *removals)
    abandoned = ""
    while True:
        lease = call("take_lease", TIMEOUT, abandoned)
        # A refusal ends the script early.
        leave = call("trap", "release_held_lease; remove_lease_dir", "EXIT")
        reply = run((busybox, "sh"), lease, leave, "kill_leftovers", *removals)
        holder = reply.facts.get("busy")
        if holder is None:
            return reply
        if holder == abandoned or not owner.may_replace(Owner.read(holder)):
            raise refusal(host, Owner.read(holder).run)
        abandoned = holder


def run_on(host: Host) -> Steps[str]:
    return holding_run(host, _owner(host))


def refusal(host: Host, run: str) -> LabError:
    return LabError(f"The run {run} is measuring on {host.name}. Let it end, or stop it.")


def _owner(host: Host) -> Owner:
    return Owner.here("teardown", "", host.machine, "teardown")
