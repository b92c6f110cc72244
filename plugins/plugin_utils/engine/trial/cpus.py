"""Chooses the CPUs that a trial's processes are pinned to. docs/method.md has the reasons.

CPUs are given out by whole cores, since two threads of one core slow each other.
"""

from __future__ import annotations

from typing import NamedTuple

from ...common.units import cpu_set
from ...model.plan import Host, Stack, Workload
from ..context import Context


class Pinning(NamedTuple):
    """The CPUs of the process under test, and those of its peer. An empty list leaves a process unpinned."""

    under_test: list[int]
    peer: list[int]


def apart(context: Context, stack: Stack) -> Pinning:
    """Give a process and its peer half of the cores each, if they are on one computer.

    Otherwise the client takes CPU time from its server. And Linux often runs two native processes that talk to each
    other on one CPU, where they answer faster, and seldom does that across cgroups, which would pass for Docker's cost.
    """
    target, peer = context.plan.hosts[stack.target], context.plan.hosts[stack.peer.target]
    # Placements are compared with each other, and on one node nothing is pinned.
    if stack.placement:
        return Pinning([], [])
    is_beside = _share_a_kernel(context, target, peer)
    if not is_beside and not _share_a_kernel(context, context.plan.hosts[target.lease_host], peer):
        return Pinning([], [])
    cores = _cores(context, peer)
    if len(cores) < 2:
        return Pinning([], [])
    middle = len(cores) // 2
    first, second = ([cpu for core in half for cpu in core] for half in (cores[:middle], cores[middle:]))
    return Pinning(first if is_beside else _in_guest(context, target, first), second)


def on_one_cpu(context: Context, stack: Stack, workload: Workload) -> Pinning:
    """Give a process and its peer one CPU each, the same for all stacks of a host.

    CPUs differ in speed from moment to moment, so all stacks measure on one: that of the last core, since the first
    often has the most interrupts. The servers get one of the core before it, if there is another.
    """
    measuring, serving = -1, -2
    indexes = (serving, measuring) if workload.server_on == "target" else (measuring, serving)
    cpus = []
    for name, index in zip((stack.target, stack.peer.target), indexes, strict=True):
        cores = _cores(context, context.plan.hosts[name])
        cpus.append([cores[index % len(cores)][0]])
    return Pinning(*cpus)


def _in_guest(context: Context, guest: Host, host_cpus: list[int]) -> list[int]:
    """Return a guest's own numbers for the CPUs that stand for these of its host.

    Those are the ones that are pinned to them. A guest without such pinning gets as many as metal does.
    """
    pinning = guest.guest.pinning if guest.guest else []
    if pinned := [own for own, of_host in enumerate(pinning) if of_host in host_cpus]:
        return pinned
    return [cpu for core in _cores(context, guest) for cpu in core][: len(host_cpus)]


def _cores(context: Context, host: Host) -> list[list[int]]:
    return [sorted(cpu_set(core)) for core in context.environment(host.name)["cores"]]


def _share_a_kernel(context: Context, one: Host, other: Host) -> bool:
    """Whether two hosts are one system, as a host and its own namespace are, or two hosts of the local lab."""
    return bool(context.environment(one.name)["boot_id"] == context.environment(other.name)["boot_id"])
