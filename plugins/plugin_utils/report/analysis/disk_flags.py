"""Flags for figures that are probably not what they seem, and for a precision that was not reached."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from ...model.journal import Flag
from ...stats.overhead import Row
from ...stats.precision import precision_pct, rounds_for
from ..model import Results
from ..number_format import readable_number, readable_percent
from .flags import series_name, shortened


class Precision(TypedDict):
    """Of a workload's least precise headline comparison. more_rounds is null if that has no bounds."""

    workload: str
    stack: str
    rounds: int
    wanted_pct: float
    reached_pct: float | None
    more_rounds: int | None


def precisions(results: Results, leading: list[Row]) -> list[Precision]:
    found: dict[str, tuple[float, Precision]] = {}
    for row in (row for row in leading if row["stack"] != row["baseline"] and row["slowdown"]):
        if wanted := results.precision_pct:
            reached, rounds = precision_pct(row), row["n_pairs"] or row["n"]
            more = max(rounds_for(wanted, reached, rounds) - rounds, 0)
            width = math.inf if reached is None else reached
            if width > found.get(row["workload"], (-1,))[0]:
                own = Precision(
                    workload=row["workload"],
                    stack=row["stack"],
                    rounds=rounds,
                    wanted_pct=wanted,
                    reached_pct=reached,
                    more_rounds=None if more == math.inf else int(more),
                )
                found[row["workload"]] = width, own
    return [own for __, own in found.values()]


def imprecise(found: list[Precision]) -> Iterator[Flag]:
    for one in (one for one in found if one["more_rounds"] != 0):
        if one["reached_pct"] is None:
            state = "has no bounds, so nothing says how many more it would take"
        else:
            state = f"is {readable_number(one['reached_pct'], 3)}%. That would take about {one['more_rounds']} more"
        detail = f"A precision of {one['wanted_pct']:g}% was asked for. After {one['rounds']} rounds, {one['stack']}'s"
        yield Flag(flag="imprecise", subject=one["workload"], detail=f"{detail} {state}.")


def disk_suspicions(results: Results, rows: list[Row]) -> Iterator[Flag]:
    by_series: dict[tuple[str, str], dict[str, Row]] = {}
    for row in rows:
        if results.workloads.get(row["workload"], {}).get("suite") == "disk" and results.stacks:
            by_series.setdefault((row["workload"], row["stack"]), {})[row["metric"]] = row
    for (workload, name), metrics in by_series.items():
        if results.stacks[workload, name].storage == "tmpfs":
            continue
        for flag, find in (("faster_than_host", _faster_than_host), ("cached_read", _cached_reads)):
            if detail := find(results, workload, name, metrics):
                yield Flag(flag=flag, subject=series_name(workload, name), detail=detail)


def _faster_than_host(results: Results, workload: str, name: str, metrics: dict[str, Row]) -> str | None:
    baseline = next(iter(metrics.values()))["baseline"]
    guest, host = (results.hosts[results.stacks[workload, stack].target] for stack in (name, baseline))
    if not guest.is_guest or host.is_guest or guest.machine != host.machine:
        return None
    gains = [
        f"{row['metric']} {readable_percent(row['overhead_pct'] or 0)}"
        for row in metrics.values()
        if results.is_own(workload, row["metric"]) and (row["ci_high_pct"] or 0) < -results.margin_pct
    ]
    cause = "A guest's disk cannot outrun its host's, so a cache or a skipped flush is the likely cause"
    return f"{cause}: {shortened(gains, 3)}." if gains else None


def _cached_reads(results: Results, workload: str, name: str, metrics: dict[str, Row]) -> str | None:
    stack, parameters = results.stacks[workload, name], results.workloads[workload].get("parameters", {})
    rates = [row for row in metrics.values() if row["unit"] == "B/s" and results.is_own(workload, row["metric"])]
    reads = [row for row in rates if "read" in row["metric"] or parameters.get("pattern") in ("read", "randread")]
    if not any(row["mean"] > 0 for row in reads):
        return None
    delivered = metrics.get("host_disk_read_mean")
    if delivered and (share := _share_from_disk(results, workload, name, delivered["mean"], reads)) is not None:
        return (
            "The machine's disks delivered under half of what was read, so a cache served it." if share < 0.5 else None
        )
    if _fits_in_cache(parameters, stack.instances, results.environments.get(stack.target, {})):
        return "Without direct I/O, files that fit in memory are read from the page cache, and not from the disk."
    return None


def _share_from_disk(results: Results, workload: str, name: str, delivered: float, reads: list[Row]) -> float | None:
    """Fixed work reads its file at least once, in a part of its time. Timed work reads all the time."""
    described, seconds = results.workloads[workload], results.seconds.get((workload, name))
    if described.get("work") != "fixed":
        return delivered / max(row["mean"] for row in reads)
    size = described.get("parameters", {}).get("size")
    return delivered * seconds / (size * results.stacks[workload, name].instances) if size and seconds else None


def _fits_in_cache(parameters: Mapping[str, Any], instances: int, environment: Mapping[str, Any]) -> bool:
    size = parameters.get("size", 0) * parameters.get("jobs", 1) * instances
    return parameters.get("direct") is False and size < environment.get("memory", math.inf)
