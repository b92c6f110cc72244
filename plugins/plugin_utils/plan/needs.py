"""What a plan needs of each host: what to provision, and the memory, disk and time that it takes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeVar

from .model import Host, Plan, Series, guests_on

T = TypeVar("T")

# Rough allowances, for estimates only.
CONTAINER_START_SECONDS = 0.5
SERVER_START_SECONDS = 0.2
ENGINE_SECONDS = 0.05
# Pausing a guest takes no time. One with all of the host's memory is restored from disk, and saved again.
GUEST_SWITCH_SECONDS = 15
TOOLBOX_BYTES = 140 << 20


@dataclass
class DaemonNeeds:
    docker_host: str
    storage_driver: str | None
    toolboxes: list[str] = field(default_factory=list)
    storage: list[str] = field(default_factory=list)
    networks: list[str] = field(default_factory=list)


@dataclass
class HostNeeds:
    toolboxes: list[str] = field(default_factory=list)
    daemons: list[DaemonNeeds] = field(default_factory=list)
    drops_caches: bool = False
    has_remote_client: bool = False
    # The targets and clients on this host that are virtual machines of the user's.
    guests: int = 0
    # Each set of the lab's own guests here that one trial needs running.
    together: list[list[str]] = field(default_factory=list)
    memory: int = 0
    data: int = 0

    @property
    def disk(self) -> int:
        """One trial's data, each toolbox, and each daemon's image of it."""
        copies = len(self.toolboxes) + sum(len(daemon.toolboxes) for daemon in self.daemons)
        return self.data + copies * TOOLBOX_BYTES


def needs_by_host(plan: Plan) -> dict[str, HostNeeds]:
    needs = {name: HostNeeds() for name in plan.hosts}
    for host in plan.hosts.values():
        needs[host.lease_host].guests += host.lease_host != host.name and not host.guest
    for series in plan.series:
        workload, stack = plan.workload(series), series.fields
        hosts = plan.hosts_of(series)
        for host in hosts:
            _include(needs[host.name].toolboxes, workload.toolbox)
            _include(needs[host.name].together, sorted(guest.name for guest in guests_on(host.name, hosts)))
        target = needs[stack.target]
        target.has_remote_client |= bool(stack.remote_client)
        target.memory = max(target.memory, stack.memory_for(workload))
        target.data = max(target.data, 0 if stack.storage == "tmpfs" else workload.disk)
        for name in (stack.target, plan.hosts[stack.target].lease_host):
            needs[name].drops_caches |= workload.drop_caches
        if stack.runtime == "docker":
            daemon = _daemon(target, plan.hosts[stack.target].daemon(stack.storage_driver), stack.storage_driver)
            _include(daemon.toolboxes, workload.toolbox)
            _include(daemon.storage, stack.storage)
            _include(daemon.networks, stack.network)
    return needs


def lab_links(plan: Plan, host: Host) -> dict[str, Any]:
    """What a host in the local lab needs for guests: a way in to its own, and routes to its neighbours'."""
    routed = (other for other in plan.hosts.values() if other.hypervisor and other.hypervisor.network == "routed")
    return {
        "guest_addresses": [guest.address for guest in plan.guests_of(host.name)],
        "routes": [
            {"subnet": other.hypervisor_or_fail.subnet, "via": other.address}
            for other in routed
            if other.netns and other.name != host.name and plan.guests_of(other.name)
        ],
    }


def estimated_seconds(plan: Plan, series: Series) -> float:
    """Of one trial, on hardware of which nothing is known."""
    workload = plan.workload(series)
    container = 0 if series.fields.runtime == "native" else CONTAINER_START_SECONDS
    server = SERVER_START_SECONDS if workload.server_on else 0
    guest = plan.hosts[series.fields.target].guest
    switch = GUEST_SWITCH_SECONDS if guest and guest.memory is None else 0
    return workload.seconds + container + server + switch + ENGINE_SECONDS


def estimated_run_seconds(plan: Plan) -> float:
    """Machines work side by side, so the busiest decides. It is also busy as another's client."""
    busy: dict[str, float] = {}
    for series in plan.series:
        for machine in {host.machine for host in plan.hosts_of(series)}:
            busy[machine] = busy.get(machine, 0) + plan.rounds * estimated_seconds(plan, series)
    return max(busy.values())


def _daemon(needs: HostNeeds, docker_host: str, storage_driver: str | None) -> DaemonNeeds:
    if all(daemon.docker_host != docker_host for daemon in needs.daemons):
        needs.daemons.append(DaemonNeeds(docker_host, storage_driver))
    return next(daemon for daemon in needs.daemons if daemon.docker_host == docker_host)


def _include(items: list[T], item: T | None) -> None:
    if item and item not in items:
        items.append(item)
