"""Ends what trials left running on a host, and deletes their data."""

from __future__ import annotations

from collections.abc import Callable

from ...common.errors import LabError
from ...common.names import CLIENT_NAMESPACE, TOOLBOX_DIR, WORK_DIR
from ...model.plan import Host
from ...remote.script import REMOVE, Reply, Script
from ...remote.steps import Command, Steps, script_text
from ...runtimes import runtime_specs
from .. import shell
from ..leases import LeaseOwner, holding_run

TIMEOUT = 600


def clean_up(host: Host, execute: Callable[[Script], Reply], check_mode: bool) -> Reply:
    """End the trials' processes and containers on a Linux host, and delete its work directory and namespaces.

    Raises LabError if a run is measuring there.
    """
    owner = _owner(host)
    variables = {
        "toolbox_dir": f"{host.state_dir}/{TOOLBOX_DIR}",
        "lease_dir": host.lease_dir,
        "check_mode": "yes" if check_mode else "",
        "owner": owner,
        "attempt": "teardown",
    }

    def run(interpreter: tuple[str, ...], commands: list[Command]) -> Reply:
        text = script_text((REMOVE, shell.LEASE, shell.SWEEP, shell.PROCESS, shell.CLEANUP), variables, commands)
        return execute(Script(text, TIMEOUT, interpreter)).checked()

    removals = [command for runtime in runtime_specs().values() for command in runtime.remove_leftovers(host)]
    removals.append(Command(host.name, "remove_client_namespaces", [CLIENT_NAMESPACE]))
    removals.append(Command(host.name, "remove_lab_dir", [f"{host.data_dir}/{WORK_DIR}"]))
    if check_mode:
        return run(("sh",), removals)
    busybox = run(("sh",), [Command(host.name, "find_busybox")]).facts.get("busybox")
    if not busybox:
        # Without a toolbox, the lab has no process to end.
        return run(("sh",), [*removals, Command(host.name, "remove_lease_dir")])
    abandoned = ""
    while True:
        opening = [
            Command(host.name, "take_lease", (TIMEOUT, abandoned)),
            # The release is a trap, since a refusal to delete something ends the script early.
            Command(host.name, "trap", ("release_held_lease; remove_lease_dir", "EXIT")),
            Command(host.name, "kill_leftovers"),
        ]
        reply = run((busybox, "sh"), [*opening, *removals])
        holder = reply.facts.get("busy")
        if holder is None:
            return reply
        if holder == abandoned or not owner.may_replace(LeaseOwner.parse(holder)):
            raise refusal(host, LeaseOwner.parse(holder).run)
        abandoned = holder


def measuring_run(host: Host) -> Steps[str]:
    """Return the id of the run that is measuring on a host, or an empty string if there is none."""
    return holding_run(host, _owner(host))


def refusal(host: Host, run: str) -> LabError:
    """Return the error for a clean-up that is refused because a run is measuring on the host."""
    return LabError(f"The run {run} is measuring on {host.name}. Let it end, or stop it.")


def _owner(host: Host) -> LeaseOwner:
    return LeaseOwner.of_this_process("teardown", "", host.machine, "teardown")
