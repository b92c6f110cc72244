"""What the engine and the role `guest` ask of a hypervisor. Guests go by the names of their domains."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..model.plan import Host
from ..remote.script import Reply
from ..remote.steps import Steps

# Saving the memory of a large guest to a slow disk, or writing its data disk in full.
TIMEOUT = 3600
SHUTDOWN_SECONDS = 90


@dataclass(frozen=True)
class GuestState:
    """One of the lab's guests, as its host has it."""

    # Under the names of the plan's Guest, with `accelerator`, `release` and `image` beside them.
    settings: dict[str, Any]
    # The device that holds its data disk, and whether all of that disk is allocated.
    device: str | None
    is_allocated: bool
    # What the role noted when it made the disks, defined the domain, and took the checkpoint.
    creation_hash: str | None
    definition: str | None
    contents: str | None


@dataclass(frozen=True)
class HostState:
    architecture: str
    cpus: list[int]
    online: list[int]
    memory: int
    # Why the hypervisor did not answer.
    unreachable_reason: str | None = None
    version: str | None = None
    # Each guest of the lab: running, paused, saved or off.
    states: dict[str, str] = field(default_factory=dict)
    foreign: list[str] = field(default_factory=list)
    # The guests that have files here, whether or not they are defined.
    stored: list[str] = field(default_factory=list)
    found: dict[str, GuestState] = field(default_factory=dict)


class Provider(ABC):
    """Each operation raises LabError with the cause. Its reply has the fact `changed` if it changed something."""

    # That of its directory of tasks in the role `guest`.
    name: ClassVar[str]
    # Otherwise it saves a guest to disk wherever it is asked to pause it.
    can_pause: ClassVar[bool] = True

    def __init__(self, host: Host) -> None:
        self.host = host

    @abstractmethod
    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> str:
        """A trial's call that leaves only the wanted guests running. The others are paused if named, else saved."""

    @abstractmethod
    def check(self, wanted: Collection[str]) -> str:
        """A trial's call that fails unless just the wanted guests run."""

    @abstractmethod
    def halt(self, domain: str, seconds: int) -> str:
        """A trial's call that shuts a running guest down in good order, or fails."""

    @abstractmethod
    def boot(self, domain: str, first: str) -> str:
        """A trial's call that powers a halted guest on. The command `first` runs at the last moment before that."""

    @abstractmethod
    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        """The host, and the details of these guests."""

    @abstractmethod
    def start(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        """Boot or wake a guest. Others of the lab, except the spared, are saved to disk if it needs their memory."""

    @abstractmethod
    def pause(self, domain: str) -> Steps[Reply]: ...

    @abstractmethod
    def shut_down(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]: ...

    @abstractmethod
    def take_checkpoint(self, domain: str, contents: str) -> Steps[Reply]: ...

    @abstractmethod
    def restore_checkpoint(self, domain: str, preallocation: str) -> Steps[Reply]:
        """Leaves the guest off."""

    @abstractmethod
    def remove(self, domain: str) -> Steps[Reply]: ...

    @abstractmethod
    def discard(self, domain: str) -> Steps[Reply]:
        """Remove a guest's files without asking the hypervisor."""

    @abstractmethod
    def console(self, domain: str) -> Steps[tuple[bool, str]]:
        """Whether the guest runs, and the end of its serial console."""

    @abstractmethod
    def paths(self, domain: str) -> dict[str, str]:
        """Where the role's tasks put a guest's files."""
