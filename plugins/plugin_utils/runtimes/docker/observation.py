"""Observing a host's Docker daemons before a run: the commands, and what their facts become in the environment."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...model.plan import Host
from ...remote.directories import read_directory
from ...remote.steps import Command
from . import LAYERS, OBSERVE, objects
from .needs import DaemonNeeds
from .requirements import ignored_limits


def observe_daemon(host: Host, index: int, daemon: DaemonNeeds) -> Iterator[Command]:
    """Yield the commands that check one daemon's images, volumes and networks. Their facts start with `dockerINDEX`."""

    def command(name: str, *arguments: object) -> Command:
        return Command(host.name, name, arguments, (LAYERS, OBSERVE))

    yield command("observe_daemon", index, daemon.docker_host)
    for family in daemon.toolboxes:
        yield command("observe_image", family)
    for storage in daemon.storage:
        if storage in objects.VOLUMES:
            yield command("observe_volume", storage, objects.VOLUMES[storage])
    if "data_container" in daemon.storage:
        yield command("observe_data_container", objects.DATA_CONTAINER)
    for network in daemon.networks:
        if network in objects.NETWORKS:
            yield command("observe_network", objects.NETWORKS[network], objects.NETWORK_DRIVERS[network])


def read_daemon(facts: Mapping[str, str], index: int, daemon: DaemonNeeds) -> dict[str, Any]:
    """Return what run.json stores of a daemon. That leaves out the proxy and registry settings of `docker info`."""
    prefix = f"docker{index}"
    info = json.loads(facts[f"{prefix}.info"])
    security = info.get("SecurityOptions") or []
    volumes = [storage for storage in daemon.storage if storage in objects.VOLUMES]
    return {
        "version": facts[f"{prefix}.version"],
        "storage_driver": info.get("Driver"),
        "image_store": "containerd" if "snapshotter" in str(info.get("DriverStatus")) else "classic",
        "cgroup": f"{info.get('CgroupDriver')} v{info.get('CgroupVersion') or 1}",
        "default_runtime": info.get("DefaultRuntime"),
        "runtimes": sorted(info.get("Runtimes") or ()),
        "ignored_limits": ignored_limits(info),
        "security_options": security,
        "selinux": any("selinux" in option for option in security),
        "data": read_directory(facts, f"{prefix}.data"),
        "layers": read_directory(facts, f"{prefix}.layers"),
        "volumes": {storage: read_directory(facts, f"{prefix}.{storage}") for storage in volumes},
        "images": {family: facts[f"{prefix}.image.{family}"] for family in daemon.toolboxes},
    }
