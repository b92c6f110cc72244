"""Runs a generator of steps through the connections of an Ansible loop.

An action has a connection to only one host. So work on several hosts is a task that loops, and each pass of the loop is
delegated to the host that the work needs next. The driver keeps the connections of earlier passes, and needs a new pass
only for a host that it has no connection to.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from .script import Reply, Script, Unreachable
from .steps import Step, Steps

T = TypeVar("T")
# Runs a script on one host and returns the reply, or raises Unreachable.
Execute = Callable[[Script], Reply]

# Holds the driver of this process, once there is one. Ansible runs a whole loop in one worker process of its own, so
# the loop's action and the lookup step_host both find the driver here.
running: list[Driver[Any]] = []


class _HostConnection(NamedTuple):
    """The function that runs scripts on a host, and the connection of Ansible's that it uses."""

    execute: Execute
    connection: object


class Driver(Generic[T]):
    """Sends each step of some work to its host, and passes the reply back to the work.

    The process exits once `is_wanted` returns False. `result` is the work's return value, once it has ended.
    """

    def __init__(self, work: Steps[T], is_wanted: Callable[[], bool] = lambda: True) -> None:
        self._work = work
        self._is_wanted = is_wanted
        self._connections: dict[str, _HostConnection] = {}
        self._step: Step | None = None
        self.passes = 0
        self.result: T | None = None

    def begin(self) -> Driver[T]:
        """Run the work up to its first step, and return this driver."""
        self._advance(lambda: next(self._work))
        return self

    @property
    def next_host(self) -> str | None:
        """The host of the next step, or None once the work has ended."""
        return self._step.host if self._step else None

    def run_pass(self, host: str, execute: Execute, connection: object) -> None:
        """Keep this connection to the host, and run steps until one is for a host without a connection."""
        self.passes += 1
        # For two hosts at one address, Ansible points one connection first at one and then at the other.
        self._connections = {
            name: known for name, known in self._connections.items() if known.connection is not connection
        }
        self._connections[host] = _HostConnection(execute, connection)
        while self._step and self._step.host in self._connections:
            if not self._is_wanted():
                # The playbook is gone. A worker that went on would run benchmarks for hours, unnoticed.
                raise SystemExit
            self._run(self._step)

    def _run(self, step: Step) -> None:
        """Run one step, and give the work its reply, or raise Unreachable inside the work."""
        try:
            reply = self._connections[step.host].execute(step.script)
        except Unreachable as error:
            unreachable = error
            self._advance(lambda: self._work.throw(unreachable))
        else:
            self._advance(lambda: self._work.send(reply))

    def _advance(self, resume: Callable[[], Step]) -> None:
        """Let the work go on with `resume`, and keep its next step, or its result if it ends."""
        self._step = None
        try:
            self._step = resume()
        except StopIteration as end:
            self.result = end.value


def run_on_one_host(work: Steps[T], execute: Execute) -> T:
    """Run work whose steps are all for the one host that `execute` reaches, and return its result."""
    driver = Driver(work).begin()
    if driver.next_host:
        driver.run_pass(driver.next_host, execute, execute)
    if driver.next_host:
        raise RuntimeError(f"The work went on to another host, {driver.next_host}.")
    return driver.result  # type: ignore[return-value]
