"""The units of work on hosts.

A command is one call of a shell function. A step is one script on one host, and costs one round trip.
A trial is written as a list of commands, and consecutive commands for one host are sent as one step.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from .script import Reply, Script, assignments, call, compose


@dataclass(frozen=True)
class Step:
    """One script, and the inventory host that runs it."""

    host: str
    script: Script


T = TypeVar("T")
# A generator that yields steps, is sent the reply to each, and returns a T.
# If a host does not answer, Unreachable is thrown into the generator in place of a reply.
Steps = Generator[Step, Reply, T]


@dataclass(frozen=True)
class Command:
    """One call of a shell function on a host. It stays data until a script is made of it."""

    host: str
    name: str
    # A function, where the arguments depend on the replies to earlier steps.
    arguments: Sequence[object] | Callable[[], Sequence[object]] = ()
    # The shell files that define the function, if the engine's own do not.
    libraries: tuple[Path, ...] = ()
    # Shell variables that the function reads.
    variables: Mapping[str, object] = field(default_factory=dict)
    # Whether a trial runs it even after an earlier command has failed.
    is_cleanup: bool = False
    # Whether a trial runs it even after another host has stopped answering, because it can tell why.
    runs_if_unreachable: bool = False

    def argument_texts(self) -> list[str]:
        """Return the arguments as text. A function that stands for them is called now."""
        arguments = self.arguments() if callable(self.arguments) else self.arguments
        return [str(argument) for argument in arguments]

    def shell_text(self) -> str:
        """Return the command for a POSIX shell, with every argument and variable quoted."""
        text = call(self.name, *self.argument_texts())
        if not self.variables:
            return text
        return "\n".join(["{", *assignments(self.variables), text, "}"])


@dataclass(frozen=True)
class LocalAction:
    """Work that the controller itself does between two steps of a trial. `run` may raise LabError."""

    run: Callable[[], None]
    # Whether it runs even after an earlier command has failed.
    is_cleanup: bool = False


# One item in the sequence of a trial.
Operation = Command | LocalAction


def group_into_steps(operations: Iterable[Operation]) -> list[list[Command] | LocalAction]:
    """Put consecutive commands for one host into one list. Each local action stays on its own."""
    groups: list[list[Command] | LocalAction] = []
    for operation in operations:
        last = groups[-1] if groups else None
        if isinstance(operation, LocalAction):
            groups.append(operation)
        elif isinstance(last, list) and last[0].host == operation.host:
            last.append(operation)
        else:
            groups.append([operation])
    return groups


def libraries_of(commands: Iterable[Command]) -> list[Path]:
    """Return the shell files that these commands need, each once."""
    return list(dict.fromkeys(itertools.chain.from_iterable(command.libraries for command in commands)))


def script_text(libraries: Iterable[Path], variables: Mapping[str, object], commands: Sequence[Command]) -> str:
    """Return a shell script that runs the commands in order, with these libraries and their own."""
    all_libraries = dict.fromkeys([*libraries, *libraries_of(commands)])
    return compose(all_libraries, variables, [command.shell_text() for command in commands])
