"""What a plan needs of one host. plan/needs.py works it out."""

from __future__ import annotations

from dataclasses import dataclass, field

from .plan import Cluster

TOOLBOX_BYTES = {"core": 140 << 20}
OTHER_TOOLBOX_BYTES = 400 << 20


@dataclass
class DaemonNeeds:
    docker_host: str
    storage_driver: str | None
    toolboxes: list[str] = field(default_factory=list)
    storage: list[str] = field(default_factory=list)
    networks: list[str] = field(default_factory=list)


@dataclass
class NodeNeeds:
    cluster: Cluster
    toolboxes: list[str] = field(default_factory=list)
    storage: list[str] = field(default_factory=list)


@dataclass
class HostNeeds:
    toolboxes: list[str] = field(default_factory=list)
    # By family, the container images that workloads name; and by digest, the paths of their files.
    images: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    daemons: list[DaemonNeeds] = field(default_factory=list)
    # Of a host that runs pods, or the lab's own control plane.
    pods: NodeNeeds | None = None
    drops_caches: bool = False
    has_remote_client: bool = False
    # The targets and clients on this host that are virtual machines of the user's.
    guests: int = 0
    # Each set of the lab's own guests here that one trial needs running.
    together: list[list[str]] = field(default_factory=list)
    # Of the largest trial, and of the largest single instance.
    memory: int = 0
    instance_memory: int = 0
    # What the largest trial writes to the storage under test.
    data: int = 0
    # The keys of the data sets that are loaded here, and the most that they take at one time.
    data_sets: list[str] = field(default_factory=list)
    loaded: int = 0

    @property
    def disk(self) -> int:
        """The data sets, one trial's data, each toolbox, and each daemon's image of it."""
        copies = [*self.toolboxes, *(family for daemon in self.daemons for family in daemon.toolboxes)]
        # containerd keeps an image both packed and unpacked.
        copies += 2 * self.pods.toolboxes if self.pods else []
        return self.loaded + self.data + sum(TOOLBOX_BYTES.get(family, OTHER_TOOLBOX_BYTES) for family in copies)
