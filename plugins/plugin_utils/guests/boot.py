"""Starting guests, and waiting until they answer."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..common.errors import LabError
from ..common.printable import printable
from ..model.plan import Host
from ..providers import Provider
from ..remote.script import Script, Unreachable, call, compose
from ..remote.steps import Command, Step, Steps, libraries_of
from ..runtimes import runtime_specs

BOOT = Path(__file__).with_name("boot.sh")

POLL_SECONDS = 1
# One look at a guest that answers but is not ready. After it, the host is asked whether the guest still runs.
CHECK_SECONDS = 30
CONSOLE_LINES = 20
# Work on a guest that is up, and may be saved again when the next ones need its memory.
GuestWork = Callable[[Host], Steps[None]]


def domains(guests: Iterable[Host]) -> list[str]:
    return [host.guest_or_fail.domain for host in guests]


class GuestFailures:
    """So that one guest's failure costs only that guest."""

    def __init__(self) -> None:
        self.causes: dict[str, str] = {}

    def attempt(self, guest: Host, work: Steps[object]) -> Steps[None]:
        """Does nothing for a guest that has failed before."""
        try:
            if guest.name not in self.causes:
                yield from work
        except LabError as error:
            self.causes[guest.name] = str(error)


def start_together(
    provider: Provider, wave: Sequence[Host], failures: GuestFailures, visit: GuestWork | None
) -> Steps[None]:
    for guest in wave:
        yield from failures.attempt(guest, provider.start(guest.guest_or_fail.domain, domains(wave)))
    for guest in wave:
        yield from failures.attempt(guest, await_guest(provider, guest))
    for guest in wave:
        yield from failures.attempt(guest, visit(guest)) if visit else ()


def await_guest(provider: Provider, host: Host, is_provisioned: bool = True) -> Steps[None]:
    """Wait until a guest has booted and, if it is provisioned, until the runtimes that every guest gets are ready.

    Raises LabError with the cause and the end of the console.
    """
    checks: list[Command] = []
    if is_provisioned:
        checks = [check for runtime in runtime_specs().values() for check in runtime.guest_checks(host)]
    guest = host.guest_or_fail
    give_up = time.monotonic() + guest.boot_timeout
    while True:
        patience = max(1, min(CHECK_SECONDS, round(give_up - time.monotonic())))
        calls = [call("set_clock", round(time.time())), call("await_boot", patience, *(check.name for check in checks))]
        text = compose([BOOT, *libraries_of(checks)], {}, calls)
        try:
            # A connection from before the boot would wait for ever longer pauses to learn that it is dead.
            reply = yield Step(host.name, Script(text, patience * 3 + 30, is_fresh=True))
            awaited = reply.facts["awaited"]
        except Unreachable as error:
            awaited = str(error)
        if not awaited:
            return
        is_running, console = yield from provider.console(guest.domain)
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
