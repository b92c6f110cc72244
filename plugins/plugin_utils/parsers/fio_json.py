"""Reads the jobs in fio's JSON report, from version 2.1 on."""

from __future__ import annotations

import re
from typing import Any

from ..model.metric import ParseError
from . import json_document
from .fio_jobs import DIRECTIONS, MIXED, PERCENTILES, WRITING_PATTERNS, Direction, Job, Latency
from .json_document import amount, find
from .quantities import GIGA, KIBI, KILO, MEGA
from .reading import MANY_RUNS

# The pattern by which this format is recognized.
MARKER = r'^\{|"fio version" *:'

_STATISTICS = {"mean": "mean", "stdev": "stddev", "min": "min", "max": "max"}
# From this version on, every report has bw_bytes.
_EXACT_BYTES_SINCE = (3, 5)


def read(text: str) -> list[Job]:
    report, *others = json_document.read_all(text)
    if others:
        raise ParseError(f"{MANY_RUNS}. With --status-interval, keep only the last report")
    version = re.match(r"fio-(\d+)\.(\d+)", str(find(report, "fio version")))
    jobs = find(report, "jobs") or find(report, "client_stats")
    if not version or not isinstance(jobs, list) or not jobs:
        raise ParseError("its JSON lacks fio's version or a list of jobs")
    has_bytes = (int(version[1]), int(version[2])) >= _EXACT_BYTES_SINCE
    return [_job(job, find(report, "global options"), has_bytes=has_bytes) for job in jobs]


def _job(job: Any, global_options: object, *, has_bytes: bool) -> Job:
    name = find(job, "jobname")
    if not isinstance(name, str) or not name.isprintable():
        raise ParseError("a job has no name")
    # With continue_on_error, a failure shows only in first_error.
    if error := amount(job, "first_error" if find(job, "total_err") else "error"):
        raise ParseError(f"the job {name} failed with error {error:.0f}")
    if MIXED in job and "read" not in job:
        listed = [MIXED]
    else:
        listed = [direction for direction in DIRECTIONS if direction != "trim" or direction in job]
    directions = {key: _direction(job[key], has_bytes=has_bytes) for key in listed if amount(job, key, "io_bytes")}
    group = int(amount(job, "groupid")) if "groupid" in job else 0
    sync = _latency(job["sync"], "lat_ns", GIGA) if find(job, "sync", "lat_ns") else {}
    return Job(name, group, directions, _only_writes(job, global_options), sync)


def _only_writes(job: Any, global_options: object) -> bool | None:
    """The value of `Job.only_writes`, from the job's options."""

    def option(name: str) -> str:
        return str(find(job, "job options", name) or find(global_options, name) or "")

    pattern = option("rw").partition(":")[0]
    if not pattern:
        return None
    # A group has the options of its first job. If that does not verify, the reads are another job's.
    return pattern in WRITING_PATTERNS and option("verify") not in ("", "0")


def _direction(direction: Any, *, has_bytes: bool) -> Direction:
    suffix, per_second = ("_ns", GIGA) if "lat_ns" in direction else ("", MEGA)
    latencies = {"latency": _latency(direction, f"lat{suffix}", per_second)}
    if find(direction, f"clat{suffix}", "percentile"):
        latencies["completion_latency"] = _latency(direction, f"clat{suffix}", per_second)
    rate = amount(direction, "bw_bytes") if has_bytes else amount(direction, "bw") * KIBI
    return Direction(rate, amount(direction, "iops"), amount(direction, "runtime") / KILO, latencies)


def _latency(direction: Any, key: str, per_second: int) -> Latency:
    if not amount(direction, key, "mean"):
        return {}  # The options disable_lat and gtod_reduce turn latencies off.
    found = {statistic: amount(direction, key, field) for statistic, field in _STATISTICS.items()}
    for rank in PERCENTILES:
        if find(direction, key, "percentile", f"{rank:.6f}"):
            found[f"p{rank}"] = amount(direction, key, "percentile", f"{rank:.6f}")
    return {statistic: value / per_second for statistic, value in found.items()}
