"""What happened during a trial under a load that rises in steps. The journal stores it, and the report reads it."""

from __future__ import annotations

from typing import TypedDict

# The Horizontal Pod Autoscaler acts only on a use of CPU that is this many times its target.
AUTOSCALER_TOLERANCE = 1.1


class LoadInterval(TypedDict):
    """The requests that were due in one interval of a trial. Those that were offered and not answered are lost."""

    # The number of the load's step, from 1.
    step: int
    offered: int
    # The requests of the visits that got all their answers in time.
    answered: int
    # The seconds that a whole visit took. One that was lost counts with the time that its visitor would wait.
    latency_mean: float
    latency_p95: float


class Replica(TypedDict):
    """One replica of a trial. Its times are seconds from the start of the load, and negative before that."""

    node: str
    started: float
    # When its application was deployed, or None if the load ended first. It joins the Service a little later.
    ready: float | None
    # The CPU time that it used during the load.
    cpu_seconds: float


class _OfReplicas(TypedDict, total=False):
    """The keys of a timeline that only a stack with replicas has."""

    # In the order in which they started.
    replicas: list[Replica]
    # The CPUs that all replicas together used in each interval.
    cpus: list[float]


class Timeline(_OfReplicas):
    """One trial over time. All intervals are `interval` seconds long, and the first begins with the load."""

    interval: float
    intervals: list[LoadInterval]
    # The share of the visits that the load generator itself began late.
    late_pct: float
    # The servers whose JIT compiler was still at work when the warm-up reached its limit.
    cold_servers: int
    # For each server that answered, the seconds from the start of the load until it first did, in rising order.
    first_answers: list[float]
