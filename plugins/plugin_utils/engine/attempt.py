"""One try at one trial: its parts, in order, under the leases of its machines."""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Collection, Iterator

from ..errors import LabError
from ..plan.model import Trial
from ..remote import Reply, Unreachable, call
from .context import Context
from .evidence import Evidence
from .guest_arrangement import GuestArrangement
from .leases import Queue
from .sides import make_sides
from .steps import Part, Step, Steps, by_host, make_step

# Beyond the time limit: what the later deadlines in shell/process.sh and their clean-up may take.
GRACE_SECONDS = 180


class Attempt:
    def __init__(self, context: Context, trial: Trial, suspects: Collection[str]) -> None:
        """suspects are other hosts of the trial's machines, on which an interrupted trial may still run."""
        self._suspects = suspects
        self._context = context
        self._plan = context.plan
        self._workload = self._plan.workload(trial.series)
        self._name = f"{trial.id}-{secrets.token_hex(3)}"
        self._sides = make_sides(context, trial.series, self._name)
        self._target = self._plan.hosts[trial.series.fields.target]
        lease_hosts: dict[str, str] = {}
        for host in self._plan.hosts_of(trial.series):
            lease_hosts.setdefault(host.machine, host.lease_host)
        self._lease_hosts = [lease_hosts[machine] for machine in sorted(lease_hosts)]
        self._queue = Queue(context.lease_wait, context.show)
        self._guests = GuestArrangement(context, self._plan.hosts_of(trial.series))
        self._deadline = math.inf
        self.host_held_by_another: str | None = None
        self.evidence = Evidence(context.run.raw / trial.id, self._workload, self._sides)

    def steps(self) -> Steps[None]:
        groups = by_host(self._parts())
        position = 0
        while position < len(groups):
            parts = [part for part in groups[position] if part.is_cleanup or not self.evidence.errors]
            position += 1
            if not parts or parts[0].host in self.evidence.unreachable:
                continue
            # The clock starts with the last lease, so waiting for a machine costs the trial nothing.
            if position <= len(self._lease_hosts):
                self._deadline = time.monotonic() + self._workload.time_limit
            try:
                reply = yield self._step(parts)
            except Unreachable as error:
                if parts[0].host in self._suspects:
                    self.evidence.unreaped.add(parts[0].host)
                else:
                    self.evidence.add_silence(parts[0].host, error)
                continue
            if "busy" in reply.facts:
                self._wait_for_lease(parts[0].host, reply)
                # From the top, which renews the leases that we already hold.
                groups, position = by_host(self._parts()), 0
            else:
                self.evidence.add(parts[0].host, reply)
                yield from self._await_started_guests(reply)

    def _parts(self) -> Iterator[Part]:
        measure, server = self._sides["measure"], self._sides.get("server")
        # Long enough for every step to use all of its grace.
        lease_seconds = round(self._workload.time_limit) + GRACE_SECONDS * 2 + self._guests.seconds
        for host in self._lease_hosts:
            yield Part(host, call("take_lease", lease_seconds, self._queue.abandoned[host]))
            yield Part(host, "reap")
        yield from self._guests.before()
        yield from (Part(host, "reap") for host in self._suspects)
        if self._workload.drop_caches:
            for host in dict.fromkeys([self._target.lease_host, self._target.name]):
                yield Part(host, "drop_caches" if self._context.drops_caches else "sync")
        if server:
            calls = ("reap", server.launch("start_server"), *server.runtime.watch("before"))
            yield from (Part(server.host, text) for text in calls)
        yield from (Part(measure.host, text) for text in ("reap", measure.launch("measure")))
        if server:
            yield from (Part(server.host, text) for text in server.runtime.watch("after"))
            yield Part(server.host, "collect server", is_cleanup=True)
        yield from self._guests.after()
        # The host that we are on goes first, which saves a step.
        for host in sorted(self._lease_hosts, key=lambda host: host != (server or measure).host):
            yield Part(host, "release_lease", is_cleanup=True)

    def _step(self, parts: list[Part]) -> Step:
        host = self._plan.hosts[parts[0].host]
        seconds_left = max(1, math.ceil(self._deadline - time.monotonic()))
        owner = self._context.owner(host.machine, self._name)
        variables = {"attempt": self._name, "owner": owner, "seconds_left": seconds_left}
        # Every toolbox has the same BusyBox.
        toolbox = next(iter(self._context.environment(host.name)["toolboxes"].values()))["name"]
        return make_step(
            host, toolbox, parts, variables, seconds_left + GRACE_SECONDS + self._guests.seconds * bool(host.hypervisor)
        )

    def _wait_for_lease(self, name: str, reply: Reply) -> None:
        host = self._plan.hosts[name]
        try:
            self._queue.wait(host, self._context.owner(host.machine, self._name), reply.facts["busy"])
        except LabError as error:
            self.evidence.errors.append(str(error))
            self.evidence.unreachable.add(name)
            self.host_held_by_another = name

    def _await_started_guests(self, reply: Reply) -> Steps[None]:
        """A guest must not be measured while it boots, and a bridge may hold back a restored one's new port."""
        started = time.monotonic()
        try:
            yield from self._guests.await_started(reply)
        except LabError as error:
            self.evidence.errors.append(str(error))
        # Waking a guest costs the trial none of its time.
        self._deadline += time.monotonic() - started + float(reply.facts.get("waited", 0))
