"""The size of a host, as far as benchmarks are sized by it. docs/benchmarks.md says which are."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Hardware:
    """A host's number of CPUs, and the bytes of its caches and memory. Those are None if the host does not say."""

    # It is 0 for a cloud.
    cpus: int
    # All last-level caches together, and the largest that one CPU can use.
    cache: int | None = None
    cache_of_one_cpu: int | None = None
    memory: int | None = None
