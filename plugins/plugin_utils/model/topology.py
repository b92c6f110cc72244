"""A host's cores, NUMA nodes and caches, from the listing that remote/topology.sh sends."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..common.units import cpu_set


class Core(NamedTuple):
    """One core: the number of its NUMA node, and those of its CPUs. With SMT a core has several CPUs, its threads."""

    node: int
    cpus: tuple[int, ...]


def read_cores(listing: str, cpus: Collection[int]) -> list[Core]:
    """Return the cores that these CPUs make up, node by node. A CPU that the listing lacks is a core of its own."""
    threads_of: dict[int, tuple[int, ...]] = {cpu: (cpu,) for cpu in cpus}
    for siblings in re.findall(r"/thread_siblings_list:(.*)", listing):
        threads = tuple(sorted(cpu_set(siblings).intersection(cpus)))
        threads_of |= dict.fromkeys(threads, threads)
    nodes = re.findall(r"/node([0-9]+)/cpulist:(.*)", listing)
    node_of = {cpu: int(node) for node, listed in nodes for cpu in cpu_set(listed)}
    return sorted({Core(node_of.get(threads[0], 0), threads) for threads in threads_of.values()})


def read_last_level_cache(listing: str, cpus: Collection[int]) -> int | None:
    """Return the bytes of all last-level caches that these CPUs use, or None if the listing has no cache."""
    caches: dict[str, dict[str, str]] = {}
    for directory, name, value in re.findall(r"(.*/cache/index[0-9]+)/(\w+):(.*)", listing):
        caches.setdefault(directory, {})[name] = value
    described = [cache for cache in caches.values() if {"level", "size", "shared_cpu_list"} <= cache.keys()]
    last_level = max((cache["level"] for cache in described), default=None)
    # Each CPU lists the caches that it shares with others, so a cache is known by its CPUs.
    sizes = {
        cache["shared_cpu_list"]: int(cache["size"].removesuffix("K")) * 1024
        for cache in described
        if cache["level"] == last_level and cpu_set(cache["shared_cpu_list"]).intersection(cpus)
    }
    return sum(sizes.values()) or None


def last_cores(cores: Sequence[Sequence[int]], cpu_count: int) -> list[list[int]]:
    """Return the last cores that have so many CPUs in all, or all cores if they have fewer.

    They are taken from the end, since the first core often has the most interrupts.
    """
    taken: list[list[int]] = []
    for core in reversed(cores):
        if cpu_count > 0:
            taken.insert(0, list(core[:cpu_count]))
            cpu_count -= len(core)
    return taken
