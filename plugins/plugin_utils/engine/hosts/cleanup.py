"""Ends what trials left running on a host, and deletes their data."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from ...common.errors import LabError
from ...common.names import CLIENT_NAMESPACE, TOOLBOX_DIR, WORK_DIR
from ...model.plan import Host
from ...providers import has_shell
from ...remote.script import REMOVE, Reply, Script
from ...remote.steps import Command, Steps, script_text
from ...runtimes import runtime_specs
from .. import controller, shell
from ..leases import LeaseOwner, lease_holder
from .run_marks import marks_on

TIMEOUT = 600


def clean_up(host: Host, execute: Callable[[Script], Reply], check_mode: bool, ended: Collection[str] = ()) -> Reply:
    """End the trials' processes and containers on a Linux host, and delete its work directory and namespaces.

    Raises LabError if a run is measuring there. The lease of a run that has `ended` is taken over.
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
    found = run(("sh",), [Command(host.name, "find_busybox"), Command(host.name, "find_lease")]).facts
    if "busybox" in found:
        interpreter: tuple[str, ...] = (found["busybox"], "sh")
        removals.insert(0, Command(host.name, "kill_leftovers"))
    elif "lease" in found:
        # Without a toolbox, the lab has no process to end. But a killed `reset` or `selftest` leaves its lease.
        interpreter = ("sh",)
    else:
        return run(("sh",), [*removals, Command(host.name, "remove_lease_dir")])
    abandoned = ""
    while True:
        opening = [
            Command(host.name, "take_lease", (TIMEOUT, abandoned)),
            # The release is a trap, since a refusal to delete something ends the script early.
            Command(host.name, "trap", ("release_held_lease; remove_lease_dir", "EXIT")),
        ]
        reply = run(interpreter, [*opening, *removals])
        holder = reply.facts.get("busy")
        if holder is None:
            return reply
        other = LeaseOwner.parse(holder)
        if holder == abandoned or not (other.run in ended or owner.may_replace(other)):
            raise LabError(_refusal(host, other.run, other.process))
        abandoned = holder


class Runs(NamedTuple):
    """The sentence that refuses a clean-up because a run uses the host, or none; and the runs that are over."""

    refusal: str
    ended: set[str]


def runs_on(host: Host, playbook: str, ended_run: str, check_mode: bool) -> Steps[Runs]:
    """Return which runs use a host. `playbook` is the caller's identity, and `ended_run` the user's word on one."""
    marks = yield from marks_on(host)
    unended = [mark for mark in marks if not mark.has_ended(playbook, ended_run)]
    ended = {ended_run, *(mark.run for mark in marks)} - {"", *(mark.run for mark in unended)}
    # Of a run whose mark is stale, only the lease says whether it still measures.
    if live := [mark for mark in unended if not mark.is_stale()]:
        return Runs(_refusal(host, live[0].run, live[0].process), ended)
    # On a host with no shell, asking may write a record, which check mode must not do.
    if has_shell(host) or not check_mode:
        holder = yield from lease_holder(host, _owner(host))
        if holder and holder.run not in ended:
            return Runs(_refusal(host, holder.run, holder.process), ended)
    return Runs("", ended)


def _refusal(host: Host, run: str, process: str) -> str:
    """Return the words that refuse a clean-up because of a run, whose controller has a process of this identity."""
    refusal = f"The run {run} is measuring on {host.name}"
    if controller.is_alive(process):
        return f"{refusal}, in this computer's process {process.split('.')[1]}. Let it end, or stop it."
    return f"{refusal}, from another controller. Let it end. If it is over, add -e layercost_ended_run={run}"


def _owner(host: Host) -> LeaseOwner:
    return LeaseOwner.of_this_process("teardown", "", host.machine, "teardown")
