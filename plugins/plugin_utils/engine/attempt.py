"""One try at one trial: its parts, in order, under the leases of its machines."""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Collection, Iterator

from ..plan.model import Trial
from ..quantities import approximate_duration
from ..remote import Reply, Unreachable, call
from .context import Context
from .evidence import Evidence
from .leases import Owner
from .sides import make_sides
from .steps import Part, Step, Steps, by_host, make_step

# Beyond the time limit: what the later deadlines in shell/process.sh and their clean-up may take.
GRACE_SECONDS = 180
# Each try for a lease is a login on a machine that another run is measuring, so the pauses grow.
LEASE_POLL_SECONDS = (1, 30)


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
        self._abandoned = dict.fromkeys(self._lease_hosts, "")
        self._waiting_since: float | None = None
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

    def _parts(self) -> Iterator[Part]:
        measure, server = self._sides["measure"], self._sides.get("server")
        # Long enough for every step to use all of its grace.
        lease_seconds = round(self._workload.time_limit) + GRACE_SECONDS * 2
        for host in self._lease_hosts:
            yield Part(host, call("take_lease", lease_seconds, self._abandoned[host]))
            yield Part(host, "reap")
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
        # The host that we are on goes first, which saves a step.
        for host in sorted(self._lease_hosts, key=lambda host: host != (server or measure).host):
            yield Part(host, "release_lease", is_cleanup=True)

    def _step(self, parts: list[Part]) -> Step:
        host = self._plan.hosts[parts[0].host]
        seconds_left = max(1, math.ceil(self._deadline - time.monotonic()))
        variables = {"attempt": self._name, "owner": self._owner(host.machine), "seconds_left": seconds_left}
        # Every toolbox has the same BusyBox.
        toolbox = next(iter(self._context.environment(host.name)["toolboxes"].values()))["name"]
        return make_step(host, toolbox, parts, variables, seconds_left + GRACE_SECONDS)

    def _owner(self, machine: str) -> Owner:
        return Owner.here(self._context.manifest["id"], self._context.manifest["created"], machine, self._name)

    def _wait_for_lease(self, host: str, reply: Reply) -> None:
        machine, holder = self._plan.hosts[host].machine, reply.facts["busy"]
        if holder != self._abandoned[host] and self._owner(machine).may_replace(Owner.read(holder)):
            self._abandoned[host] = holder
            return
        held = f"The machine {machine} is leased to the run {Owner.read(holder).run}"
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
            self._context.show(f"{held}. Waiting.")
        waited = time.monotonic() - self._waiting_since
        if waited >= self._context.lease_wait:
            limit = approximate_duration(self._context.lease_wait)
            self.evidence.errors.append(f"{held}, and was not free within {limit} (layercost_lease_wait).")
            self.evidence.unreachable.add(host)
            self.host_held_by_another = host
        else:
            shortest, longest = LEASE_POLL_SECONDS
            time.sleep(min(max(shortest, waited / 10), longest))
