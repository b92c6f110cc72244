"""Leases, which let only one trial at a time use a machine.

There are two levels. Within a run, workers queue on file locks in the run directory, so none polls a host that is being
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
from ..providers import has_shell, rpc_provider_for, spec_of
from ..remote.script import Script, Unreachable
from ..remote.steps import Command, Step, Steps, script_text
from . import controller, shell

T = TypeVar("T")
# The shortest and the longest pause between two tries for a lease. Each try is a login on a machine that another run is
# measuring, so the pauses grow.
POLL_SECONDS = (1, 30)
# How long a lease for provisioning or a reset lasts, since the duration of that work is unknown.
MAINTENANCE_SECONDS = 3600
TIMEOUT = 120


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@contextmanager
def reserved(run: RunDirectory, machines: Iterable[str]) -> Iterator[None]:
    """Hold the run's file lock of each machine. They are taken in sorted order, so that no two workers deadlock."""
    with ExitStack() as held:
        for machine in sorted(machines):
            # A worker that waits for the machine holds this second lock, so the worker that has just finished cannot
            # take the machine again ahead of it.
            with locked(run.lock_file(f"turn-{_digest(machine)}")):
                held.enter_context(locked(run.lock_file(f"machine-{_digest(machine)}")))
        yield


@dataclass(frozen=True)
class LeaseOwner:
    """The holder of a lease. As text it has no spaces: its fields, joined by slashes."""

    # The id of the run, or a purpose such as "provision".
    run: str
    # A hash that stands for this run's use of one machine.
    machine: str
    # The process on the controller, as controller.identity names it.
    process: str
    # The attempt's name, since a step that outlives its connection must not release the lease of the next attempt.
    attempt: str

    @classmethod
    def of_this_process(cls, run_id: str, created: str, machine: str, attempt: str) -> LeaseOwner:
        """Return the owner of a lease that the calling process holds. `created` is the time at which the run began."""
        return cls(run_id, _digest(f"{created} {machine}"), controller.identity(os.getpid()), attempt)

    @classmethod
    def of_playbook(cls, purpose: str) -> LeaseOwner:
        """Return the owner of a lease that outlasts the task which takes it.

        Call it in a worker process, whose parent is the playbook's process.
        """
        playbook = controller.identity(os.getppid())
        return cls(purpose, _digest(playbook), playbook, purpose)

    @classmethod
    def parse(cls, text: str) -> LeaseOwner:
        """Return the owner that this text stands for. Fields that the text lacks are empty."""
        return cls(*[*text.split("/"), "", "", ""][:4])

    def __str__(self) -> str:
        return f"{self.run}/{self.machine}/{self.process}/{self.attempt}"

    def may_replace(self, holder: LeaseOwner) -> bool:
        """Return whether the holder is known to be gone, so that there is no need to wait for its lease to expire."""
        # The file lock that we hold proves that no worker of this run is using this machine.
        is_same_run = (holder.run, holder.machine) == (self.run, self.machine)
        return is_same_run or holder.process == self.process or controller.is_alive(holder.process) is False


class StillLeased(LabError):
    """A machine's lease did not become free in time. `holder` has it."""

    def __init__(self, message: str, holder: LeaseOwner) -> None:
        super().__init__(message)
        self.holder = holder


class LeaseWaiter:
    """Paces the tries for leases that others hold, and gives up after `limit` seconds in all."""

    def __init__(self, limit: float, show: Callable[[str], None]) -> None:
        self._limit = limit
        self._show = show
        self._since: float | None = None
        # Maps a host to a holder that is known to be gone. The next try names it, and so takes over its lease.
        self.abandoned: dict[str, str] = defaultdict(str)

    def wait(self, host: Host, owner: LeaseOwner, holder: str) -> None:
        """Return when it is time to try again. Raises StillLeased once the limit has passed."""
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
            raise StillLeased(
                f"{held}, and was not free within {limit} (layercost_lease_wait).", LeaseOwner.parse(holder)
            )
        shortest, longest = POLL_SECONDS
        time.sleep(min(max(shortest, waited / 10), longest))


def take(host: Host, owner: LeaseOwner, waiter: LeaseWaiter) -> Steps[None]:
    """Take a host's lease for work that is not a trial, and wait for it if another holds it."""
    while True:
        reply = yield _lease_step(host, owner, "take_lease", MAINTENANCE_SECONDS, waiter.abandoned[host.name])
        if "busy" not in reply.checked().facts:
            return
        waiter.wait(host, owner, reply.facts["busy"])


def release(host: Host, owner: LeaseOwner) -> Steps[None]:
    """Release a host's lease, if this owner still holds it."""
    yield _lease_step(host, owner, "release_held_lease")


def lease_holder(host: Host, owner: LeaseOwner) -> Steps[LeaseOwner | None]:
    """Return who holds a host's lease, or None if it is free or its holder is gone.

    A host with neither a shell nor an API can be asked only by taking the lease, which is then released again.
    """
    if has_shell(host) or spec_of(host).is_reached_by_api:
        holder = (yield _lease_step(host, owner, "check_lease_free")).checked().facts.get("busy")
        if holder is None or owner.may_replace(LeaseOwner.parse(holder)):
            return None
        return LeaseOwner.parse(holder)
    try:
        yield from take(host, owner, LeaseWaiter(0, lambda __: None))
    except StillLeased as refusal:
        return refusal.holder
    yield from release(host, owner)
    return None


def leasing(host: Host, owner: LeaseOwner, waiter: LeaseWaiter, work: Steps[T]) -> Steps[T]:
    """Do the work while holding a host's lease, and return its result. The lease is also released after a LabError."""
    yield from take(host, owner, waiter)
    try:
        result = yield from work
    except LabError:
        with suppress(Unreachable):
            yield from release(host, owner)
        raise
    yield from release(host, owner)
    return result


def _lease_step(host: Host, owner: LeaseOwner, name: str, *arguments: object) -> Step:
    """Return the step that calls one function of shell/lease.sh, or its equivalent on a host with no shell."""
    commands = [Command(host.name, name, arguments)]
    if provider := rpc_provider_for(host):
        return provider.step(commands, {"owner": owner}, TIMEOUT)
    text = script_text([shell.LEASE], {"lease_dir": host.lease_dir, "owner": owner}, commands)
    return Step(host.name, Script(text, TIMEOUT))
