"""Reads the logs of a trial's replicas, and puts their starts and their use of CPU on the load's timeline.

A replica's log is the standard error of a server, with the mark `started` first, and a line "@cpu TIME NANOSECONDS"
about every second. Those are its CPU time so far. All times in it are by its node's clock.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...common.errors import LabError
from ...common.prose import counted
from ...model import flags
from ...model.flags import Flag
from ...model.metric import Metric, context
from ...model.timeline import Replica, Timeline
from .processes import TrialProcess
from .transcript import Transcript

# A replica that has been ready for this many seconds must have had requests.
_SECONDS_TO_GET_LOAD = 10
_READING = re.compile(r"^@cpu (\d+\.\d+) (\d+)$", re.MULTILINE)

# Given a host and a time by its clock, returns the seconds since the start of the load.
SinceLoad = Callable[[str, float], float]


class ReplicaLog(NamedTuple):
    """One replica's log. `name` is what the transcript calls it, and `server` is the process of its node."""

    name: str
    server: TrialProcess


def replica_logs(servers: Sequence[TrialProcess], transcript: Transcript) -> list[ReplicaLog]:
    """Return the log of each replica that has started on the nodes of these servers."""
    logs = (
        ReplicaLog(name, server)
        for server in servers
        for name in transcript.facts.get(f"{server.runtime.spec.name}.replicas", "").split()
    )
    return [log for log in logs if "started" in transcript.marks(log.name)]


def with_replicas(
    timeline: Timeline, logs: Sequence[ReplicaLog], transcript: Transcript, since_load: SinceLoad, first_count: int
) -> Timeline:
    """Return a timeline with its replicas. Raises LabError unless the load began with just `first_count` of them."""
    edges = [index * timeline["interval"] for index in range(len(timeline["intervals"]) + 1)]
    replicas, cpus = [], [0.0] * len(timeline["intervals"])
    for log in logs:
        host, marks = log.server.host, transcript.marks(log.name)
        started = since_load(host, marks["started"])
        if started >= edges[-1]:
            continue
        readings = [
            (since_load(host, float(time)), int(nanoseconds) / 1e9)
            for time, nanoseconds in _READING.findall(transcript.text(f"{log.name}.err"))
        ]
        if not readings:
            raise LabError(f"A replica on {host} cannot read its CPU time from /sys/fs/cgroup.")
        # A reading after the load would mix the idle time since then into the last interval.
        readings = readings[:1] + [reading for reading in readings[1:] if reading[0] <= edges[-1]]
        used = [_interpolated(readings, edge) for edge in edges]
        for index, (before, after) in enumerate(itertools.pairwise(used)):
            cpus[index] += (after - before) / timeline["interval"]
        ready = since_load(host, marks["ready"]) if "ready" in marks else edges[-1]
        replicas.append(
            Replica(
                node=host,
                started=round(started, 2),
                ready=round(ready, 2) if ready < edges[-1] else None,
                cpu_seconds=round(used[-1] - used[0], 3),
            )
        )
    early = [replica for replica in replicas if replica["started"] < 0]
    if len(early) != first_count:
        raise LabError(f"The load began with {counted(len(early), 'replica')}, and not with {first_count}.")
    replicas.sort(key=lambda replica: replica["started"])
    return timeline | {"replicas": replicas, "cpus": [round(used, 4) for used in cpus]}


def _interpolated(readings: Sequence[tuple[float, float]], moment: float) -> float:
    """Return a counter's value at a moment, from pairs of a time and a value. After those, it rises as it last did."""
    index = min(bisect.bisect(readings, moment, key=lambda reading: reading[0]), len(readings) - 1)
    if index == 0:
        return readings[0][1]
    (earlier, before), (later, after) = readings[index - 1], readings[index]
    return before + (after - before) * (moment - earlier) / (later - earlier)


def replica_metrics(timeline: Timeline) -> list[Metric]:
    """Return what the replicas took. A replica holds its request from its start, whether or not it is ready."""
    seconds = timeline["interval"] * len(timeline["intervals"])
    replicas = timeline["replicas"]
    return [
        context("replicas_mean", sum(seconds - max(one["started"], 0) for one in replicas) / seconds, "count"),
        context("replicas_cpu_time", sum(one["cpu_seconds"] for one in replicas), "s"),
    ]


def replica_flags(timeline: Timeline, subject: str) -> Iterator[Flag]:
    """Yield a flag if fewer servers answered than were ready for long enough."""
    latest = max(timeline["interval"] * len(timeline["intervals"]) - _SECONDS_TO_GET_LOAD, 0)
    ready = [one for one in timeline["replicas"] if one["ready"] is not None and one["ready"] <= latest]
    if len(timeline["first_answers"]) < len(ready):
        yield flags.IDLE_REPLICA.about(subject, "A replica was ready, and answered no request.")
