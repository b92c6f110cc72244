"""Parses fio's report, which may be text, terse lines or JSON."""

from __future__ import annotations

import math
from collections import Counter

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from . import fio_json, fio_terse, fio_text
from .fio_jobs import ALL_CLIENTS, Direction, Job, Latency, merged, total_over
from .reading import MANY_RUNS, fail_if_line_matches, find_all, quote_last_line

# The readers of the formats, in order of preference: from the one with the most digits to the one with the fewest.
_FORMATS = (fio_json, fio_text, fio_terse)
# Directions that ran together have the same runtime, within this many seconds.
_RUNTIME_SLACK = 0.0015


def parse(text: str) -> list[Metric]:
    """The metrics of each job. With several jobs or groups, the name of each metric starts with that of its job."""
    fail_if_line_matches(r"^fio: .*(err=|error|terminating on signal)", text, "fio failed")
    copies: dict[tuple[str, int], list[Job]] = {}
    for job in _jobs(text):
        if job.name != ALL_CLIENTS:
            copies.setdefault((job.name, job.group), []).append(job)
    groups_of_name = Counter(name for name, __ in copies)
    metrics = []
    for (name, group), jobs in copies.items():
        prefix = f"{name}_group_{group}" if groups_of_name[name] > 1 else name
        job_metrics = _job_metrics(merged(jobs))
        metrics += _prefixed(prefix, job_metrics) if len(copies) > 1 else job_metrics
    return metrics


def _jobs(text: str) -> list[Job]:
    """Read the jobs from the most precise format in the text.

    --output-format may name several formats, which must then all describe the same jobs.
    """
    reports: list[list[Job]] = [form.read(text) for form in _FORMATS if find_all(form.MARKER, text)]
    if not reports:
        raise ParseError(f"it has no report of fio's, as text, terse lines or JSON. {quote_last_line(text)}")
    runtimes = [[(job.name, [one.seconds for one in job.directions.values()]) for job in jobs] for jobs in reports]
    if any(other != runtimes[0] for other in runtimes):
        raise ParseError(MANY_RUNS)
    return reports[0]


def _job_metrics(job: Job) -> list[Metric]:
    """The job's totals. If it mixed directions, such as reads and writes, each direction gets metrics too."""
    if not job.directions:
        raise ParseError(f"the job {job.name} read and wrote nothing")
    if not all(direction.seconds for direction in job.directions.values()):
        raise ParseError(f"the job {job.name} took under a millisecond, which fio does not time. Raise its size")
    total = _total(job)
    metrics = _rates(total) if total else []
    for name, direction in job.directions.items():
        latencies = [metric for kind, latency in direction.latencies.items() for metric in _latency(kind, latency)]
        metrics += _prefixed(name, _rates(direction) + latencies) if len(job.directions) > 1 else latencies
    metrics += _latency("sync_latency", job.sync_latency)
    return [*metrics, context("time", total.seconds, "s")] if total else metrics


def _total(job: Job) -> Direction | None:
    """All of the job's work over all of its time. None if the report does not tell whether directions overlapped."""
    parts = list(job.directions.values())
    longest = max(part.seconds for part in parts)
    if job.only_writes and "read" in job.directions:
        # fio verifies after it has written, and times each phase by itself.
        writing = max((part.seconds for name, part in job.directions.items() if name != "read"), default=0)
        return total_over(writing + job.directions["read"].seconds, parts)
    if all(longest - part.seconds <= _RUNTIME_SLACK for part in parts):
        return Direction(sum(part.bytes_per_second for part in parts), sum(part.iops for part in parts), longest)
    return None if job.only_writes is None else total_over(longest, parts)


def _rates(direction: Direction) -> list[Metric]:
    throughput = higher_is_better("throughput", direction.bytes_per_second, "B/s")
    return (
        [throughput] if math.isnan(direction.iops) else [throughput, higher_is_better("iops", direction.iops, "ops/s")]
    )


def _latency(kind: str, latency: Latency) -> list[Metric]:
    return [lower_is_better(f"{kind}_{statistic}", value, "s") for statistic, value in latency.items()]


def _prefixed(prefix: str, metrics: list[Metric]) -> list[Metric]:
    return [{**metric, "metric": f"{prefix}_{metric['metric']}"} for metric in metrics]
