"""A container that the trial's own shell starts, with an agent beside it on the host."""

from __future__ import annotations

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from ...common import names
from ...remote.script import assignments, call, library
from ..base import Observation, StackMismatchError
from ..container import Container
from . import AGENT, LAUNCH


class DaemonlessContainer(Container):
    """The base class of those containers. Their output goes straight to the slot's pipes."""

    has_host_agent = True
    # The runtime's file with the functions that agent.sh asks for.
    agent_library: ClassVar[Path]

    @abstractmethod
    def start(self) -> str:
        """Return the shell command that runs the container in the foreground. Its directory is the slot."""

    def agent_variables(self) -> dict[str, str]:
        """Return the variables that `agent_library` reads."""
        return {}

    def command(self) -> str:
        spec = self.spec
        variables = {
            "name": spec.name,
            "toolbox": spec.toolbox_root,
            "data_set": spec.mounts.get(names.DATA_MOUNT, ""),
            "host_cpus": spec.environment["allowed_cpus"],
            "neutral_cgroups": " ".join(spec.environment["neutral_cgroups"]),
            **self.agent_variables(),
        }
        libraries = map(library, (LAUNCH, AGENT, self.agent_library))
        return "\n".join([*assignments(variables), *libraries, *self.cgroup_mover(), f"run_container {self.start()}"])

    def first_calls(self) -> list[str]:
        return [*super().first_calls(), call("use_agent", names.PIPES_MOUNT)]

    @property
    def mounts(self) -> dict[str, str]:
        """The host's directories that the container gets beside /work, by their paths in it."""
        return {**self.spec.mounts, names.PIPES_MOUNT: f"{self.spec.slot}/pipes"}

    @property
    def listen_address(self) -> str:
        # In a namespace of its own the container has one interface, and its port is published on the lab address alone.
        return self.address if self.spec.stack.network in ("host", "macvlan") else "0.0.0.0"

    def check_manager(self, observation: Observation, expected: str) -> None:
        """Raise StackMismatchError unless that container manager has started the process, on the host's kernel."""
        if observation.values.get("manager") != expected:
            raise StackMismatchError("runtime", expected, observation.values.get("manager") or "unknown")
        if self.is_sandboxed(observation):
            raise StackMismatchError("kernel", "the host's", observation.values["kernel"])
