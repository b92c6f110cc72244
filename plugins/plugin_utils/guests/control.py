"""The operations that the role `guest` performs on one guest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from ..common.errors import LabError
from ..model.plan import Host
from ..providers import provider_for
from ..remote.script import Script, compose
from ..remote.steps import Step, Steps
from .boot import await_guest, domains

OPERATIONS = ["start", "pause", "shut_down", "reset", "checkpoint"]
SYNC_SECONDS = 600


class GuestControl:
    """Starts, pauses, shuts down or resets one guest, or takes its checkpoint.

    Each operation returns whether it changed anything.
    """

    def __init__(
        self,
        host: Host,
        guest: Host,
        keep_running: Sequence[Host],
        memory_lock: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """Other guests may be saved to disk when this one needs their memory, but never those in `keep_running`.

        `memory_lock` returns the controller's lock for this host's memory. Guests are started one at a time under it,
        so that each sees what memory is left. They then boot at the same time.
        """
        self._provider = provider_for(host)
        self._guest = guest
        self._domain = guest.guest_or_fail.domain
        self._keep_running = domains([guest, *keep_running])
        self._memory_lock = memory_lock

    def operate(self, operation: str, contents: str) -> Steps[dict[str, Any]]:
        """Perform one of OPERATIONS, and return the task's result.

        `contents` is a text of the caller's that is stored with a new checkpoint, to tell later what that holds.
        """
        work: dict[str, Callable[[], Steps[bool]]] = {
            "start": self._start,
            "pause": self._pause,
            "shut_down": self._shut_down,
            "reset": self._reset,
            "checkpoint": lambda: self._checkpoint(contents),
        }
        return {"changed": (yield from work[operation]())}

    def _start(self) -> Steps[bool]:
        """Start the guest, and wait until it is ready."""
        with self._memory_lock():
            reply = yield from self._provider.start(self._domain, self._keep_running)
        state = yield from self._provider.inspect([self._domain])
        # Only a provisioned guest has runtimes to wait for, and provisioning ends with the checkpoint.
        has_checkpoint = state.details[self._domain].contents is not None
        yield from await_guest(self._provider, self._guest, is_provisioned=has_checkpoint)
        return "changed" in reply.facts

    def _pause(self) -> Steps[bool]:
        reply = yield from self._provider.pause(self._domain)
        return "changed" in reply.facts

    def _shut_down(self) -> Steps[bool]:
        # A saved guest must be restored before it can shut down, which needs memory.
        with self._memory_lock():
            reply = yield from self._provider.shut_down(self._domain, self._keep_running)
        return "changed" in reply.facts

    def _reset(self) -> Steps[bool]:
        """Restore the guest's checkpoint, and start it."""
        state = yield from self._provider.inspect([self._domain])
        if self._domain not in state.details:
            raise LabError(f"The guest {self._guest.name} does not exist, so it cannot be reset. Provision it.")
        yield from self._provider.restore_checkpoint(
            self._domain, state.details[self._domain].settings["preallocation"]
        )
        return (yield from self._start())

    def _checkpoint(self, contents: str) -> Steps[bool]:
        """Flush the guest's disks, and take its checkpoint."""
        yield Step(self._guest.name, Script(compose(libraries=[], variables={}, calls=["sync"]), SYNC_SECONDS))
        yield from self._provider.take_checkpoint(self._domain, contents)
        return True
