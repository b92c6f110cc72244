"""Scripts that run on a host with no Python, and what they answer.

A script is files of shell functions, variables, and calls. It answers on standard output in lines that
start with `@`, and ends with `@done`, so a login banner or a terminal cannot change an answer
and a lost connection cannot shorten one.
"""

from __future__ import annotations

import base64
import binascii
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..common.errors import LabError
from .channel import Channel

REPLY = Path(__file__).with_name("reply.sh")
REMOVE = Path(__file__).with_name("remove.sh")
OTHER_WORKLOADS = Path(__file__).with_name("other_workloads.sh")
TOPOLOGY = Path(__file__).with_name("topology.sh")


class Unreachable(LabError):
    """The connection failed, or the answer never ended."""


@dataclass(frozen=True)
class Script:
    """The text of a script, the seconds that its reply may take, and the command of the shell that runs it."""

    text: str
    timeout: float
    shell: tuple[str, ...] = ("sh",)
    # Whether it needs a new connection, and must not use one that is already open.
    is_fresh: bool = False
    # Whether it runs as the user who logs in, and not as root.
    is_unprivileged: bool = False
    # The provider's function that runs the text, if it is not for a POSIX shell.
    transport: Callable[[Channel, Script], Reply] | None = None


@dataclass
class Reply:
    """What a script answered: facts from `say`, files from `send` or `send_text`, and errors from `fail`."""

    facts: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def text(self, name: str) -> str:
        """Return a file of the reply as text, or an empty string if it was not sent."""
        return self.files.get(name, b"").decode(errors="replace")

    def checked(self) -> Reply:
        """Return this reply. Raises LabError if it has errors."""
        if self.errors:
            raise LabError(" ".join(self.errors))
        return self


@cache
def library(path: Path) -> str:
    """Return the text of a file of shell functions."""
    return path.read_text()


def call(*words: object) -> str:
    """Return one shell command made of these words, each quoted so that the shell does not interpret it."""
    return shlex.join(str(word) for word in words)


def assignments(variables: Mapping[str, object]) -> list[str]:
    """Return the shell's lines that set these variables, with the values quoted."""
    return [f"{name}={shlex.quote(str(value))}" for name, value in variables.items()]


def as_one_command(lines: Iterable[str]) -> str:
    """Return the lines as one compound command, for a shell that reads its script from standard input.

    The shell then reads all of them before it runs any, and none of them can read the script as its input.
    """
    return "\n".join(["{", *lines, "} </dev/null", ""])


def compose(libraries: Iterable[Path], variables: Mapping[str, object], calls: Iterable[str]) -> str:
    """Return a whole script: the variables, reply.sh and the libraries, the calls, and the end of the reply."""
    return as_one_command([*assignments(variables), *map(library, (REPLY, *libraries)), *calls, "finish"])


def read_reply(stdout: str, stderr: str) -> Reply:
    """Parse a script's output. Raises Unreachable if the reply is incomplete or damaged."""
    reply = Reply()
    lines = iter(stdout.replace("\r", "").split("\n"))
    for line in lines:
        if not line.startswith("@"):
            continue
        key, __, value = line[1:].partition(" ")
        if key == "done":
            return reply
        if key == "file":
            encoded = "".join(iter(lambda: next(lines, "@end"), "@end"))
            try:
                reply.files[value] = base64.b64decode(encoded, validate=True)
            except binascii.Error:
                break
        elif key == "text":
            marked = iter(lambda: next(lines, "@end"), "@end")
            text = "".join(f"{line[1:]}\n" for line in marked if line.startswith("|"))
            reply.files[value] = text.encode(errors="surrogateescape")
        elif key == "error":
            reply.errors.append(value)
        else:
            reply.facts[key] = value
    noise = "" if "@" in stdout else stdout
    raise Unreachable(f"The script ended early: {last_lines(stderr or noise) or 'it gave no reason'}")


def last_lines(text: str, count: int = 3) -> str:
    """Return the end of a program's output, short enough for one line of a message."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return " | ".join(lines[-count:])[-200 * count :]
