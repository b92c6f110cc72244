"""One trial at a time on a machine.

Within a run, workers queue on file locks in the run directory, so none polls a host that is being
measured. The lease on the host itself (shell/lease.sh) keeps other runs and other controllers out.
"""

from __future__ import annotations

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from ..common.errors import LabError
from ..common.files import locked
from ..common.units import approximate_duration
from ..model.plan import Host
from ..model.run_directory import RunDirectory
from ..providers import has_shell, rpc_provider_for
from ..remote.script import Script, Unreachable
from ..remote.steps import Command, Step, Steps, script_text
from . import controller, shell

T = TypeVar("T")
# Each try for a lease is a login on a machine that another run is measuring, so the pauses grow.
POLL_SECONDS = (1, 30)
# Of a lease for provisioning or a reset, whose length nobody knows.
MAINTENANCE_SECONDS = 3600
TIMEOUT = 120


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@contextmanager
def reserved(run: RunDirectory, machines: Iterable[str]) -> Iterator[None]:
    with ExitStack() as held:
        for machine in sorted(machines):
            # Whoever waits holds the turn, so the worker that has just finished cannot cut in.
            with locked(run.lock_file(f"turn-{_digest(machine)}")):
                held.enter_context(locked(run.lock_file(f"machine-{_digest(machine)}")))
        yield


@dataclass(frozen=True)
class LeaseOwner:
    """Who holds a lease. As text it has no spaces: its fields, joined by slashes."""

    run: str
    machine: str
    process: str
    # A step that outlives its connection must not release the lease of the attempt that follows it.
    attempt: str

    @classmethod
    def of_this_process(cls, run_id: str, created: str, machine: str, attempt: str) -> LeaseOwner:
        return cls(run_id, _digest(f"{created} {machine}"), controller.identity(os.getpid()), attempt)

    @classmethod
    def of_playbook(cls, purpose: str) -> LeaseOwner:
        """For a lease that outlasts the task which takes it. Called in a worker."""
        playbook = controller.identity(os.getppid())
        return cls(purpose, _digest(playbook), playbook, purpose)

    @classmethod
    def parse(cls, text: str) -> LeaseOwner:
        return cls(*[*text.split("/"), "", "", ""][:4])

    def __str__(self) -> str:
        return f"{self.run}/{self.machine}/{self.process}/{self.attempt}"

    def may_replace(self, holder: LeaseOwner) -> bool:
        """Whether we know that the holder has gone, and need not wait for its lease to run out."""
        # The file lock that we hold proves that no worker of this run is using this machine.
        is_own = (holder.run, holder.machine) == (self.run, self.machine)
        return is_own or holder.process == self.process or controller.is_alive(holder.process) is False


class StillLeased(LabError):
    def __init__(self, message: str, run: str) -> None:
        super().__init__(message)
        self.run = run


class LeaseWaiter:
    """The wait for leases that others hold."""

    def __init__(self, limit: float, show: Callable[[str], None]) -> None:
        self._limit = limit
        self._show = show
        self._since: float | None = None
        # By host: the holder that is known to have gone.
        self.abandoned: dict[str, str] = defaultdict(str)

    def wait(self, host: Host, owner: LeaseOwner, holder: str) -> None:
        """Returns when it is time to try again, and raises LabError once the limit has passed."""
        if holder != self.abandoned[host.name] and owner.may_replace(LeaseOwner.parse(holder)):
            self.abandoned[host.name] = holder
            return
        run = LeaseOwner.parse(holder).run
        held = f"The machine {host.machine} is leased to the run {run}"
        if self._since is None:
            self._since = time.monotonic()
            self._show(f"{held}. Waiting.")
        waited = time.monotonic() - self._since
        if waited >= self._limit:
            limit = approximate_duration(self._limit)
            raise StillLeased(f"{held}, and was not free within {limit} (layercost_lease_wait).", run)
        shortest, longest = POLL_SECONDS
        time.sleep(min(max(shortest, waited / 10), longest))


def take(host: Host, owner: LeaseOwner, queue: LeaseWaiter) -> Steps[None]:
    while True:
        reply = yield _lease_step(host, owner, "take_lease", MAINTENANCE_SECONDS, queue.abandoned[host.name])
        if "busy" not in reply.checked().facts:
            return
        queue.wait(host, owner, reply.facts["busy"])


def release(host: Host, owner: LeaseOwner) -> Steps[None]:
    yield _lease_step(host, owner, "release_held_lease")


def holding_run(host: Host, owner: LeaseOwner) -> Steps[str]:
    """Return the run that holds the lease and is not known to have gone, or an empty text.

    A host with no shell can be asked only by taking the lease, which is then released again.
    """
    if has_shell(host):
        holder = (yield _lease_step(host, owner, "check_lease_free")).checked().facts.get("busy")
        return "" if holder is None or owner.may_replace(LeaseOwner.parse(holder)) else LeaseOwner.parse(holder).run
    try:
        yield from take(host, owner, LeaseWaiter(0, lambda __: None))
    except StillLeased as refusal:
        return refusal.run
    yield from release(host, owner)
    return ""


def leasing(host: Host, owner: LeaseOwner, queue: LeaseWaiter, work: Steps[T]) -> Steps[T]:
    yield from take(host, owner, queue)
    try:
        result = yield from work
    except LabError:
        with suppress(Unreachable):
            yield from release(host, owner)
        raise
    yield from release(host, owner)
    return result


def _lease_step(host: Host, owner: LeaseOwner, name: str, *arguments: object) -> Step:
    commands = [Command(host.name, name, arguments)]
    if provider := rpc_provider_for(host):
        return provider.step(commands, {"owner": owner}, TIMEOUT)
    text = script_text([shell.LEASE], {"lease_dir": host.lease_dir, "owner": owner}, commands)
    return Step(host.name, Script(text, TIMEOUT))
