"""A step is one script on one host. A trial is written as parts, and neighbours on one host make one step."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..names import BUSYBOX, TOOLBOX_DIR
from ..plan.model import Host
from ..remote import Reply, Script, compose, library


@dataclass(frozen=True)
class Step:
    host: str
    script: Script


T = TypeVar("T")
# Work that yields steps and is sent their replies. An Unreachable is thrown into it instead.
Steps = Generator[Step, Reply, T]


@dataclass(frozen=True)
class Part:
    host: str
    # A function, where it depends on the replies to earlier steps.
    call: str | Callable[[], str]
    # Runs even after an earlier part has failed.
    is_cleanup: bool = False
    # Work of the controller's own, in place of a call. It may raise LabError.
    errand: Callable[[], None] | None = None
    # Also runs after another host has stopped answering.
    explains_silence: bool = False

    @property
    def command(self) -> str:
        return self.call if isinstance(self.call, str) else self.call()

    @property
    def text(self) -> str:
        return self.command if self.is_cleanup else f'[ "$failed" ] || {self.command} || failed=yes'


def errand(work: Callable[[], None], is_cleanup: bool = False) -> Part:
    return Part("", "", is_cleanup, work)


def by_host(parts: Iterable[Part]) -> list[list[Part]]:
    return [list(group) for __, group in itertools.groupby(parts, key=lambda part: part.host)]


def busybox_path(host: Host, toolbox: str) -> str:
    return f"{host.state_dir}/{TOOLBOX_DIR}/{toolbox}{BUSYBOX}"


def toolbox_shell(host: Host, toolbox: str) -> tuple[str, ...]:
    """The toolbox's BusyBox, in the host's network namespace: the same shell and tools on every host."""
    busybox = busybox_path(host, toolbox)
    return (busybox, "nsenter", f"-n/run/netns/{host.netns}", busybox, "sh") if host.netns else (busybox, "sh")


def make_step(host: Host, toolbox: str, parts: Sequence[Part], variables: Mapping[str, object], timeout: float) -> Step:
    given = {"busybox": busybox_path(host, toolbox), "lease_dir": host.lease_dir, "failed": "", **variables}
    given["supervisor"] = library("sweep") + library("supervisor")
    calls = ["count_swapping swap.before", *(part.text for part in parts), "count_swapping swap.after"]
    libraries = ("lease", "sweep", "process", "machine", "data_sets", "watch")
    text = compose(libraries, given, ["say_clock clock.first", *calls, "say_clock clock.last"])
    return Step(host.name, Script(text, timeout, toolbox_shell(host, toolbox)))
