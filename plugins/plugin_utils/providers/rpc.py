"""A hypervisor whose host has no POSIX shell. It is sent calls as data, and a dispatcher of its own runs them.

A request is JSON: {"variables": {...}, "calls": [{"name": ..., "arguments": [text, ...], "is_cleanup": bool}]}.
The calls have the names, arguments and facts of the functions in engine/shell/lease.sh, providers/libvirt/trial.sh and
providers/libvirt/lifecycle.sh. After an error only clean-up calls run, and after the fact `busy` none.

    take_lease SECONDS ABANDONED, release_lease, release_held_lease (which does not mind a lost one)
    run_only_guests WANTED PAUSED, check_guests WANTED
    start_guest DOMAIN KEEP-RUNNING, pause_guest DOMAIN, shut_down DOMAIN KEEP-RUNNING SECONDS, read_console DOMAIN
    take_checkpoint DOMAIN CONTENTS, restore_checkpoint DOMAIN PREALLOCATION, remove_guest DOMAIN
    inspect DOMAIN...: the file `inspect`, JSON with the fields of HostState
    describe_host: the file `host`, JSON with the keys in DESCRIBED

One that has a sampler also has these of engine/shell/monitor.sh and process.sh, and says clock.first and clock.last:

    start_sampler SIDE SECONDS INTERVAL, await_quiet SIDE SYSTEM SECONDS MOST-LOAD MOST-STEAL, collect SIDE
"""

from __future__ import annotations

import json
import shlex
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar

from ..common.errors import LabError
from ..remote.script import Reply, Script, call
from ..remote.steps import Command, Step, Steps
from .base import SHUTDOWN_SECONDS, TIMEOUT, GuestState, HostState, Provider

# `data` has the keys of a Linux host's: path, device, source, filesystem, size and free.
DESCRIBED = ("boot_id", "os", "kernel", "architecture", "hardware", "cpu", "cpus", "memory", "is_nested", "data")
# It runs no benchmark that could be left over, does not cache its guests' disks, and does not swap their memory.
_LINUX_ONLY = ("kill_leftovers", "sync", "drop_caches", "count_swapping")


class RpcProvider(Provider):
    has_sampler: ClassVar[bool] = False

    @abstractmethod
    def script(self, request: dict[str, Any], timeout: float) -> Script:
        """What runs a request. It adds the variables that its dispatcher needs beside `owner`."""

    def step(self, commands: Iterable[Command], variables: Mapping[str, object], timeout: float) -> Step:
        calls = [(shlex.split(command.command), command.is_cleanup) for command in commands]
        request = {
            "variables": {name: str(value) for name, value in variables.items()},
            "calls": [
                {"name": name, "arguments": arguments, "is_cleanup": is_cleanup}
                for (name, *arguments), is_cleanup in calls
                if name not in _LINUX_ONLY
            ],
        }
        return Step(self.host.name, self.script(request, timeout))

    def describe_host(self) -> Steps[dict[str, Any]]:
        described = json.loads((yield from self._run("describe_host")).text("host"))
        return {key: described[key] for key in DESCRIBED}

    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> str:
        return call("run_only_guests", " ".join(wanted), " ".join(paused))

    def check(self, wanted: Collection[str]) -> str:
        return call("check_guests", " ".join(wanted))

    def halt(self, domain: str, seconds: int) -> str:
        raise LabError(f"A boot is timed by a program on the guest's host, which {self.host.name} cannot run.")

    def boot(self, domain: str, first: str) -> str:
        return self.halt(domain, 0)

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        fields = json.loads((yield from self._run("inspect", *domains)).text("inspect"))
        return HostState(
            **fields | {"found": {name: GuestState(**each) for name, each in fields.get("found", {}).items()}}
        )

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

    def _run(self, *words: object) -> Steps[Reply]:
        reply = yield self.step([Command(self.host.name, call(*words))], {}, TIMEOUT)
        return reply.checked()
