"""What a host and its guests are, as ESXi says it."""

from __future__ import annotations

import json
import re
from dataclasses import asdict
from typing import Any

from ....common import names
from ...base import GuestState, HostState
from . import devices
from .api import vim
from .checkpoint import CHECKPOINT
from .create import NOTES
from .machines import UNITS, Machine
from .site import Site
from .store import split

ARCHITECTURE = "x86_64"
_VIRTUAL_HARDWARE = r"VMware|QEMU|KVM|Xen|VirtualBox|Virtual Machine"


def inspect(site: Site, *domains: str) -> None:
    summary, ours = site.session.summary, site.machines.ours
    cpus = list(range(summary.hardware.numCpuThreads))
    stored = {name for name in site.store.names_in(site.store.pool) or () if name.startswith(names.DOMAIN_PREFIX)}
    found = HostState(
        architecture=ARCHITECTURE,
        cpus=cpus,
        online=cpus,
        memory=site.memory_for_guests,
        version=summary.config.product.fullName,
        states={name: machine.state for name, machine in ours.items()},
        foreign=site.machines.foreign,
        stored=sorted(stored | set(ours)),
        found={domain: _found(site, ours[domain]) for domain in domains if domain in ours},
    )
    site.reply.files["inspect"] = json.dumps(asdict(found)).encode()


def describe_host(site: Site) -> None:
    summary, datastore = site.session.summary, site.session.datastore.summary
    hardware, product = summary.hardware, summary.config.product
    model = f"{hardware.vendor} {hardware.model}".strip()
    described = {
        "boot_id": str(summary.runtime.bootTime),
        "os": product.fullName,
        "kernel": f"VMkernel {product.version} build {product.build}",
        "architecture": ARCHITECTURE,
        "hardware": model,
        "cpu": hardware.cpuModel,
        "cpus": hardware.numCpuThreads,
        "memory": hardware.memorySize,
        "is_nested": bool(re.search(_VIRTUAL_HARDWARE, model)),
        "data": {
            "path": site.store.pool,
            "device": datastore.name,
            "source": datastore.url,
            "filesystem": datastore.type,
            "size": datastore.capacity,
            "free": datastore.freeSpace,
        },
    }
    site.reply.files["host"] = json.dumps(described).encode()


def _found(site: Site, machine: Machine) -> GuestState:
    notes = site.store.read_note(f"{machine.directory}/{NOTES}")
    config, disks = machine.vm.config, machine.disks
    # A guest that lacks either disk counts as having none.
    data = disks["data"] if disks.keys() == UNITS.keys() else None
    nic = next(iter(machine.devices(vim.vm.device.VirtualEthernetCard)), None)
    datastore = split(data.backing.fileName if data else machine.directory)[0]
    settings = dict.fromkeys(("system", "release", "image", "preallocation")) | notes.get("settings", {})
    settings |= {
        "accelerator": "vmware",
        "machine_type": config.version,
        "cpus": config.hardware.numCPU,
        "memory": config.hardware.memoryMB << 20,
        "is_memory_reserved": bool(config.memoryReservationLockedToMax),
        "is_limited": any(each.limit not in (None, -1) for each in (config.cpuAllocation, config.memoryAllocation)),
        "pinning": list(config.cpuAffinity.affinitySet) if config.cpuAffinity else [],
        "datastore": datastore,
        "disk_size": data.capacityInKB << 10 if data else 0,
        "disk_bus": _model(machine.controller, vim.vm.device.ParaVirtualSCSIController, "pvscsi"),
        # ESXi has no cache of its guests' disks.
        "disk_cache": "none",
        "nic_model": _model(nic, vim.vm.device.VirtualVmxnet3, "vmxnet3"),
        "mac": nic.macAddress if nic else None,
        "network": "bridge",
        "port_group": devices.port_group_of(site.session, nic) if nic else None,
    }
    return GuestState(
        settings=settings,
        device=datastore,
        is_allocated=bool(data) and getattr(disks["data"].backing, "thinProvisioned", True) is not True,
        creation_hash=notes.get("birth"),
        definition=notes.get("definition"),
        contents=site.store.read_note(f"{machine.directory}/{CHECKPOINT}").get("contents"),
    )


def _model(device: Any, usual: Any, name: str) -> str | None:
    if device is None:
        return None
    return name if isinstance(device, usual) else type(device).__name__.rpartition(".")[2]
