"""What the engine asks of a runtime."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from ..common.errors import LabError
from ..common.names import DATA_MOUNT, TOOLBOX_DIR
from ..common.units import cpu_set
from ..model.flags import Flag
from ..model.plan import Cluster, Host, Stack
from ..remote.script import call
from ..remote.steps import Command, Operation


class StackMismatchError(LabError):
    """The process did not run on the stack that the plan names."""

    def __init__(self, what: str, planned: object, observed: object) -> None:
        super().__init__(f"The stack is not the planned one: its {what} should be {planned}, and is {observed}.")


@dataclass(frozen=True)
class ProcessSpec:
    """Where and how one process of a trial runs. `environment` is what was observed on its host before the run."""

    name: str
    host: Host
    environment: Mapping[str, Any]
    stack: Stack
    toolbox: str
    # The ports that a server listens on, as in 80/tcp.
    ports: Sequence[str] = ()
    # The host's directories that the process sees read-only, by the path below names.MOUNT_DIR at which it sees each.
    mounts: Mapping[str, str] = field(default_factory=dict)
    cluster: Cluster | None = None
    # The host's CPUs that the process is pinned to. Empty if it may use all.
    cpus: Sequence[int] = ()

    @property
    def cpu_list(self) -> str:
        """`cpus` as taskset and cgroups take them."""
        return ",".join(map(str, self.cpus))

    @property
    def toolbox_root(self) -> str:
        """The directory of the unpacked toolbox on the process's host."""
        return f"{self.host.state_dir}/{TOOLBOX_DIR}/{self.environment['toolboxes'][self.toolbox]['name']}"

    @property
    def slot(self) -> str:
        """The process's directory on its host, as engine/shell/process.sh names it."""
        return f"{self.host.lease_dir}/layercost-processes/{self.name.removeprefix('layercost-')}"


@dataclass
class Observation:
    """The stack as the process observed it from the inside.

    `mounts` has the filesystem of each mount point, and `addresses` leaves out loopback.
    """

    values: dict[str, str] = field(default_factory=dict)
    mounts: dict[str, str] = field(default_factory=dict)
    addresses: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, stderr: str) -> Observation:
        """Parse the `@seen` lines that engine/shell/entry.sh writes to a process's standard error."""
        observation = cls()
        for line in stderr.splitlines():
            match line.split(" ", 2):
                case ["@seen", "mount", mount]:
                    point, __, filesystem = mount.partition(" ")
                    observation.mounts[point] = filesystem
                case ["@seen", "address", address] if not address.startswith("127."):
                    observation.addresses.append(address.partition("/")[0])
                case ["@seen", key, value]:
                    observation.values.setdefault(key, value)
        if "kernel" not in observation.values:
            raise LabError("The runtime never entered the toolbox, so nothing is known of the stack.")
        return observation

    def summary(self) -> dict[str, Any]:
        """Return the part of the observation that the journal keeps under every runtime."""
        profile = self.values.get("apparmor", "unconfined")
        confinement = {} if profile.endswith(("unconfined", "(unconfined)")) else {"apparmor": profile}
        return confinement | {
            "root_filesystem": self.mounts.get("/"),
            "work_filesystem": self.mounts.get("/work", self.mounts.get("/")),
            "allowed_cpus": self.values.get("pinned_cpus", self.values.get("allowed_cpus")),
            "seccomp": self.values.get("seccomp", "0") != "0",
        }


