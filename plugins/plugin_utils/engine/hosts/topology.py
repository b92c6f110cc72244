"""Reads which of a host's CPUs are threads of one core, and which cores belong to one NUMA node."""

from __future__ import annotations

from ...common.units import cpu_set


def read_cores(allowed_cpus: str, siblings: str, nodes: str) -> list[str]:
    """Return the allowed CPUs of each core as a list such as "3,35", node by node.

    `siblings` and `nodes` hold the kernel's lists of CPUs, one to a line: for each CPU those of its core, and those of
    each node. A CPU of which the kernel says nothing is a core of its own.
    """
    allowed = cpu_set(allowed_cpus)
    core_of = {cpu: (cpu,) for cpu in allowed}
    for line in siblings.split():
        threads = cpu_set(line) & allowed
        core_of |= dict.fromkeys(threads, tuple(sorted(threads)))
    # A node is known by its lowest CPU.
    node_of = {cpu: min(cpus) for cpus in map(cpu_set, nodes.split()) for cpu in cpus}
    cores = sorted(set(core_of.values()), key=lambda core: (node_of.get(core[0], 0), core))
    return [",".join(map(str, core)) for core in cores]
