"""The ways to run a process in a toolbox. A runtime knows nothing of benchmarks."""

from __future__ import annotations

from .base import Observation, ProcessSpec, Runtime, StackMismatchError
from .docker.runtime import Docker
from .kubernetes.runtime import Kubernetes
from .native.runtime import Native

__all__ = ["Observation", "ProcessSpec", "Runtime", "StackMismatchError", "runtime_for"]

_RUNTIMES: dict[str, type[Runtime]] = {"native": Native, "docker": Docker, "kubernetes": Kubernetes}


def runtime_for(spec: ProcessSpec) -> Runtime:
    return _RUNTIMES[spec.stack.runtime](spec)
