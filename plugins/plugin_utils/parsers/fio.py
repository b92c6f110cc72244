"""fio's JSON report, from version 2.1 on."""

from __future__ import annotations

import re
from typing import Any

from . import json_document
from .json_document import amount, find
from .metric import Metric, ParseError, context, higher, lower
from .quantities import GIGA, KIBI, KILO, MEGA
from .reading import refuse_line

_DIRECTIONS = ("read", "write", "trim")
_STATISTICS = {"mean": "mean", "stdev": "stddev", "min": "min", "max": "max"}
_PERCENTILES = (50, 95, 99)
# From this version on, every report has bw_bytes and counts io_bytes in bytes.
_EXACT_BYTES_SINCE = (3, 5)


def parse(text: str) -> list[Metric]:
    """With several jobs or groups, each one's name comes before the names of its metrics."""
    refuse_line(r"^fio: .*(err=|error|terminating on signal)", text, "fio failed")
    report = json_document.read(text)
    version = re.match(r"fio-(\d+)\.(\d+)", str(find(report, "fio version")))
    jobs = find(report, "jobs")
    if not version or not isinstance(jobs, list) or not jobs:
        raise ParseError("its JSON lacks fio's version or a list of jobs")
    names = [find(job, "jobname") for job in jobs]
    if not all(isinstance(name, str) and name.isprintable() for name in names):
        raise ParseError("a job has no name")
    if len(set(names)) < len(names):
        raise ParseError("several jobs have the same name; run fio with --group_reporting to total them")
    has_bytes = (int(version[1]), int(version[2])) >= _EXACT_BYTES_SINCE
    return [
        metric
        for name, job in zip(names, jobs, strict=True)
        for metric in _prefixed(name, _job(job, has_bytes=has_bytes), when=len(jobs) > 1)
    ]


def _job(job: dict[str, Any], *, has_bytes: bool) -> list[Metric]:
    """The totals, and where it mixed directions, each of them too."""
    # With continue_on_error, only first_error tells.
    if error := amount(job, "first_error" if find(job, "total_err") else "error"):
        raise ParseError(f"the job {job['jobname']} failed with error {error:.0f}")
    listed = [name for name in _DIRECTIONS if name != "trim" or name in job]
    active = {name: job[name] for name in listed if amount(job, name, "io_bytes")}
    if not active:
        raise ParseError(f"the job {job['jobname']} read and wrote nothing")
    is_mixed = len(active) > 1
    metrics = _rates(list(active.values()), has_bytes=has_bytes)
    for name, direction in active.items():
        own_rates = _rates([direction], has_bytes=has_bytes) if is_mixed else []
        metrics += _prefixed(name, own_rates + _latencies(direction), when=is_mixed)
    return [*metrics, context("time", max(amount(each, "runtime") for each in active.values()) / KILO, "s")]


def _rates(directions: list[Any], *, has_bytes: bool) -> list[Metric]:
    key, scale = ("bw_bytes", 1) if has_bytes else ("bw", KIBI)
    return [
        higher("throughput", sum(amount(direction, key) for direction in directions) * scale, "B/s"),
        higher("iops", sum(amount(direction, "iops") for direction in directions), "ops/s"),
    ]


def _latencies(direction: dict[str, Any]) -> list[Metric]:
    """The whole latency. By default fio has percentiles only for the part after submission, so then that part too."""
    suffix, per_second = ("_ns", GIGA) if "lat_ns" in direction else ("", MEGA)
    kinds = {"latency": f"lat{suffix}"}
    if find(direction, f"clat{suffix}", "percentile"):
        kinds["completion_latency"] = f"clat{suffix}"
    metrics = []
    for name, key in kinds.items():
        if not amount(direction, key, "mean"):
            continue  # disable_lat or gtod_reduce
        paths: dict[str, tuple[str, ...]] = {ending: (field,) for ending, field in _STATISTICS.items()}
        paths |= {f"p{rank}": ("percentile", f"{rank:.6f}") for rank in _PERCENTILES}
        metrics += [
            lower(f"{name}_{ending}", amount(direction, key, *path) / per_second, "s")
            for ending, path in paths.items()
            if ending in _STATISTICS or find(direction, key, *path)
        ]
    return metrics


def _prefixed(prefix: str, metrics: list[Metric], *, when: bool) -> list[Metric]:
    return [{**metric, "metric": f"{prefix}_{metric['metric']}"} for metric in metrics] if when else metrics
