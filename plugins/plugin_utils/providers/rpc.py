"""A hypervisor whose host has no POSIX shell. It is sent calls as data, and a dispatcher of its own runs them.

A request is JSON: {"variables": {...}, "calls": [{"name": ..., "arguments": [text, ...], "is_cleanup": bool}]}.
The calls have the names, arguments and facts of the functions in engine/shell/lease.sh, providers/libvirt/trial.sh and
providers/libvirt/lifecycle.sh. After an error only clean-up calls run, and after the fact `busy` none.

    take_lease SECONDS ABANDONED, release_lease, release_held_lease (which does not mind a lost one)
    check_lease_free, if the provider `is_reached_by_api`
    mark_run KEY TEXT, unmark_run KEY, list_runs (as in engine/shell/run_marks.sh)
    run_only_guests WANTED PAUSED, check_guests WANTED
    start_guest DOMAIN KEEP-RUNNING, pause_guest DOMAIN, shut_down DOMAIN KEEP-RUNNING SECONDS, read_console DOMAIN
    take_checkpoint DOMAIN CONTENTS, restore_checkpoint DOMAIN PREALLOCATION, remove_guest DOMAIN
    inspect DOMAIN...: the file `inspect`, JSON with the fields of HostState
    describe_host: the file `host`, JSON with the keys in DESCRIBED

A dispatcher that has a sampler also has these functions of engine/shell/monitor.sh and process.sh, and says the facts
clock.first and clock.last. PROCESS is the name of the sampler's process.

    start_sampler PROCESS SECONDS INTERVAL, await_quiet PROCESS SYSTEM SECONDS MOST-LOAD MOST-STEAL, collect PROCESS
"""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ..common.errors import LabError
from ..model.plan import Host
from ..model.problems import Problem
from ..remote.script import Reply, Script
from ..remote.steps import Command, Step, Steps
from .base import SHUTDOWN_SECONDS, TIMEOUT, GuestState, HostState, Provider

# The keys of the environment that describe_host gives.
# `data` has the same keys as on a Linux host: path, device, source, filesystem, size and free.
# `governor` is the power policy: "performance" if it saves no power, and null if that is not known.
# A cloud gives null for all that it does not say.
# `running_foreign` has the names of the running virtual machines that are not the lab's.
DESCRIBED = (
    *("boot_id", "os", "kernel", "architecture", "hardware", "cpu", "cpus", "memory", "is_nested", "data"),
    *("governor", "running_foreign"),
)
# The engine's commands that such a host skips. It runs no benchmark that could be left over,
# does not cache its guests' disks, and does not swap their memory.
_LINUX_ONLY = ("kill_leftovers", "sync", "drop_caches", "count_swapping")


class RpcProvider(Provider):
    """The driver of a host without a POSIX shell. It also runs the engine's own commands for that host."""

    @abstractmethod
    def script(self, request: dict[str, Any], timeout: float) -> Script:
        """Return the script that runs a request. It adds the variables that the dispatcher needs beside `owner`."""

    def step(self, commands: Iterable[Command], variables: Mapping[str, object], timeout: float) -> Step:
        """Return the step that sends these commands to the dispatcher as one request."""
        request = {
            "variables": {name: str(value) for name, value in variables.items()},
            "calls": [
                {"name": command.name, "arguments": command.argument_texts(), "is_cleanup": command.is_cleanup}
                for command in commands
                if command.name not in _LINUX_ONLY
            ],
        }
        return Step(self.host.name, self.script(request, timeout))

    def check_booted(self) -> Steps[None]:
        """Raise Unreachable unless the machine runs this host's system. Its hypervisor need not be installed yet."""
        yield from self.inspect()

    def provisioning_problems(self, guests: Sequence[Host], may_reboot: bool) -> Steps[list[Problem]]:
        """Return why the provider's role would fail on the host with these guests. Nothing may change."""
        yield from ()
        return []

    def shared_problems(self, hosts: Collection[Host]) -> Steps[list[Problem]]:
        """Return the problems with what the host shares with other hosts, such as a quota. `hosts` are the plan's."""
        yield from ()
        return []

    def call(self, name: str, desired: object = None, is_check: bool = False) -> Steps[Reply]:
        """Run a call that the provider's role needs. Its argument, if any, is `desired` as JSON.

        `is_check` is Ansible's check mode. Raises LabError if the call fails.
        """
        arguments = [] if desired is None else [json.dumps(desired)]
        variables = {"check_mode": "yes" if is_check else ""}
        reply = yield self.step([Command(self.host.name, name, arguments)], variables, TIMEOUT)
        return reply.checked()

    def describe_host(self) -> Steps[dict[str, Any]]:
        """Return the keys of the host's environment that are in DESCRIBED."""
        reply = yield from self._run("describe_host")
        described = json.loads(reply.text("host"))
        return {key: described[key] for key in DESCRIBED}

    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> Command:
        return Command(self.host.name, "run_only_guests", (" ".join(wanted), " ".join(paused)))

    def check(self, wanted: Collection[str]) -> Command:
        return Command(self.host.name, "check_guests", (" ".join(wanted),))

    def halt(self, domain: str, seconds: int) -> Command:
        raise LabError(f"A boot is timed by a program on the guest's host, which {self.host.name} cannot run.")

    def boot(self, domain: str, first: Command) -> Command:
        return self.halt(domain, 0)

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        reply = yield from self._run("inspect", *domains)
        fields = json.loads(reply.text("inspect"))
        found = {name: GuestState(**guest) for name, guest in fields.get("details", {}).items()}
        return HostState(**fields | {"details": found})

    def start(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._run("start_guest", domain, " ".join(keep_running))

    def pause(self, domain: str) -> Steps[Reply]:
        return self._run("pause_guest", domain)

    def shut_down(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._run("shut_down", domain, " ".join(keep_running), SHUTDOWN_SECONDS)

    def take_checkpoint(self, domain: str, contents: str) -> Steps[Reply]:
        return self._run("take_checkpoint", domain, contents)

    def restore_checkpoint(self, domain: str, preallocation: str) -> Steps[Reply]:
        return self._run("restore_checkpoint", domain, preallocation)

    def remove(self, domain: str) -> Steps[Reply]:
        return self._run("remove_guest", domain)

    def discard(self, domain: str) -> Steps[Reply]:
        return self.remove(domain)

    def console(self, domain: str) -> Steps[tuple[bool, str]]:
        reply = yield from self._run("read_console", domain)
        return reply.facts["state"] == "running", reply.text("console")

    def _run(self, name: str, *arguments: object) -> Steps[Reply]:
        """Send one call to the dispatcher. Raises LabError if it fails."""
        reply = yield self.step([Command(self.host.name, name, arguments)], {}, TIMEOUT)
        return reply.checked()
