"""One trial at a time on a machine.

Within a run, workers queue on file locks in the run directory, so none polls a host that is being
measured. The lease on the host itself (shell/lease.sh) keeps other runs and other controllers out.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ..files import locked
from ..run_directory import RunDirectory
from . import controller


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
class Owner:
    """Who holds a lease. As text it has no spaces: its fields, joined by slashes."""

    run: str
    machine: str
    process: str
    # A step that outlives its connection must not release the lease of the attempt that follows it.
    attempt: str

    @classmethod
    def here(cls, run_id: str, created: str, machine: str, attempt: str) -> Owner:
        return cls(run_id, _digest(f"{created} {machine}"), controller.identity(os.getpid()), attempt)

    @classmethod
    def read(cls, text: str) -> Owner:
        return cls(*[*text.split("/"), "", "", ""][:4])

    def __str__(self) -> str:
        return f"{self.run}/{self.machine}/{self.process}/{self.attempt}"

    def may_replace(self, holder: Owner) -> bool:
        """Whether we know that the holder has gone, and need not wait for its lease to run out."""
        # The file lock that we hold proves that no worker of this run is using this machine.
        is_own = (holder.run, holder.machine) == (self.run, self.machine)
        return is_own or holder.process == self.process or controller.is_alive(holder.process) is False
