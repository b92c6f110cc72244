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
# How long one step waits in a guest that answers but is not ready. Then its host is asked whether it still runs.
CHECK_SECONDS = 30
CONSOLE_LINES = 20
# Work on a guest that has just been started. The guest may be saved again when the next wave needs its memory.
GuestWork = Callable[[Host], Steps[None]]


def domains(guests: Iterable[Host]) -> list[str]:
    """Return the names that these guests have on their hypervisor."""
    return [host.guest_or_fail.domain for host in guests]


class GuestFailures:
    """Collects why each guest failed, so that one guest's failure does not stop the work on the others."""

    def __init__(self) -> None:
        self.causes: dict[str, str] = {}

    def attempt(self, guest: Host, work: Steps[object]) -> Steps[None]:
        """Do work on a guest, and record a LabError as its failure. Does nothing for a guest that has failed before."""
        try:
            if guest.name not in self.causes:
                yield from work
        except LabError as error:
            self.causes[guest.name] = str(error)


def start_together(
    provider: Provider, wave: Sequence[Host], failures: GuestFailures, after_start: GuestWork | None
) -> Steps[None]:
    """Start a wave of guests, wait until all have booted, and then run `after_start` on each.

    A wave is a group of guests that fit in their host's memory together, and so can boot at the same time.
    """
    for guest in wave:
        yield from failures.attempt(guest, provider.start(guest.guest_or_fail.domain, domains(wave)))
    for guest in wave:
        yield from failures.attempt(guest, await_guest(provider, guest))
    if after_start:
        for guest in wave:
            yield from failures.attempt(guest, after_start(guest))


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
        check_seconds = max(1, min(CHECK_SECONDS, round(give_up - time.monotonic())))
        calls = [
            call("set_clock", round(time.time())),
            call("await_boot", check_seconds, *(check.name for check in checks)),
        ]
        text = compose([BOOT, *libraries_of(checks)], {}, calls)
        try:
            # It needs a new connection. One from before the boot would retry with ever longer pauses until it learnt
            # that it is dead.
            reply = yield Step(host.name, Script(text, check_seconds * 3 + 30, is_fresh=True))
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
    """Return the last lines of a guest's serial console for a message, without escape codes and possible keys."""
    plain = re.sub(r"\x1b(\[[0-9;?!]*[A-Za-z]|[A-Za-z])", "", console)
    # A failing Ignition prints its config, which holds the guest's host key.
    plain = re.sub(r"[A-Za-z0-9+/=%]{70,}", "...", plain)
    lines = [printable(line.rstrip()[:200]) for line in plain.splitlines() if line.strip()]
    if not lines:
        return "Its serial console is empty."
    return "\n  ".join(["Its serial console ends:", *lines[-CONSOLE_LINES:]])
