"""The mechanisms that most container runtimes have. A runtime's `removals` chooses among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..model.explanation import Mechanism
from ..model.plan import Stack, Workload

SECCOMP = Mechanism("seccomp", "the seccomp filter", "Turning seccomp off", weakens_isolation=True)
APPARMOR = Mechanism("apparmor", "the AppArmor profile", "Running unconfined", weakens_isolation=True)
CGROUP = Mechanism("cgroup", "the container's cgroup")
LIMITS = Mechanism("limits", "the limit on CPUs or memory", "Lifting the limit", weakens_isolation=True)
# This takes away the veth pair and the bridge too, since a user cannot keep those without NAT.
NAT = Mechanism("nat", "NAT", "Host networking", weakens_isolation=True)
UNION_FILESYSTEM = Mechanism("union_filesystem", "the union filesystem", "A bind mount")
ENGINE_ARGS = Mechanism("engine_args", "the engine_args")

_UNION_FILESYSTEMS = ("overlay", "fuse.fuse-overlayfs", "aufs")

# Mechanisms, each with the stack that lacks it.
Removals = Iterator[tuple[Mechanism, Stack]]


def confinement_removals(stack: Stack, observed: Mapping[str, Any]) -> Removals:
    """Yield the removals of the seccomp filter and the AppArmor profile, as far as the container had them."""
    for mechanism in (SECCOMP, APPARMOR):
        if observed.get(mechanism.name):
            yield mechanism, replace(stack, without=mechanism.name)


def limit_removals(stack: Stack) -> Removals:
    """Yield the removal of the stack's limits, if it has any."""
    if stack.cpus or stack.memory:
        yield LIMITS, replace(stack, cpus=None, memory=None)


def cgroup_removals(stack: Stack, workload: Workload) -> Removals:
    """Yield the removal of the container's cgroup, or only that of its limits if it has any.

    The limits would go with the cgroup, so removing both would count their cost twice. A start is over before its
    process can leave the cgroup.
    """
    if stack.cpus or stack.memory:
        yield from limit_removals(stack)
    elif not workload.times_start:
        yield CGROUP, replace(stack, without=CGROUP.name)


def option_removals(stack: Stack) -> Removals:
    """Yield the removal of all the options that the user has given to the container engine, if there are any."""
    if stack.engine_args:
        yield ENGINE_ARGS, replace(stack, engine_args=None)


def nat_removals(stack: Stack) -> Removals:
    """Yield the removal of NAT, if the stack is behind it."""
    if stack.network == "nat":
        yield NAT, replace(stack, network="host")


def layer_removals(stack: Stack, observed: Mapping[str, Any]) -> Removals:
    """Yield the removal of the union filesystem, if the workload's files were in one."""
    if stack.storage == "layer" and observed.get("work_filesystem") in _UNION_FILESYSTEMS:
        yield UNION_FILESYSTEM, replace(stack, storage="bind")
