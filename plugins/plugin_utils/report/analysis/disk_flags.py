"""Flags disk results that probably measured a cache and not the disk."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ...common.number_format import readable_percent
from ...model import flags
from ...model.flags import Flag
from ...stats.overhead import Row
from ..model import Results, series_name
from .flags import shortened
from .withholding import beats_own_host, is_cached


def derive_disk_flags(results: Results, rows: list[Row]) -> Iterator[Flag]:
    """Check each series of the disk suite, except those on tmpfs, which is memory by design."""
    by_series: dict[tuple[str, str], dict[str, Row]] = {}
    for row in rows:
        is_on_disk = results.workloads.get(row["workload"], {}).get("suite") == "disk" and results.stacks
        # A metric that is known to come from the cache has no verdict, and needs no flag.
        if is_on_disk and not is_cached(results, row):
            by_series.setdefault((row["workload"], row["stack"]), {})[row["metric"]] = row
    for (workload, name), metrics in by_series.items():
        if results.stacks[workload, name].storage == "tmpfs":
            continue
        for flag_type, find in ((flags.FASTER_THAN_HOST, _faster_than_host), (flags.CACHED_READ, _cached_reads)):
            if detail := find(results, workload, name, metrics):
                yield flag_type.about(series_name(workload, name), detail)


def _faster_than_host(results: Results, workload: str, name: str, metrics: dict[str, Row]) -> str | None:
    """The flag's detail if a guest's disk beats that of its own host by more than the margin, or else None."""
    gains = [
        f"{row['metric']} {readable_percent(row['overhead_pct'] or 0)}"
        for row in metrics.values()
        if beats_own_host(results, row)
    ]
    cause = "A guest's disk cannot outrun its host's, so a cache or a skipped flush is the likely cause"
    return f"{cause}: {shortened(gains, 3)}." if gains else None


def _cached_reads(results: Results, workload: str, name: str, metrics: dict[str, Row]) -> str | None:
    """The flag's detail if a cache probably served the reads, or else None.

    The monitor's count of bytes read from the disks decides. Without that count, the workload's parameters decide.
    """
    stack = results.stacks[workload, name]
    parameters = results.workloads[workload].get("parameters", {})
    rates = [
        row for row in metrics.values() if row["unit"] == "B/s" and results.is_benchmark_metric(workload, row["metric"])
    ]
    reads = [row for row in rates if "read" in row["metric"] or parameters.get("pattern") in ("read", "randread")]
    if not any(row["mean"] > 0 for row in reads):
        return None
    delivered = metrics.get("host_disk_read_mean")
    if delivered and (share := _share_from_disk(results, workload, name, delivered["mean"], reads)) is not None:
        if share < 0.5:
            return "The machine's disks delivered under half of what was read, so a cache served it."
        return None
    if _fits_in_cache(parameters, stack.instances, results.environments.get(stack.target, {})):
        return "Without direct I/O, files that fit in memory are read from the page cache, and not from the disk."
    return None


def _share_from_disk(results: Results, workload: str, name: str, delivered: float, reads: list[Row]) -> float | None:
    """The share of the benchmark's reads that the disks delivered, or None if it cannot be computed.

    `delivered` is the disks' mean rate in B/s. A workload that runs for a set time reads all the time, so the rates are
    compared. One with a fixed amount of work reads its file at least once, but in only a part of its time, so the
    amounts are compared.
    """
    described = results.workloads[workload]
    seconds = results.seconds.get((workload, name))
    if described.get("work") != "fixed":
        return delivered / max(row["mean"] for row in reads)
    size = described.get("parameters", {}).get("size")
    return delivered * seconds / (size * results.stacks[workload, name].instances) if size and seconds else None


def _fits_in_cache(parameters: Mapping[str, Any], instances: int, environment: Mapping[str, Any]) -> bool:
    """Whether the workload uses no direct I/O, and all of its files together fit in the target's memory."""
    size = parameters.get("size", 0) * parameters.get("jobs", 1) * instances
    return parameters.get("direct") is False and size < environment.get("memory", math.inf)
