"""What the engine and the role `guest` ask of a hypervisor.

A guest is named by its domain, which is its name on the hypervisor, such as layercost-vm1.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..model.plan import Host
from ..model.topology import Core
from ..remote.script import Reply
from ..remote.steps import Command, Steps

# The seconds for one operation: enough to save a large guest's memory to a slow disk, or to write its data disk.
TIMEOUT = 3600
# The seconds that a guest gets to shut down by itself, before its power is cut.
SHUTDOWN_SECONDS = 90


@dataclass(frozen=True)
class GuestState:
    """One of the lab's guests, as its hypervisor reports it."""

    # Its settings, under the names of the plan's Guest, with `accelerator`, `release` and `image` beside them.
    # The accelerator is None if only the guest itself can tell.
    settings: dict[str, Any]
    # The host's device that holds the data disk, and whether all of that disk is allocated.
    device: str | None
    is_allocated: bool
    # A hash of all that the guest reads only at its first boot. If it changes, the guest is made anew.
    creation_hash: str | None
    # What the role recorded when it last defined the guest.
    definition: str | None
    # What the role recorded about the checkpoint's contents. None if the guest has no checkpoint yet.
    contents: str | None


@dataclass(frozen=True)
class HostState:
    """A hypervisor's host and its guests, as the hypervisor reports them."""

    architecture: str
    # The numbers of the CPUs that the host's own processes may use, and of all that are online. A cloud names none.
    cpus: list[int]
    online: list[int]
    # In bytes. It is 0 for a cloud.
    memory: int
    # Why the hypervisor did not answer, if it did not.
    unreachable_reason: str | None = None
    version: str | None = None
    # The state of each of the lab's guests: running, paused, saved or off.
    states: dict[str, str] = field(default_factory=dict)
    # The virtual machines that the lab did not make.
    foreign: list[str] = field(default_factory=list)
    # The guests that have files here, whether or not they are defined.
    with_files: list[str] = field(default_factory=list)
    # The details of those guests that were asked about, if they exist.
    details: dict[str, GuestState] = field(default_factory=dict)
    # The cores of the online CPUs, and the CPU's flags. Only a provider that tunes its guests needs them.
    cores: list[Core] = field(default_factory=list)
    cpu_flags: list[str] = field(default_factory=list)


class Provider(ABC):
    """The driver for the guests of one host.

    The first four methods return a command that becomes part of a trial. The others are work of their own:
    each raises LabError with the cause of a failure, and its reply has the fact `changed` if it changed something.
    """

    # If not, it saves a guest to disk wherever it is asked to pause it.
    can_pause: ClassVar[bool] = True

    def __init__(self, host: Host) -> None:
        self.host = host

    @abstractmethod
    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> Command:
        """Leave only the wanted guests running. The others are paused if they are in `paused`, and else saved.

        The command says the fact `started.DOMAIN` for each guest that it boots or restores.
        """

    @abstractmethod
    def check(self, wanted: Collection[str]) -> Command:
        """Fail the trial unless exactly the wanted guests run."""

    @abstractmethod
    def halt(self, domain: str, seconds: int) -> Command:
        """Shut a running guest down in good order, or fail the trial."""

    @abstractmethod
    def boot(self, domain: str, first: Command) -> Command:
        """Power a halted guest on. The command `first` runs at the last moment before that, to note the time."""

    @abstractmethod
    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        """Return the state of the host, with the details of these guests."""

    @abstractmethod
    def start(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        """Boot or wake a guest. If it needs their memory, the lab's guests outside `keep_running` are saved to disk."""

    @abstractmethod
    def pause(self, domain: str) -> Steps[Reply]:
        """Stop a running guest's CPUs."""

    @abstractmethod
    def shut_down(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        """Turn a guest off. One that is paused or saved is woken first, as by `start`, so that it can end cleanly.

        Its disks must keep their contents, since a run restarts its guests between boots.
        """

    @abstractmethod
    def take_checkpoint(self, domain: str, contents: str) -> Steps[Reply]:
        """Keep a copy of a running guest's disks. `inspect` later returns the text `contents`."""

    @abstractmethod
    def restore_checkpoint(self, domain: str, preallocation: str) -> Steps[Reply]:
        """Bring a guest's disks back to its checkpoint. The guest is then off, or in a cloud may be booting."""

    @abstractmethod
    def remove(self, domain: str) -> Steps[Reply]:
        """Remove a guest and its files."""

    @abstractmethod
    def discard(self, domain: str) -> Steps[Reply]:
        """Remove a guest's files without asking the hypervisor, which does not answer."""

    @abstractmethod
    def console(self, domain: str) -> Steps[tuple[bool, str]]:
        """Return whether the guest runs, and the end of its serial console."""

    @abstractmethod
    def paths(self, domain: str) -> dict[str, str]:
        """Return where the provider's role puts a guest's files. The role gets this as `guest_info.places`."""
