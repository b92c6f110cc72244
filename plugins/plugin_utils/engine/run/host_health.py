"""Remembers which hosts keep failing to answer, and which may still run the processes of an interrupted trial."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection

from ...model.plan import Host, Series
from ..context import Context
from ..trial.executor import GRACE_SECONDS
from ..trial.transcript import Transcript

# After this many trials in a row that could not reach a host, its trials are left for a resume.
MAX_UNREACHABLE_STREAK = 3


class HostHealth:
    """What one worker has learnt of the hosts from its attempts so far."""

    def __init__(self, context: Context) -> None:
        self._context = context
        plan = context.plan
        # For each host, how many trials in a row could not reach it.
        self._unreachable_streaks: Counter[str] = Counter()
        # A round in turns has the time limits of all of its trials.
        self._longest_limit = max(
            context.whole_plan.workload(group[0]).time_limit * (len(group) if group[0].takes_turns else 1)
            for group in context.whole_plan.groups
        )
        # A dirty host may still run processes of an interrupted trial. By each, the time by which their deadlines
        # will have ended them. At first these are the guests that the lab did not make, since no trial of another
        # host would end their processes. The lab's own guests are paused instead.
        guests = (host.name for host in plan.hosts.values() if host.lease_host != host.name and not host.guest)
        self._dirty_hosts = {name: self._last_deadline() for name in guests if name in context.manifest["ready_hosts"]}

    def dirty_beside(self, hosts: Collection[Host]) -> list[str]:
        """Return the dirty hosts that share a machine with an attempt's hosts, and that it must therefore clean."""
        machines = {host.machine for host in hosts}
        own = {host.name for host in hosts}
        return [
            name
            for name, until in self._dirty_hosts.items()
            if name not in own and until > time.monotonic() and self._context.plan.hosts[name].machine in machines
        ]

    def note_attempt(self, visited: Collection[str], transcript: Transcript) -> None:
        """Note which hosts are dirty after an attempt. `visited` are its own hosts, and those that it was to clean."""
        if not transcript.errors:
            for name in set(visited) - transcript.uncleaned:
                self._dirty_hosts.pop(name, None)
        unreachable = (name for name in transcript.unreachable if not self._context.plan.hosts[name].guest)
        self._dirty_hosts |= dict.fromkeys(unreachable, self._last_deadline())

    def note_trial(self, series: Series, unreachable: Collection[str], held_by_another: str | None) -> None:
        """Update the count of trials in a row that could not reach each host of a series.

        `held_by_another` is a host whose lease did not become free. That wait was as long as the user allows, so the
        host is not tried again.
        """
        for host in self._context.plan.hosts_of(series):
            before = self._unreachable_streaks[host.name]
            if host.name == held_by_another:
                self._unreachable_streaks[host.name] = MAX_UNREACHABLE_STREAK
            elif host.name in unreachable:
                self._unreachable_streaks[host.name] += 1
            else:
                self._unreachable_streaks[host.name] = 0
            if before < MAX_UNREACHABLE_STREAK <= self._unreachable_streaks[host.name]:
                self._context.show(f"Leaving the other trials that need {host.name} for a resume.")

    def is_abandoned(self, series: Series) -> bool:
        """Whether a series needs a host that was unreachable too often to try again."""
        return self._longest_streak(series) >= MAX_UNREACHABLE_STREAK

    def was_reachable(self, series: Series) -> bool:
        """Whether each host of a series answered in its latest trial."""
        return self._longest_streak(series) == 0

    def _longest_streak(self, series: Series) -> int:
        return max(self._unreachable_streaks[host.name] for host in self._context.plan.hosts_of(series))

    def _last_deadline(self) -> float:
        """Return the time by which every process that has started so far will have ended by its own deadline."""
        return time.monotonic() + self._longest_limit + GRACE_SECONDS
