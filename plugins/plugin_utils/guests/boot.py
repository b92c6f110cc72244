"""Starting guests, and waiting until they answer."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Sequence

from ..engine.steps import Step, Steps
from ..errors import LabError
from ..hypervisors import Provider
from ..plan.model import Host
from ..printable import printable
from ..remote import Script, Unreachable, call, compose

POLL_SECONDS = 1
# One look at a guest that answers but is not ready. After it, the host is asked whether the guest still runs.
VISIT_SECONDS = 30
CONSOLE_LINES = 20


def domains(guests: Iterable[Host]) -> list[str]:
    return [host.guest_or_fail.domain for host in guests]


def start_together(provider: Provider, guests: Sequence[Host], has_docker: bool = True) -> Steps[None]:
    for domain in domains(guests):
        yield from provider.start(domain, domains(guests))
    for host in guests:
        yield from await_guest(provider, host, has_docker)


def await_guest(provider: Provider, host: Host, has_docker: bool = True) -> Steps[None]:
    """Raises LabError with the cause and the end of the console."""
    guest = host.guest_or_fail
    give_up = time.monotonic() + guest.boot_timeout
    while True:
        patience = max(1, min(VISIT_SECONDS, round(give_up - time.monotonic())))
        calls = [call("set_clock", round(time.time())), call("await_boot", patience, "docker" * has_docker)]
        try:
            # A connection from before the boot would wait for ever longer pauses to learn that it is dead.
            reply = yield Step(host.name, Script(compose(["boot"], {}, calls), patience * 3 + 30, is_fresh=True))
            awaited = reply.facts["awaited"]
        except Unreachable as error:
            awaited = str(error)
        if not awaited:
            return
        is_running, console = yield from provider.look_at(guest.domain)
        if not is_running or time.monotonic() > give_up:
            what = f"was not ready within {guest.boot_timeout:g} s (guest_boot_timeout)" if is_running else "stopped"
            raise LabError(f"The guest {host.name} {what}. {awaited}\n{console_ending(console)}")
        time.sleep(POLL_SECONDS)


def console_ending(console: str) -> str:
    plain = re.sub(r"\x1b(\[[0-9;?!]*[A-Za-z]|[A-Za-z])", "", console)
    # A failing Ignition prints its config, which holds the guest's host key.
    plain = re.sub(r"[A-Za-z0-9+/=%]{70,}", "...", plain)
    lines = [printable(line.rstrip()[:200]) for line in plain.splitlines() if line.strip()]
    return (
        "\n  ".join(["Its serial console ends:", *lines[-CONSOLE_LINES:]]) if lines else "Its serial console is empty."
    )
