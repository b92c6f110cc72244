"""What a plan needs of one host. plan/needs.py works it out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

# The size of an unpacked toolbox, for estimates.
TOOLBOX_BYTES = {"core": 140 << 20}
OTHER_TOOLBOX_BYTES = 400 << 20


@dataclass
class RuntimeNeeds:
    """What one runtime needs on a host. A runtime adds its fields in a subclass, and its role gets them as a dict."""

    def toolbox_copies(self) -> list[str]:
        """Return a toolbox's family for each further copy of it that the runtime keeps, such as an image."""
        return []


@dataclass
class HostNeeds:
    """What provisioning must give a host, and how much of its memory and disk the trials take."""

    # The families of the toolboxes.
    toolboxes: list[str] = field(default_factory=list)
    # Maps a toolbox's family to the container image that a workload names for it.
    images: dict[str, str] = field(default_factory=dict)
    # Maps the digest of each of the workloads' files to its path.
    files: dict[str, str] = field(default_factory=dict)
    # The runtimes that must be provisioned here, by name.
    runtimes: dict[str, RuntimeNeeds] = field(default_factory=dict)
    drops_caches: bool = False
    has_remote_client: bool = False
    # Whether it runs clients in a network namespace.
    has_client_namespace: bool = False
    # The number of targets and clients on this host that are virtual machines of the user's.
    guests: int = 0
    # Each set of the lab's own guests here that one trial needs running.
    together: list[list[str]] = field(default_factory=list)
    # The bytes of memory of the largest trial, and of the largest single instance.
    memory: int = 0
    instance_memory: int = 0
    # The bytes that the largest trial writes to the storage under test.
    data: int = 0
    # The keys of the data sets that are loaded here, and the most bytes that they take at one time.
    data_sets: list[str] = field(default_factory=list)
    loaded: int = 0

    @property
    def disk(self) -> int:
        """The bytes of disk for the data sets, one trial's data, and every copy of every toolbox."""
        copies = list(self.toolboxes)
        for runtime in self.runtimes.values():
            copies += runtime.toolbox_copies()
        return self.loaded + self.data + toolbox_bytes(copies)


@dataclass(frozen=True)
class DiskUse:
    """So many bytes that the lab will write to a directory. `directory` has the keys of remote/directories.py."""

    directory: Mapping[str, Any]
    size: int
    # For messages: what the bytes are for, and the clause that says how the user puts them elsewhere.
    purpose: str
    remedy: str
    # Whether they are the files of a trial, of which only one runs at a time.
    is_measured: bool = False


def toolbox_bytes(families: Iterable[str]) -> int:
    """Return about how many bytes one unpacked toolbox of each of these families takes in all."""
    return sum(TOOLBOX_BYTES.get(family, OTHER_TOOLBOX_BYTES) for family in families)


def include(items: list[T], item: T | None) -> None:
    """Append an item to a list of needs, unless it is empty or already there."""
    if item and item not in items:
        items.append(item)
