"""Steps that run in the toolbox's BusyBox, so that every host has the same shell and tools."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..common.names import BUSYBOX, TOOLBOX_DIR
from ..model.plan import Host
from ..remote.script import Script, compose, library
from ..remote.steps import Command, Step, libraries_of
from . import shell


def busybox_path(host: Host, toolbox: str) -> str:
    """Return the path of a toolbox's BusyBox on a host."""
    return f"{host.state_dir}/{TOOLBOX_DIR}/{toolbox}{BUSYBOX}"


def toolbox_shell(host: Host, toolbox: str) -> tuple[str, ...]:
    """Return the command that starts a toolbox's BusyBox shell, in the host's network namespace if it has one."""
    busybox = busybox_path(host, toolbox)
    return (busybox, "nsenter", f"-n/run/netns/{host.netns}", busybox, "sh") if host.netns else (busybox, "sh")


def make_step(
    host: Host, toolbox: str, commands: Sequence[Command], variables: Mapping[str, object], timeout: float
) -> Step:
    """Return the step that runs a trial's commands on a host. After one has failed, only clean-up commands run."""
    all_variables = {"busybox": busybox_path(host, toolbox), "lease_dir": host.lease_dir, "failed": "", **variables}
    all_variables["supervisor"] = library(shell.SWEEP) + library(shell.SUPERVISOR)
    libraries = [shell.LEASE, shell.SWEEP, shell.PROCESS, shell.MACHINE, shell.DATA_SETS, shell.MONITOR]
    lines = [
        "say_boot",
        "say_clock clock.first",
        "count_swapping swap.before",
        *map(_guarded, commands),
        "count_swapping swap.after",
        "say_clock clock.last",
    ]
    text = compose([*libraries, *libraries_of(commands)], all_variables, lines)
    return Step(host.name, Script(text, timeout, toolbox_shell(host, toolbox)))


def _guarded(command: Command) -> str:
    """Return the shell text that skips a command after an earlier failure, and notes its own."""
    if command.is_cleanup:
        return command.shell_text()
    return f'[ "$failed" ] || {command.shell_text()} || failed=yes'
