"""The ways to run a process in a toolbox. A runtime knows nothing of benchmarks."""

from __future__ import annotations

from .base import Mismatch, Placement, Runtime, Seen
from .docker import Docker
from .native import Native

__all__ = ["Mismatch", "Placement", "Runtime", "Seen", "runtime_for"]

_RUNTIMES: dict[str, type[Runtime]] = {"native": Native, "docker": Docker}


def runtime_for(placement: Placement) -> Runtime:
    return _RUNTIMES[placement.stack.runtime](placement)
