"""The ways to run a process in a toolbox. A runtime knows nothing of benchmarks."""

from __future__ import annotations

from .base import Mismatch, Runtime, Seat, Seen
from .docker.runtime import Docker
from .kubernetes.runtime import Kubernetes
from .native.runtime import Native

__all__ = ["Mismatch", "Runtime", "Seat", "Seen", "runtime_for"]

_RUNTIMES: dict[str, type[Runtime]] = {"native": Native, "docker": Docker, "kubernetes": Kubernetes}


def runtime_for(seat: Seat) -> Runtime:
    return _RUNTIMES[seat.stack.runtime](seat)
