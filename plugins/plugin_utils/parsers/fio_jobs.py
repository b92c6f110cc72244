"""A fio job as all of fio's formats describe it, and the arithmetic that adds up jobs that ran at the same time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

DIRECTIONS = ("read", "write", "trim")
# With unified_rw_reporting, fio reports all directions as this one.
MIXED = "mixed"
PERCENTILES = (50, 95, 99)
# The patterns that read only to verify what they wrote.
WRITING_PATTERNS = ("write", "randwrite", "trimwrite", "randtrimwrite")
# fio may cut the decimals off a percentile, a minimum, a maximum and the IOPS. A value below this has only one digit
# left, and is not reported.
MIN_WHOLE = 10
# A client of several servers adds their total under this name, even of jobs that ran one after the other.
ALL_CLIENTS = "All clients"

# In seconds, by statistic: mean, stdev, min, max, p50 and so on.
Latency = dict[str, float]


@dataclass(frozen=True)
class Direction:
    """The reads, the writes or the trims of a job."""

    bytes_per_second: float
    # nan if the report has too few of its digits.
    iops: float
    seconds: float
    # The keys start the metrics' names: `latency`, and `completion_latency` for the part after submission.
    latencies: dict[str, Latency] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """The results of one job, or of one group with group_reporting."""

    name: str
    # The jobs of one group run at the same time.
    group: int
    # Only the directions in which the job moved data.
    directions: dict[str, Direction]
    # Whether its pattern only writes, so that all reads are for verification. None if the report does not say.
    only_writes: bool | None = None
    sync_latency: Latency = field(default_factory=dict)


def total_over(seconds: float, directions: Sequence[Direction]) -> Direction:
    """The rates that result if all the work of these directions is spread over `seconds`."""
    return Direction(
        bytes_per_second=sum(each.bytes_per_second * (each.seconds / seconds) for each in directions),
        iops=sum(each.iops * (each.seconds / seconds) for each in directions),
        seconds=seconds,
    )


def merged(copies: Sequence[Job]) -> Job:
    """Merge the copies that numjobs made of one job, as group_reporting would report them."""
    if len(copies) == 1:
        return copies[0]
    names = dict.fromkeys(name for job in copies for name in job.directions)
    directions = {name: _merged([job.directions[name] for job in copies if name in job.directions]) for name in names}
    syncing = [job for job in copies if job.sync_latency and "write" in job.directions]
    # A job syncs after a fixed number of writes, so its writes are the weight of its sync latency.
    writes = [job.directions["write"].iops * job.directions["write"].seconds for job in syncing]
    sync_latency = _pooled([job.sync_latency for job in syncing], writes)
    return Job(copies[0].name, copies[0].group, directions, copies[0].only_writes, sync_latency)


def _merged(parts: Sequence[Direction]) -> Direction:
    total = total_over(max(part.seconds for part in parts), parts)
    counts = [part.iops * part.seconds for part in parts]
    latencies = {kind: _pooled([part.latencies.get(kind, {}) for part in parts], counts) for kind in parts[0].latencies}
    return Direction(total.bytes_per_second, total.iops, total.seconds, latencies)


def _pooled(latencies: Sequence[Latency], counts: Sequence[float]) -> Latency:
    """Pool the latencies of several jobs, weighted by their counts of operations. Percentiles cannot be pooled."""

    def all_have(statistic: str) -> bool:
        return all(statistic in latency for latency in latencies)

    if not latencies or not all_have("mean") or not all(count > 0 for count in counts):
        return {}
    mean = fmean([latency["mean"] for latency in latencies], counts)
    pooled = {"mean": mean}
    if all_have("stdev"):
        squares = [latency["stdev"] ** 2 + (latency["mean"] - mean) ** 2 for latency in latencies]
        pooled["stdev"] = math.sqrt(fmean(squares, counts))
    if all_have("min"):
        pooled["min"] = min(latency["min"] for latency in latencies)
    if all_have("max"):
        pooled["max"] = max(latency["max"] for latency in latencies)
    return pooled
