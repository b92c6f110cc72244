"""Pins tuned guests to their host's cores, and gives each the topology of the cores that it is pinned to."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .plan import Guest
from .topology import Core, last_cores

# Each queue takes a thread on the host, and interrupt vectors in the guest.
MOST_NIC_QUEUES = 16
HUGE_PAGE = 2 << 20


@dataclass(frozen=True)
class Cell:
    """One NUMA node of a guest: the guest's own numbers of its CPUs, its bytes of memory, and the host's node."""

    cpus: list[int]
    memory: int
    host_node: int


@dataclass(frozen=True)
class Layout:
    """The virtual hardware that follows from a guest's size and tuning. A domain's template reads it."""

    sockets: int
    # In each socket.
    cores: int
    # In each core.
    threads: int
    # Empty if the guest is not pinned, or its host has one node.
    cells: list[Cell] = field(default_factory=list)
    has_iothread: bool = False
    nic_queues: int = 1


def with_pinning(
    guests: Mapping[str, Guest], together: Iterable[Collection[str]], cores: Sequence[Core]
) -> dict[str, Guest]:
    """Return sized guests with a pinning for each tuned one that has none.

    Guests in one group of `together` run at the same time, and get different cores. If the host has too few for that,
    none is pinned, so that they stay comparable: two that were pinned to one CPU could not move to an idle one.
    """
    groups = list(together)
    pinned = dict(guests)
    for name, guest in guests.items():
        if guest.pinning or not guest.is_tuned:
            continue
        beside = {other for group in groups if name in group for other in group if other in pinned}
        taken = {cpu for other in beside for cpu in pinned[other].pinning}
        free = [core.cpus for core in cores if taken.isdisjoint(core.cpus)]
        pinning = [cpu for core in last_cores(free, guest.cpus or 0) for cpu in core]
        if len(pinning) != guest.cpus:
            return dict(guests)
        pinned[name] = replace(guest, pinning=pinning)
    return pinned


def layout_of(guest: Guest, cores: Sequence[Core]) -> Layout:
    """Return the layout of a guest that has its size and pinning. `cores` are all of its host's."""
    count = guest.cpus or 1
    flat = Layout(sockets=1, cores=count, threads=1)
    if not guest.is_tuned:
        return flat
    flat = replace(flat, has_iothread=True, nic_queues=min(count, MOST_NIC_QUEUES))
    if not guest.pinning:
        return flat
    core_of = {cpu: core for core in cores for cpu in core.cpus}
    beneath = [core_of[cpu] for cpu in guest.pinning]
    # QEMU numbers a guest's CPUs socket by socket and core by core, and needs all of those to be of one size.
    threads = _run_length(beneath) or 1
    per_socket = _run_length([core.node for core in beneath]) or count
    has_nodes = len({core.node for core in cores}) > 1
    cells = _cells(beneath, guest.memory or 0) if has_nodes else []
    return replace(flat, sockets=count // per_socket, cores=per_socket // threads, threads=threads, cells=cells)


def _run_length(items: Sequence[object]) -> int | None:
    """Return how often each item repeats, as 2 in [a, a, b, b], or None unless each has one run, all of one length."""
    lengths = [len(list(run)) for __, run in itertools.groupby(items)]
    if len(set(lengths)) == 1 and len(lengths) == len(set(items)):
        return lengths[0]
    return None


def _cells(beneath: Sequence[Core], memory: int) -> list[Cell]:
    """Return a cell for each node that a guest's CPUs lie on. They share the memory by their numbers of CPUs."""
    cpus_by_node: dict[int, list[int]] = {}
    for own_cpu, core in enumerate(beneath):
        cpus_by_node.setdefault(core.node, []).append(own_cpu)
    cells = [
        Cell(cpus, memory * len(cpus) // len(beneath) // HUGE_PAGE * HUGE_PAGE, node)
        for node, cpus in cpus_by_node.items()
    ]
    left_over = memory - sum(cell.memory for cell in cells)
    return [*cells[:-1], replace(cells[-1], memory=cells[-1].memory + left_over)]
