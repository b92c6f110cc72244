"""Chooses the CPUs that a trial's processes are pinned to. docs/method.md has the reasons.

CPUs are given out by whole cores, since two threads of one core slow each other. A core is the list of its CPUs.
"""

from __future__ import annotations

from typing import NamedTuple

from ...common.units import cpu_set
from ...model.plan import LOCAL, Host, Series, Stack
from ...model.topology import last_cores
from ...runtimes import runtime_specs
from ..context import Context

Cores = list[list[int]]


class Pinning(NamedTuple):
    """The CPUs of the process under test, and those of its peer. An empty list leaves a process unpinned."""

    under_test: list[int]
    peer: list[int]


class CpuChooser:
    """Pins the processes of one instance of a series. `stack` is the series' own, with that instance's target."""

    def __init__(self, context: Context, series: Series, stack: Stack) -> None:
        self._context = context
        self._series = series
        self._stack = stack
        self._workload = context.plan.workload(series)
        self._target = context.plan.hosts[stack.target]
        self._peer = context.plan.hosts[stack.peer.target]

    def for_all_cores(self) -> Pinning:
        """Keep the process under test on its target's usable cores, and a peer on the same computer off those."""
        if self._workload.times_start:
            return Pinning([], [])
        pinning = Pinning(self._all_usable_cpus(), [])
        # Placements are compared with each other, and on one node the two ends share all CPUs.
        if self._workload.server_on and not self._stack.placement:
            pinning = self._apart() or pinning
        if runtime_specs()[self._stack.runtime].chooses_cpus(self._stack):
            return Pinning([], pinning.peer)
        return pinning

    def for_one_cpu(self) -> Pinning:
        """Give the process under test and its peer one CPU each, the same for all stacks of a host.

        CPUs differ in speed from moment to moment, so all stacks measure on one: that of the last core, since the first
        often has the most interrupts. The servers get one of the core before it, if there is another.
        A runtime that works beside its process keeps all cores but its peer's, since it would be slower on one CPU.
        """
        usable = self._usable_cores()
        index = -2 if self._workload.server_on == "target" and len(usable) > 1 else -1
        core = usable[index]
        peer_cores = self._peer_cores()
        taken = self._as_peer_numbers([core])
        others = [other for other in peer_cores if taken.isdisjoint(other)] or peer_cores
        if not runtime_specs()[self._stack.runtime].works_beside_process:
            return Pinning(core[:1], others[-1][:1])
        if self._workload.server_on:
            usable = [one for one in usable if self._as_peer_numbers([one]).isdisjoint(others[-1])] or usable
        return Pinning(_cpus_of(usable), others[-1][:1])

    def _apart(self) -> Pinning | None:
        """Give the process under test at most half of the cores, and its peer the rest. None if they are far apart.

        Otherwise the client takes CPU time from its server. And Linux often runs two native processes that talk to
        each other on one CPU, where they answer faster, and seldom does that across cgroups, which would pass for
        Docker's cost.
        """
        peer_cores = self._peer_cores()
        if len(peer_cores) < 2 or not (self._is_beside_peer or self._runs_on_peer):
            return None
        last_half = peer_cores[-(len(peer_cores) // 2) :]
        own = last_cores(self._usable_cores(), len(_cpus_of(last_half)))
        taken = self._as_peer_numbers(own)
        return Pinning(_cpus_of(own), _cpus_of([core for core in peer_cores if taken.isdisjoint(core)]))

    def _all_usable_cpus(self) -> list[int]:
        """Return the CPUs of the usable cores, or nothing if every runtime uses just those by itself."""
        usable = self._usable_cores()
        # A container would get the isolated CPUs too, and a native run would not.
        if usable != self._cores(self._target) or self._context.environment(self._target.name)["has_isolated_cpus"]:
            return _cpus_of(usable)
        return []

    def _usable_cores(self) -> Cores:
        """Return the target's cores, or on metal only those that the guest has which it is compared with."""
        cores = self._cores(self._target)
        if not self._series.cpus_like:
            return cores
        guest = self._context.whole_plan.hosts[self._series.cpus_like].guest_or_fail
        # Linux does not spread threads over isolated CPUs, so for a guest on those, metal gets as many others.
        if guest.pinning and set(guest.pinning) <= set(_cpus_of(cores)):
            pinned = [[cpu for cpu in guest.pinning if cpu in core] for core in cores]
            return sorted(filter(None, pinned), key=lambda core: guest.pinning.index(core[0]))
        return last_cores(cores, guest.wanted_cpus)

    def _peer_cores(self) -> Cores:
        """Return the cores that the peer may use. A `local` client in a guest has only the guest's, so too on metal."""
        return self._usable_cores() if self._stack.client == LOCAL else self._cores(self._peer)

    def _as_peer_numbers(self, cores: Cores) -> set[int]:
        """Return the numbers that the peer's system has for cores of the target, or none if it is another computer."""
        cpus = _cpus_of(cores)
        if self._is_beside_peer:
            return set(cpus)
        if not self._runs_on_peer:
            return set()
        environment = self._context.environment(self._target.name)
        if pinning := (environment["guest"] or {}).get("pinning"):
            return {pinning[cpu] for cpu in cpus}
        # The host's scheduler places a guest that is not pinned. It is left the CPUs that a pinned one would have.
        own_cpus = _cpus_of(self._cores(self._target))
        stand_ins = dict(zip(reversed(own_cpus), reversed(_cpus_of(self._cores(self._peer))), strict=False))
        return {stand_ins[cpu] for cpu in cpus if cpu in stand_ins}

    @property
    def _is_beside_peer(self) -> bool:
        """Whether target and peer are one system, as a host and its namespace are, or two hosts of the local lab."""
        return self._boot_id(self._target.name) == self._boot_id(self._peer.name)

    @property
    def _runs_on_peer(self) -> bool:
        """Whether the target is a guest of the peer's system."""
        beneath = self._context.plan.monitored_host(self._target)
        return self._target.is_guest and self._boot_id(beneath.name) == self._boot_id(self._peer.name)

    def _boot_id(self, host: str) -> str | None:
        return self._context.environment(host).get("boot_id")

    def _cores(self, host: Host) -> Cores:
        return [sorted(cpu_set(core)) for core in self._context.environment(host.name)["cores"]]


def _cpus_of(cores: Cores) -> list[int]:
    return [cpu for core in cores for cpu in core]
