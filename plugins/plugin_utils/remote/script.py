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


class Unreachable(LabError):
    """The connection failed, or the answer never ended."""


@dataclass(frozen=True)
class Script:
    text: str
    timeout: float
    shell: tuple[str, ...] = ("sh",)
    # It must not use a connection that is open already.
    is_fresh: bool = False
    # The provider's function that runs the text, if it is not for a POSIX shell.
    transport: Callable[[Channel, Script], Reply] | None = None


@dataclass
class Reply:
    facts: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def text(self, name: str) -> str:
        return self.files.get(name, b"").decode(errors="replace")

    def checked(self) -> Reply:
        if self.errors:
            raise LabError(" ".join(self.errors))
        return self


@cache
def library(path: Path) -> str:
    """The text of a file of shell functions."""
    return path.read_text()


def call(*words: object) -> str:
    """One shell command in which every word is data."""
    return shlex.join(str(word) for word in words)


def assignments(variables: Mapping[str, object]) -> list[str]:
    return [f"{name}={shlex.quote(str(value))}" for name, value in variables.items()]


def as_one_command(lines: Iterable[str]) -> str:
    """The shell reads all of this before it runs any, and nothing in it can read the script as input."""
    return "\n".join(["{", *lines, "} </dev/null", ""])


def compose(libraries: Iterable[Path], variables: Mapping[str, object], calls: Iterable[str]) -> str:
    return as_one_command([*assignments(variables), *map(library, (REPLY, *libraries)), *calls, "finish"])


def read_reply(stdout: str, stderr: str) -> Reply:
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
        elif key == "error":
            reply.errors.append(value)
        else:
            reply.facts[key] = value
    noise = "" if "@" in stdout else stdout
    raise Unreachable(f"The script ended early: {last_lines(stderr or noise) or 'it gave no reason'}")


def last_lines(text: str, count: int = 3) -> str:
    """The end of a program's output, short enough for one line of a message."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return " | ".join(lines[-count:])[-200 * count :]
