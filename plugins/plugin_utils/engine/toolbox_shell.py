"""Steps that run in the toolbox's BusyBox, so that every host has the same shell and tools."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..common.names import BUSYBOX, TOOLBOX_DIR
from ..model.plan import Host
from ..remote.script import Script, compose, library
from ..remote.steps import Command, Step
from . import shell


def busybox_path(host: Host, toolbox: str) -> str:
    return f"{host.state_dir}/{TOOLBOX_DIR}/{toolbox}{BUSYBOX}"


def toolbox_shell(host: Host, toolbox: str) -> tuple[str, ...]:
    """The toolbox's BusyBox, in the host's network namespace: the same shell and tools on every host."""
    busybox = busybox_path(host, toolbox)
    return (busybox, "nsenter", f"-n/run/netns/{host.netns}", busybox, "sh") if host.netns else (busybox, "sh")


def make_step(
    host: Host, toolbox: str, commands: Sequence[Command], variables: Mapping[str, object], timeout: float
) -> Step:
    given = {"busybox": busybox_path(host, toolbox), "lease_dir": host.lease_dir, "failed": "", **variables}
    given["supervisor"] = library(shell.SWEEP) + library(shell.SUPERVISOR)
    calls = ["count_swapping swap.before", *(command.text for command in commands), "count_swapping swap.after"]
    libraries = (shell.LEASE, shell.SWEEP, shell.PROCESS, shell.MACHINE, shell.DATA_SETS, shell.MONITOR)
    text = compose(libraries, given, ["say_clock clock.first", *calls, "say_clock clock.last"])
    return Step(host.name, Script(text, timeout, toolbox_shell(host, toolbox)))
