"""Finds out whether something else disturbed a measurement, by evidence that does not depend on its result.

The evidence is other programs' CPU time, steal, and swapping. docs/monitor.md has the limits.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...model import flags
from ...model.plan import Host, Plan, Series
from ...providers import has_shell, provider_specs
from ...remote.steps import Command
from ...runtimes import runtime_specs
from .. import shell
from ..context import Context
from .transcript import Transcript

# Linux counts CPU time in ticks. Fewer than LEAST_TICKS may be no more than the rounding of several counters.
TICKS_PER_SECOND = 100
LEAST_TICKS = 3
# The name of the shell that runs the engine's steps, and that is the first process of every trial under every runtime.
OWN_SHELL = "busybox"


class ProcessTime(NamedTuple):
    """One process in a reading. `ticks` is its CPU time, with that of the children that it has waited for."""

    parent: int
    state: str
    start: str
    ticks: int
    name: str


@dataclass(frozen=True)
class Reading:
    """What say_cpu_times in shell/cpu_times.sh has said at one moment."""

    shell_pid: int
    uptime: float
    busy_ticks: int
    stolen_ticks: int
    processes: dict[int, ProcessTime]

    @classmethod
    def parse(cls, fact: str) -> Reading:
        shell_pid, uptime, busy, stolen, *listed = fact.split()
        processes = {}
        for pid, parent, state, start, ticks, name in (word.split(",") for word in listed):
            processes[int(pid)] = ProcessTime(int(parent), state, start, int(ticks), name)
        return cls(int(shell_pid), float(uptime), int(busy), int(stolen), processes)

    def lineage(self, pid: int) -> list[int]:
        """Return a process's pid, followed by those of its ancestors."""
        pids: list[int] = []
        while pid in self.processes and pid not in pids:
            pids.append(pid)
            pid = self.processes[pid].parent
        return pids

    def also_has(self, other: Reading, pid: int) -> bool:
        """Whether a process of the other reading is in this one too, and not just a later process with its pid."""
        return pid in self.processes and self.processes[pid].start == other.processes[pid].start


def foreign_ticks(before: Reading, after: Reading, helpers: tuple[str, ...]) -> Counter[str]:
    """Return, by name, the CPU time between two readings of the processes that did not work for the trial.

    Those that did are the helper programs, all below one of the lab's shells, and the ancestors of the step's shell,
    which are credited with the time of the trial's processes once those have ended.
    """
    used: Counter[int] = Counter()
    for pid, process in after.processes.items():
        if before.also_has(after, pid):
            used[pid] = process.ticks - before.processes[pid].ticks
        elif process.state != "Z":
            # A new zombie may be one of the trial's, which has lost the parent that would show that.
            used[pid] = process.ticks
    for pid, process in before.processes.items():
        if not after.also_has(before, pid):
            # All of its time has passed to an ancestor, including what it had used before.
            heir = next((one for one in before.lineage(pid) if after.also_has(before, one)), None)
            if heir:
                used[heir] -= process.ticks
    ancestors = {*before.lineage(before.shell_pid), *after.lineage(after.shell_pid)}
    foreign: Counter[str] = Counter()
    for pid, ticks in (+used).items():
        name = after.processes[pid].name
        is_below_own_shell = any(after.processes[one].name == OWN_SHELL for one in after.lineage(pid))
        if not (pid in ancestors or is_below_own_shell or name.startswith(helpers)):
            foreign[name] += ticks
    return foreign


class DisturbanceWatch:
    """Takes readings on the machines of an attempt before and after its measurement, and judges them.

    `group` is the attempt's series: one, or all that take turns.
    """

    def __init__(self, context: Context, group: Sequence[Series], transcript: Transcript) -> None:
        self._context = context
        self._group = group
        self._transcript = transcript
        plan = context.plan
        names = dict.fromkeys(plan.monitored_host(host).name for series in group for host in plan.process_hosts(series))
        self.hosts = [name for name in names if name in plan.monitors and has_shell(plan.hosts[name])]

    def read(self, host: str, moment: str) -> Iterator[Command]:
        """Yield the command that takes a host's reading "before" or "after", if that host is watched."""
        if host in self.hosts:
            yield Command(host, "say_cpu_times", [self._fact(host, moment)], (shell.CPU_TIMES,))

    def causes(self) -> list[str]:
        """Return a sentence for each thing that disturbed the measurement."""
        causes = []
        for host in self.hosts:
            if host in self._transcript.swapping_hosts and not self._may_swap(host):
                causes.append(f"{host} swapped.")
            facts = [self._transcript.facts.get(self._fact(host, moment)) for moment in ("before", "after")]
            if facts[0] and facts[1]:
                causes += self._cpu_causes(host, Reading.parse(facts[0]), Reading.parse(facts[1]))
        return causes

    def _cpu_causes(self, host: str, before: Reading, after: Reading) -> Iterator[str]:
        plan = self._context.plan
        limits = plan.monitors[host]
        window_ticks = max((after.uptime - before.uptime) * TICKS_PER_SECOND, 1)
        foreign = foreign_ticks(before, after, _helper_programs(plan))
        if foreign.total() >= LEAST_TICKS and foreign.total() / window_ticks > limits.quiet_cpus:
            ((name, __),) = foreign.most_common(1)
            yield f"Other programs used {foreign.total() / window_ticks:.2f} CPUs of {host}, {name} the most."
        # Steal is held against the time that the CPUs wanted, since idle ones have nothing to lose.
        stolen = after.stolen_ticks - before.stolen_ticks
        wanted = after.busy_ticks - before.busy_ticks + stolen
        if stolen >= LEAST_TICKS and 100 * stolen > limits.quiet_steal_pct * wanted:
            yield f"{host} lost {100 * stolen / max(wanted, stolen):.0f}% of its CPU time to what is beneath it."

    def _may_swap(self, host: str) -> bool:
        """Whether swapping on a host may be what the experiment measures, as with a memory limit."""
        raised = ((flag["flag"], flag["subject"]) for flag in self._context.manifest["flags"])
        return any(series.fields.memory for series in self._group) or (flags.OVERCOMMITTED.name, host) in raised

    def _fact(self, host: str, moment: str) -> str:
        return f"cpu_times.{self.hosts.index(host)}.{moment}"


def _helper_programs(plan: Plan) -> tuple[str, ...]:
    """Return how the names begin of the programs that work for a plan's runtimes and guests.

    They count as the trial's own for every stack alike, since a daemon also works while another stack is measured.
    """
    programs = [name for runtime in plan.runtimes for name in runtime_specs()[runtime].helper_programs]
    if _has_guests(plan.hosts):
        programs += [name for provider in provider_specs().values() for name in provider.helper_programs]
    return tuple(programs)


def _has_guests(hosts: Mapping[str, Host]) -> bool:
    return any(host.lease_host != host.name for host in hosts.values())
