"""A step is one script on one host. A trial is written as parts, and neighbours on one host make one step."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import TypeVar

from .script import Reply, Script


@dataclass(frozen=True)
class Step:
    host: str
    script: Script


T = TypeVar("T")
# Work that yields steps and is sent their replies. An Unreachable is thrown into it instead.
Steps = Generator[Step, Reply, T]


@dataclass(frozen=True)
class Command:
    host: str
    # A function, where it depends on the replies to earlier steps.
    call: str | Callable[[], str]
    # Runs even after an earlier part has failed.
    is_cleanup: bool = False
    # Work of the controller's own, in place of a call. It may raise LabError.
    errand: Callable[[], None] | None = None
    # Also runs after another host has stopped answering.
    runs_if_unreachable: bool = False

    @property
    def command(self) -> str:
        return self.call if isinstance(self.call, str) else self.call()

    @property
    def text(self) -> str:
        return self.command if self.is_cleanup else f'[ "$failed" ] || {self.command} || failed=yes'


def errand(work: Callable[[], None], is_cleanup: bool = False) -> Command:
    return Command("", "", is_cleanup, work)


def by_host(commands: Iterable[Command]) -> list[list[Command]]:
    return [list(group) for __, group in itertools.groupby(commands, key=lambda command: command.host)]
