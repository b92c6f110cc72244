"""The ways to run a process in a toolbox. Each is a subpackage, and code outside knows only these interfaces."""

from __future__ import annotations

from functools import cache

from ..common.discovery import find_specs
from .base import Observation, ProcessSpec, Runtime, StackMismatchError, TrialHooks
from .spec import RuntimeSpec

__all__ = [
    "Observation",
    "ProcessSpec",
    "Runtime",
    "RuntimeSpec",
    "StackMismatchError",
    "TrialHooks",
    "runtime_for",
    "runtime_specs",
]


@cache
def runtime_specs() -> dict[str, RuntimeSpec]:
    """Return every runtime by its name, from the quickest to start to the slowest."""
    specs: list[RuntimeSpec] = find_specs(__name__, __file__)
    return {spec.name: spec for spec in sorted(specs, key=lambda spec: spec.start_seconds)}


def runtime_for(process: ProcessSpec) -> Runtime:
    """Return the object that runs one process of a trial under its stack's runtime."""
    return runtime_specs()[process.stack.runtime].process(process)
