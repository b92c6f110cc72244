"""Runs work that yields steps, through whichever connections Ansible's loop has brought so far."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from .script import Reply, Script, Unreachable
from .steps import Step, Steps

T = TypeVar("T")
Execute = Callable[[Script], Reply]

# The driver of this process, once there is one. Ansible runs a whole loop in one worker process of
# its own, so the loop's lookup and its action meet here.
running: list[Driver[Any]] = []


class _Way(NamedTuple):
    execute: Execute
    connection: object


class Driver(Generic[T]):
    def __init__(self, work: Steps[T], is_wanted: Callable[[], bool] = lambda: True) -> None:
        self._work = work
        self._is_wanted = is_wanted
        self._ways: dict[str, _Way] = {}
        self._step: Step | None = None
        self.passes = 0
        self.result: T | None = None

    def begin(self) -> Driver[T]:
        self._advance(lambda: next(self._work))
        return self

    @property
    def next_host(self) -> str | None:
        return self._step.host if self._step else None

    def run_pass(self, host: str, execute: Execute, connection: object) -> None:
        """Keep this way to the host, and run steps for as long as they are on hosts that there is a way to."""
        self.passes += 1
        # For two hosts at one address, Ansible points one connection first at one and then at the other.
        self._ways = {name: way for name, way in self._ways.items() if way.connection is not connection}
        self._ways[host] = _Way(execute, connection)
        while self._step and self._step.host in self._ways:
            if not self._is_wanted():
                # Nobody reads a result any more. A worker that went on would benchmark for hours unseen.
                raise SystemExit
            self._run(self._step)

    def _run(self, step: Step) -> None:
        try:
            reply = self._ways[step.host].execute(step.script)
        except Unreachable as error:
            silence = error
            self._advance(lambda: self._work.throw(silence))
        else:
            self._advance(lambda: self._work.send(reply))

    def _advance(self, resume: Callable[[], Step]) -> None:
        self._step = None
        try:
            self._step = resume()
        except StopIteration as end:
            self.result = end.value


def run_on_one_host(work: Steps[T], execute: Execute) -> T:
    driver = Driver(work).begin()
    if driver.next_host:
        driver.run_pass(driver.next_host, execute, execute)
    if driver.next_host:
        raise RuntimeError(f"The work went on to another host, {driver.next_host}.")
    return driver.result  # type: ignore[return-value]
