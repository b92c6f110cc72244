"""Finds the comparisons whose figure is no cost of a layer, however narrow its interval is. They get no verdict.

docs/statistics.md lists the reasons.
"""

from __future__ import annotations

import math
from fnmatch import fnmatchcase

from ...model import flags
from ...model.plan import Stack
from ...stats.overhead import Measurements, Row, compare_one
from ...stats.verdicts import Reason, withhold
from ..model import Results, series_name
from .warm_up import is_warm

# The storage variants that lie in the container engine's own directory.
_IN_ENGINES_DIRECTORY = ("layer", "volume", "data_container")


def compare_fairly(results: Results, measured: Measurements, baseline: Measurements, margin_pct: float) -> Row:
    """Compare two stacks of a run as `compare_one` does, and withhold the verdict if the comparison is unfair."""
    row = compare_one(measured, baseline, margin_pct, results.pilot)
    withhold_if_unfair(results, row)
    return row


def withhold_if_unfair(results: Results, row: Row) -> None:
    """Take a row's verdict away, in place, if what is known of the run shows that the comparison is unfair."""
    is_compared = row["stack"] != row["baseline"] and row["overhead_pct"] is not None
    if is_compared and results.stacks and (reason := _reason(results, row)):
        withhold(row, reason)


def beats_own_host(results: Results, row: Row) -> bool:
    """Whether a guest's disk beats that of its own host by more than the margin, with the whole interval."""
    workload = row["workload"]
    stack, baseline = _stack_and_baseline(results, row)
    guest, host = results.hosts[stack.target], results.hosts[baseline.target]
    is_on_disk = results.workloads[workload].get("suite") == "disk" and stack.storage != "tmpfs"
    is_own_host = guest.is_guest and not host.is_guest and guest.machine == host.machine
    is_gain = (row["ci_high_pct"] or 0) < -results.margin_pct
    return is_on_disk and is_own_host and is_gain and results.is_benchmark_metric(workload, row["metric"])


def is_cached(results: Results, row: Row) -> bool:
    """Whether the benchmark reads this metric through the page cache, and either stack's files fit in its memory."""
    workload = results.workloads[row["workload"]]
    if not any(fnmatchcase(row["metric"].removeprefix("worst_"), name) for name in workload.get("cached", ())):
        return False
    stacks = _stack_and_baseline(results, row)
    return any(workload["disk"] * one.instances / len(one.targets) < _memory(results, one) for one in stacks)


def _stack_and_baseline(results: Results, row: Row) -> tuple[Stack, Stack]:
    """The fields of the two stacks that a row compares."""
    return results.stacks[row["workload"], row["stack"]], results.stacks[row["workload"], row["baseline"]]


def _memory(results: Results, stack: Stack) -> float:
    """The bytes of memory that can cache a stack's files on one of its targets."""
    of_target = results.environments.get(stack.target, {}).get("memory", math.inf)
    # fuse-overlayfs runs outside the container, so no limit bounds what is cached for it.
    limit = None if stack.storage_driver == "fuse-overlayfs" else stack.memory
    return float(min(of_target, (limit or math.inf) * stack.instances))


def _reason(results: Results, row: Row) -> Reason | None:
    if is_cached(results, row) or row["workload"] in results.flagged(flags.DATA_CACHED):
        return "cached"
    if _reads_host_cache(results, row):
        return "cached"
    if beats_own_host(results, row):
        return "impossible"
    if _has_unrecorded_boots(results, row):
        return "few_boots"
    if _shares_a_kernel_with_its_other_machine(results, row):
        return "same_kernel"
    if _compares_a_clouds_devices(results, row):
        return "cloud_devices"
    if _compares_filesystems(results, row):
        return "other_filesystem"
    series = {series_name(row["workload"], name) for name in (row["stack"], row["baseline"])}
    if series & results.flagged(flags.CLIENT_SATURATED):
        return "client_saturated"
    if not all(is_warm(results, row["workload"], row[side]) for side in ("stack", "baseline")):
        return "not_warm"
    if series & results.flagged(flags.IDLE_REPLICA):
        return "hindered_replicas"
    if {row["stack"], row["baseline"]} & results.flagged(flags.CROWDED_REPLICAS):
        return "hindered_replicas"
    if _streams_over_unlike_paths(results, row):
        return "unlike_paths"
    if any(results.is_partly_monitored(row["workload"], row["metric"], row[side]) for side in ("stack", "baseline")):
        return "partly_monitored"
    return None


