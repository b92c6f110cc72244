"""Runs a trial's commands in order, under the leases of its machines and with only its own guests running."""

from __future__ import annotations

import math
import time
from collections.abc import Collection, Iterator, Sequence

from ...common.errors import LabError
from ...model.plan import Host
from ...providers import is_cloud, rpc_provider_for
from ...remote.script import Reply, Unreachable
from ...remote.steps import Command, LocalAction, Operation, Step, Steps, group_into_steps
from ..context import Context
from ..leases import LeaseWaiter
from ..toolbox_shell import make_step
from .clocks import Clocks
from .guest_switching import GuestSwitching
from .transcript import Transcript

# How long a step may take beyond the time limit, for the later deadlines in shell/process.sh and their clean-up.
GRACE_SECONDS = 180


class TrialExecutor:
    """Sends one attempt's commands to its hosts, and records the replies in the transcript."""

    def __init__(
        self, context: Context, hosts: Sequence[Host], name: str, transcript: Transcript, dirty_hosts: Collection[str]
    ) -> None:
        """`dirty_hosts` are other hosts of the same machines, on which an interrupted trial may still be running."""
        self._context = context
        self._name = name
        self._transcript = transcript
        self._dirty_hosts = dirty_hosts
        # A machine has one lease, and a second in the cloud if it is a compute node.
        lease_hosts: dict[tuple[str, bool], str] = {}
        for host in hosts:
            lease_hosts.setdefault((host.machine, is_cloud(context.plan.hosts[host.lease_host])), host.lease_host)
        self._lease_hosts = [lease_hosts[lease] for lease in sorted(lease_hosts)]
        self._lease_waiter = LeaseWaiter(context.lease_wait, context.show)
        self._guests = GuestSwitching(context, hosts)
        self._deadline = math.inf
        self._wait_seconds = 0
        self.clocks = Clocks()
        # The host whose lease did not become free in time, if there was one.
        self.host_held_by_another: str | None = None

    def run(self, work: Sequence[Operation], time_limit: float, wait_seconds: int = 0) -> Steps[str | None]:
        """Take the leases, do the work, and release them. Errors go to the transcript.

        `wait_seconds` is how long the work may spend waiting, beyond its time limit.
        If a host lacks the data set, this stops early and returns that host's name. The leases then stay held.
        """
        transcript = self._transcript
        self._wait_seconds = wait_seconds
        self.clocks.forget()
        groups = group_into_steps(self._with_leases(work, time_limit))
        position = 0
        while position < len(groups):
            group = groups[position]
            position += 1
            if isinstance(group, LocalAction):
                self._run_local_action(group)
                continue
            host = group[0].host
            commands = [command for command in group if self._should_run(command)]
            if not commands or host in transcript.unreachable:
                continue
            # The clock starts with the last lease, so waiting for a machine costs the trial nothing.
            if position <= len(self._lease_hosts):
                self._deadline = time.monotonic() + time_limit
            reply = yield from self._send(commands)
            if "busy" in reply.facts:
                self._wait_for_lease(host, reply)
                # Start again from the top, which renews the leases that we already hold.
                groups = group_into_steps(self._with_leases(work, time_limit))
                position = 0
                continue
            if transcript.unreachable and any(command.runs_if_unreachable for command in commands):
                # This reply may explain why the other host stopped answering, so it joins the error that is reported.
                transcript.errors[0] = " ".join([transcript.errors[0], *reply.errors])
            transcript.add(host, reply)
            yield from self._await_started_guests(reply)
            if "unloaded" in reply.facts:
                return host
        return None

    def _should_run(self, command: Command) -> bool:
        """Return whether a command still runs, given the errors so far."""
        if command.is_cleanup or not self._transcript.errors:
            return True
        return command.runs_if_unreachable and bool(self._transcript.unreachable)

    def _with_leases(self, work: Sequence[Operation], time_limit: float) -> Iterator[Operation]:
        """Yield the work, between the commands that give it sole use of its machines and those that end that use."""
        # Long enough for every step to use all of its grace.
        lease_seconds = round(time_limit) + GRACE_SECONDS * 2 + self._guests.seconds + self._wait_seconds
        for host in self._lease_hosts:
            yield Command(host, "take_lease", (lease_seconds, self._lease_waiter.abandoned[host]))
            yield Command(host, "kill_leftovers")
        yield from self._guests.before()
        for host in self._dirty_hosts:
            yield Command(host, "kill_leftovers")
        yield from work
        yield from self._guests.after()
        # The host of the work's last command goes first, which saves a step.
        last_host = work[-1].host if work and isinstance(work[-1], Command) else None
        for host in sorted(self._lease_hosts, key=lambda host: host != last_host):
            yield Command(host, "release_lease", is_cleanup=True)

    def _run_local_action(self, action: LocalAction) -> None:
        """Do work on the controller. Its time does not count against the trial's limit."""
        if self._transcript.errors and not action.is_cleanup:
            return
        started = time.monotonic()
        try:
            action.run()
        except LabError as error:
            self._transcript.errors.append(str(error))
        self._deadline += time.monotonic() - started

    def _send(self, commands: list[Command]) -> Steps[Reply]:
        """Send one host's commands as a step, and return the reply. That of an unreachable host is empty."""
        host = commands[0].host
        step = self._step(commands)
        sent = time.monotonic()
        try:
            reply = yield step
        except Unreachable as error:
            if host in self._dirty_hosts:
                self._transcript.uncleaned.add(host)
            else:
                self._transcript.add_unreachable(host, error)
            return Reply()
        self.clocks.read(host, reply.facts, sent, time.monotonic())
        return reply

    def _step(self, commands: list[Command]) -> Step:
        """Return the step for one host's commands, which tells the host how much of the time limit is left."""
        host = self._context.plan.hosts[commands[0].host]
        seconds_left = max(1, math.ceil(self._deadline - time.monotonic()))
        owner = self._context.owner(host.machine, self._name)
        variables = {"attempt": self._name, "owner": owner, "seconds_left": seconds_left}
        timeout = seconds_left + GRACE_SECONDS + self._wait_seconds
        if host.hypervisor:
            timeout += self._guests.seconds
        if rpc_provider := rpc_provider_for(host):
            return rpc_provider.step(commands, variables, timeout)
        # Every toolbox has the same BusyBox.
        toolbox = next(iter(self._context.environment(host.name)["toolboxes"].values()))["name"]
        return make_step(host, toolbox, commands, variables, timeout)

    def _wait_for_lease(self, name: str, reply: Reply) -> None:
        """Pause before the next try for a host's lease. Once the wait has reached its limit, fail the attempt."""
        host = self._context.plan.hosts[name]
        try:
            self._lease_waiter.wait(host, self._context.owner(host.machine, self._name), reply.facts["busy"])
        except LabError as error:
            self._transcript.errors.append(str(error))
            self._transcript.unreachable.add(name)
            self.host_held_by_another = name

    def _await_started_guests(self, reply: Reply) -> Steps[None]:
        """Wait until each guest that a step has started answers, and add the time spent waiting to the deadline.

        A guest must not be measured while it boots, and a bridge may hold back the new port of a restored guest.
        """
        started = time.monotonic()
        try:
            yield from self._guests.await_started(reply)
        except LabError as error:
            self._transcript.errors.append(str(error))
        # Waking a guest, and waiting for a quiet machine, cost the trial none of its time.
        waited = sum(float(seconds) for fact, seconds in reply.facts.items() if fact.partition(".")[0] == "waited")
        self._deadline += time.monotonic() - started + waited
