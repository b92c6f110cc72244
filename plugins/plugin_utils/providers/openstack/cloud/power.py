"""Start and stop guests."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from ....common.errors import LabError
from .context import CloudContext
from .placement import check_in_place
from .sdk import attempt_to, errors, reason_of

# The state of a guest for each status in Nova. Any other counts as off.
STATES = {"ACTIVE": "running", "PAUSED": "paused", "SUSPENDED": "saved"}
CONSOLE_LINES = 100
FIRST_POLL_SECONDS = 0.1
LONGEST_POLL_SECONDS = 2


def state_of(server: Any) -> str:
    return STATES.get(server.status, "off")


def fault_of(server: Any) -> str:
    """Return the sentence that says that a server is in ERROR, with Nova's reason."""
    reason = reason_of((server.fault or {}).get("message") or "it gives no reason")
    return f"The cloud has put {server.name} into the state ERROR: {reason}."


def await_task(context: CloudContext, server: Any) -> Any:
    """Wait until Nova has ended its work on a server, and return the server. The whole request has a time limit."""
    pause = FIRST_POLL_SECONDS
    while True:
        server = context.connection.compute.get_server(server.id)
        if server.status == "ERROR" or not (server.task_state or server.status == "BUILD"):
            context.guests[server.name] = server
            return server
        time.sleep(pause)
        pause = min(pause * 1.5, LONGEST_POLL_SECONDS)


def expect(context: CloudContext, server: Any, *statuses: str) -> Any:
    """Wait for Nova's work on a server, and return the server. Raises LabError unless it has one of the statuses."""
    server = await_task(context, server)
    if server.status == "ERROR":
        raise LabError(fault_of(server))
    if server.status not in statuses:
        raise LabError(
            f"{server.name} should be {statuses[0]}, and stays {server.status}. "
            f"`openstack server event list {server.name}` may say why."
        )
    return server


def _settled(context: CloudContext, domain: str) -> Any:
    """Return a guest's server, once any work on it has ended that an interrupted controller began."""
    server = context.guest(domain)
    return await_task(context, server) if server.task_state else server


def _act(context: CloudContext, server: Any, action: str, status: str) -> Any:
    """Have Nova start, stop, pause, unpause, suspend or resume a server, and wait until it has this status."""
    with attempt_to(f"{action} {server.name}"):
        getattr(context.connection.compute, f"{action}_server")(server)
        context.mark_changed(server.name)
        return expect(context, server, status)


def wake(context: CloudContext, domain: str) -> Any:
    """Let a paused or suspended guest run again, since Nova does nothing else with one. Returns its server."""
    server = _settled(context, domain)
    if server.status == "PAUSED":
        return _act(context, server, "unpause", "ACTIVE")
    if server.status == "SUSPENDED":
        context.reply.facts[f"started.{domain}"] = "yes"
        return _act(context, server, "resume", "ACTIVE")
    return server


def start_guest(context: CloudContext, domain: str, _keep_running: str = "") -> None:
    """Boot or wake a guest. The cloud has set memory aside for each, so no other has to give way."""
    server = wake(context, domain)
    if server.status == "ERROR":
        raise LabError(f"{fault_of(server)} Run the playbook provision.")
    if server.status != "ACTIVE":
        _act(context, server, "start", "ACTIVE")
        context.reply.facts[f"started.{domain}"] = "yes"


def pause_guest(context: CloudContext, domain: str) -> None:
    if domain in context.guests and _settled(context, domain).status == "ACTIVE":
        _act(context, context.guests[domain], "pause", "PAUSED")


def run_only_guests(context: CloudContext, wanted: str, paused: str) -> None:
    """Start the `wanted` guests, pause those in `paused`, and suspend all others. The fact `waited` has the time."""
    started = time.monotonic()
    for domain in context.guests.keys() - wanted.split():
        if domain in paused.split():
            pause_guest(context, domain)
        elif _settled(context, domain).status in ("ACTIVE", "PAUSED"):
            _act(context, wake(context, domain), "suspend", "SUSPENDED")
    for domain in wanted.split():
        start_guest(context, domain)
        check_in_place(context, context.guests[domain])
    context.reply.facts["waited"] = f"{time.monotonic() - started:.2f}"


def check_guests(context: CloudContext, wanted: str) -> None:
    """After a trial, raise LabError unless exactly the `wanted` guests run, each where it was placed."""
    for domain, server in context.guests.items():
        if state_of(server) == "running" and domain not in wanted.split():
            raise LabError(f"The guest {domain} ran beside the trial.")
    for domain in wanted.split():
        server = context.guests.get(domain)
        if server and server.status == "ERROR":
            raise LabError(fault_of(server))
        if not server or state_of(server) != "running":
            status = server.status if server else "DELETED"
            raise LabError(f"The guest {domain} did not run to the end of the trial. Its status is {status}.")
        if server.task_state:
            raise LabError(f"The cloud worked on {domain} during the trial ({server.task_state}).")
        check_in_place(context, server)


def shut_down(context: CloudContext, domain: str, _keep_running: str, _seconds: str) -> None:
    """Ask the guest to shut down. Nova cuts its power after the seconds in its image's os_shutdown_timeout."""
    if domain in context.guests and wake(context, domain).status == "ACTIVE":
        _act(context, context.guests[domain], "stop", "SHUTOFF")


def read_console(context: CloudContext, domain: str) -> None:
    """Put the guest's state, and the end of its serial console's log, into the reply."""
    server = context.guests.get(domain)
    context.reply.facts["state"] = state_of(server) if server else ""
    if server is None:
        return
    text = ""
    # A guest that never started has no log, and a cloud may keep logs to itself.
    with suppress(errors.HttpException):
        text = context.connection.compute.get_server_console_output(server, length=CONSOLE_LINES)["output"] or ""
    if server.status == "ERROR":
        text += f"\n{fault_of(server)}"
    context.reply.files["console"] = text.encode(errors="replace")