class Runtime(ABC):
    """One process of a trial: the shell text that starts and removes it, and the check of its stack."""

    # The shortest turn of which waking the process, and what its runtime does afterwards, are only a small part.
    least_turn_seconds: float = 0

    def __init__(self, spec: ProcessSpec) -> None:
        self.spec = spec

    @abstractmethod
    def command(self) -> str:
        """Return shell text that runs the toolbox's `sh` on standard input, in the foreground, with /work in place."""

    @abstractmethod
    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        """Return what was observed, for the journal. Raises StackMismatchError if that is not the planned stack."""

    @abstractmethod
    def remove(self) -> str:
        """Return shell text that removes what is left, data included, once the command's process group is killed."""

    @property
    def can_mount_slot(self) -> bool:
        """Whether the process can be given a directory in its slot, which only the host's root may enter."""
        return True

    @property
    def pins_from_outside(self) -> bool:
        """Whether `command` confines the process to `spec.cpus`. Otherwise the process pins itself, from the inside.

        That has no effect under a kernel of the container's own.
        """
        return False

    def hides_cpu_time(self, observation: Observation) -> bool:
        """Whether the process has helper programs whose CPU time a benchmark cannot ask for."""
        return False

    def hides_host_cache(self, observation: Observation) -> bool:
        """Whether /work is served through the host's page cache, which the process can neither bypass nor empty."""
        return False

    def restoring_call(self) -> str:
        """Return the call of engine/shell/entry.sh that copies the workload's data set into the working directory."""
        return call("restore", DATA_MOUNT)

    def first_calls(self) -> list[str]:
        """Return the calls of functions in engine/shell/entry.sh that run in the toolbox before anything is written."""
        return []

    def flags(self, observation: Observation) -> Iterator[Flag]:
        """Yield the flags of a process that `verify` has passed. Their subject is the stack's name."""
        yield from ()

    def interruption(self) -> str | None:
        """Return why the runtime ended the process, or None if it did not."""
        return None

    def check_scheduling(self, observation: Observation) -> None:
        """Raise StackMismatchError if the process has another priority or scheduling policy, or lacks some CPUs.

        A stack with `engine_args` may have asked for that, so it is not checked.
        """
        if self.spec.stack.engine_args:
            return
        for what in ("nice", "policy"):
            if observation.values.get(what) != "0":
                raise StackMismatchError(f"scheduling {what}", 0, observation.values.get(what))
        allowed = observation.values.get("allowed_cpus", "")
        host_cpus = self.spec.environment["allowed_cpus"]
        if not cpu_set(allowed) >= cpu_set(host_cpus):
            raise StackMismatchError("set of CPUs", host_cpus, allowed)

    def watch(self, moment: str) -> list[Command]:
        """Return the commands for a server's host "before" or "after" the measurement. `verify` gets their facts."""
        return []

    def await_reachable(self, client_host: str) -> list[Command]:
        """Return the commands for a client's host that wait until this server can be reached from there."""
        return []

    @property
    def listen_address(self) -> str:
        """The address that the server binds to."""
        return self.address

    @property
    def address(self) -> str:
        """The address at which a client reaches the server."""
        return self.spec.host.address or ""


class TrialHooks:
    """What the controller does for a runtime around one attempt at a trial. By default it does nothing."""

    # The seconds that the hooks may wait, beyond the trial's time limit.
    extra_seconds: int = 0

    def prime(self) -> list[Operation]:
        """Warm the runtime up, for a workload that times how long it takes to start a process."""
        return []

    def clear(self) -> list[Operation]:
        """Remove what a run that died has left, before the trial's first command."""
        return []

    def start(self) -> list[Operation]:
        """Create what the processes need before they can run."""
        return []

    def start_replicas(self) -> list[Operation]:
        """For a stack with replicas: start the first ones, once each target has their script, and wait for them."""
        return []

    def before_load(self) -> list[Operation]:
        """For a stack with replicas: get ready for the measured load, after the warm-up."""
        return []

    def end_replicas(self) -> list[Operation]:
        """For a stack with replicas: end them, once their logs have been fetched. It must run after a failure too."""
        return []

    def end(self) -> list[Operation]:
        """Remove what `start` has created, while the trial still holds its leases."""
        return []

    def guard(self) -> AbstractContextManager[None]:
        """Return a context around the attempt, which cleans up even if the attempt is interrupted."""
        return nullcontext()