def _reads_host_cache(results: Results, row: Row) -> bool:
    """Whether one of the two stacks was served from the host's page cache, where the workload expects the disk."""
    series = {series_name(row["workload"], row[side]) for side in ("stack", "baseline")}
    return bool(series & (results.flagged(flags.DIRECT_IO_CACHED) | results.flagged(flags.DATA_CACHED)))


def _streams_over_unlike_paths(results: Results, row: Row) -> bool:
    """Whether a guest and metal are compared on a stream from a client outside the guest, but on the same machine.

    Over a veth pair, the sender's CPU does the receiving too. A virtual NIC moves that work to other CPUs, which can
    make a guest several times faster than its host.
    """
    if row["workload"] not in results.streams:
        return False
    stacks = _stack_and_baseline(results, row)
    if len({results.hosts[stack.target].is_guest for stack in stacks}) == 1:
        return False
    return any(
        stack.remote_client and results.hosts[stack.remote_client].machine == results.hosts[stack.target].machine
        for stack in stacks
    )


def _compares_a_clouds_devices(results: Results, row: Row) -> bool:
    """Whether a guest in a cloud is compared with a target outside of it, on work that uses a disk or a network.

    The cloud does not say which drives, NICs, tunnels and routers serve the guest. They may not be the metal's.
    """
    stacks = _stack_and_baseline(results, row)
    guests = (results.environments.get(stack.target, {}).get("guest") or {} for stack in stacks)
    if sum(guest.get("is_in_cloud", False) for guest in guests) != 1:
        return False
    uses_storage = "storage" in results.workloads[row["workload"]].get("axes", ())
    return any(stack.remote_client or (uses_storage and stack.storage != "tmpfs") for stack in stacks)


def _compares_filesystems(results: Results, row: Row) -> bool:
    """Whether two stacks of one machine write to different filesystems, although the experiment asks for no others."""
    stacks = _stack_and_baseline(results, row)
    if "storage" not in results.workloads[row["workload"]].get("axes", ()):
        return False
    if any(stack.storage == "tmpfs" or stack.storage_driver for stack in stacks):
        return False
    is_one_machine = len({results.hosts[stack.target].machine for stack in stacks}) == 1
    return is_one_machine and _filesystem(results, stacks[0]) != _filesystem(results, stacks[1])


def _filesystem(results: Results, stack: Stack) -> str | None:
    """A name for the filesystem that a stack writes to. Two stacks are comparable if they have the same.

    In a machine's data directory, that is the filesystem's kind.
    """
    environment = results.environments.get(stack.target, {})
    flagged = results.flagged(flags.OTHER_FILESYSTEM)
    guest = environment.get("guest")
    has_engine_elsewhere = not guest and stack.target in flagged and stack.storage in _IN_ENGINES_DIRECTORY
    if has_engine_elsewhere or stack.name in flagged:
        return "elsewhere"
    kind: str | None = (environment.get("data") or {}).get("filesystem")
    if guest and not guest.get("is_on_hosts_disk", True):
        return f"{kind} on a guest's disk elsewhere"
    return kind


def _has_unrecorded_boots(results: Results, row: Row) -> bool:
    """Whether two kernels are compared in a run that did not record its boots. Such a run had one of each."""
    if results.has_boots:
        return False
    stacks = _stack_and_baseline(results, row)
    has_guest = any(results.hosts[stack.target].is_guest for stack in stacks)
    return not row["n_pairs"] or (has_guest and stacks[0].targets != stacks[1].targets)


def _shares_a_kernel_with_its_other_machine(results: Results, row: Row) -> bool:
    """Whether one of the two stacks has the placement `other_machine`, with no wire between its nodes."""
    return bool({row["stack"], row["baseline"]} & results.flagged(flags.SAME_KERNEL))
