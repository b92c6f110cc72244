"""The checks of a container's observation that are the same under every container runtime."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..common.names import PIPES_MOUNT
from ..model import flags
from ..model.flags import Flag
from ..remote.script import call, library
from .base import Observation, Runtime, StackMismatchError
from .mechanisms import APPARMOR, CGROUP, SECCOMP

# The microseconds in which a CPU limit is counted, as Docker has it.
CPU_PERIOD = 100_000
CGROUP_HOST = Path(__file__).with_name("cgroup_host.sh")
CGROUP_INSIDE = Path(__file__).with_name("cgroup_inside.sh")


class Container(Runtime):
    """The base class of the runtimes whose processes are containers."""

    # Whether a process on the host reports the container's limits and its helpers' CPU time. See daemonless/agent.sh.
    has_host_agent = False

    def first_calls(self) -> list[str]:
        if self.spec.stack.without != CGROUP.name:
            return []
        return [library(CGROUP_INSIDE), call("leave_cgroups", PIPES_MOUNT)]

    def cgroup_mover(self) -> list[str]:
        """Return the shell's lines that must come before the start of a container which is to leave its cgroups."""
        if self.spec.stack.without != CGROUP.name:
            return []
        return [library(CGROUP_HOST), call("start_cgroup_mover", *self.spec.environment["neutral_cgroups"])]

    def unconfining_options(self) -> list[str]:
        """Return the options of `docker run`, which Podman takes too, that leave out seccomp or AppArmor."""
        without = self.spec.stack.without
        return [f"--security-opt={without}=unconfined"] if without in (SECCOMP.name, APPARMOR.name) else []

    def check_removal(self, observation: Observation) -> None:
        """Raise StackMismatchError if the container still has the mechanism that its stack must be without."""
        without = self.spec.stack.without
        if without == CGROUP.name and observation.values.get("cgroups") != "left":
            raise StackMismatchError("cgroup", "that of a native process", "the container's")
        if without in (SECCOMP.name, APPARMOR.name) and observation.summary().get(without):
            raise StackMismatchError(f"{without} profile", "off", "attached")

    def hides_host_cache(self, observation: Observation) -> bool:
        return self.is_sandboxed(observation) or self._works_on_fuse(observation)

    def hides_cpu_time(self, observation: Observation) -> bool:
        return not self.has_host_agent and self.hides_host_cache(observation)

    def _works_on_fuse(self, observation: Observation) -> bool:
        return observation.mounts.get("/work", observation.mounts.get("/")) == "fuse.fuse-overlayfs"

    def flags(self, observation: Observation) -> Iterator[Flag]:
        stack = self.spec.stack
        environment = self.spec.environment
        if self.is_sandboxed(observation):
            if (stack.cpus or stack.memory) and not self.has_host_agent:
                detail = "The container has a kernel of its own, which hides its limits."
                yield flags.LIMITS_NOT_OBSERVED.about(stack.name, detail)
            if stack.storage == "layer" and observation.mounts.get("/") == "overlay":
                detail = "The container's own kernel keeps its layer, and need not write it to the disk when asked to."
                yield flags.OTHER_FILESYSTEM.about(stack.name, detail)
            return
        size = int(observation.values.get("work_size", 0))
        place = self.place_known_by_size(observation)
        if size and place and not math.isclose(size, environment["data"]["size"], rel_tol=0.01):
            detail = f"The container's {place} is on another filesystem than layercost_data_dir."
            yield flags.OTHER_FILESYSTEM.about(stack.name, detail)

    def place_known_by_size(self, observation: Observation) -> str | None:
        """Return the storage variant of /work if only its size can show which disk it lies on, and else None.

        An overlay reports the size of the disk beneath it.
        """
        return "layer" if observation.mounts.get("/work", observation.mounts["/"]) == "overlay" else None

    def is_sandboxed(self, observation: Observation) -> bool:
        """Whether the container has a kernel of its own, as under gVisor or Kata. That hides the host's limits."""
        return bool(observation.values["kernel"] != self.spec.environment["kernel"])

    def has_host_network(self, observation: Observation) -> bool:
        return bool(set(observation.addresses) & set(self.spec.environment["addresses"]))

    def observed_storage(self, observation: Observation) -> str:
        """Return the storage variant that the container had, from the mark in its /work or from its mounts."""
        if mark := observation.values.get("storage"):
            return "bind" if mark == "data_dir" else mark
        if "/work" not in observation.mounts:
            return "volatile layer, which ignores fsync" if "volatile_root" in observation.values else "layer"
        return "tmpfs" if observation.mounts["/work"] == "tmpfs" else f"an unknown {observation.mounts['/work']} mount"

    def network_by_addresses(self, observation: Observation) -> str:
        """Return the network variant that the container's addresses show: host, macvlan, nat or none."""
        if self.has_host_network(observation):
            return "host"
        if self.macvlan_address in observation.addresses:
            return "macvlan"
        return "nat" if observation.addresses else "none"

    @property
    def macvlan_address(self) -> str:
        return (self.spec.host.macvlan_address or "").partition("/")[0]

    @property
    def address(self) -> str:
        return self.macvlan_address if self.spec.stack.network == "macvlan" else super().address

    def verified_variants(self, observation: Observation, network: str) -> dict[str, Any]:
        """Return the observed storage and `network`. Raises StackMismatchError if the stack is not the planned one."""
        self.check_removal(observation)
        stack = self.spec.stack
        observed = {"storage": self.observed_storage(observation), "network": network}
        for what, planned in (("storage", stack.storage or "layer"), ("network", stack.network or "none")):
            if observed[what] != planned:
                raise StackMismatchError(what, planned, observed[what])
        return observed

    def verified_limits(self, observation: Observation) -> dict[str, Any]:
        """Return the observed limits on CPUs and memory. Raises StackMismatchError if a planned one differs."""
        stack = self.spec.stack
        limits = {"cpus": _observed_cpus(observation), "memory": _observed_memory(observation)}
        for what, limit in (("cpus", stack.cpus), ("memory", stack.memory)):
            # The kernel rounds memory down to whole pages.
            if limit and not math.isclose(limits[what] or 0, limit, rel_tol=0.011):
                raise StackMismatchError(f"{what} limit", limit, limits[what] or "not set")
        return limits


def _observed_cpus(observation: Observation) -> float | None:
    """Return the container's CPU limit, from the files of cgroup v2 or v1, or None if it has none."""
    version_1 = f"{observation.values.get('cpu_quota')} {observation.values.get('cpu_period')}"
    quota, __, period = observation.values.get("cpu_max", version_1).partition(" ")
    return int(quota) / int(period) if quota.isdigit() and period.isdigit() else None


def _observed_memory(observation: Observation) -> float | None:
    """Return the container's memory limit in bytes, or None if it has none."""
    limit = observation.values.get("memory_max", "")
    # cgroup v1 says "no limit" with a number near 2**63.
    return int(limit) if limit.isdigit() and int(limit) < 1 << 62 else None
