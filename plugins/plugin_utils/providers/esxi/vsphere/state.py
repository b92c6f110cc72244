"""The calls that report the state of a host and its guests. providers/base.py explains the fields of both."""

from __future__ import annotations

import json
import re
from dataclasses import asdict
from typing import Any

from ....common import names
from ...base import GuestState, HostState
from . import devices
from .api import vim
from .checkpoint import CHECKPOINT_FILE
from .context import RequestContext
from .create import NOTES_FILE
from .machines import DISK_UNITS, GuestVm
from .store import split

ARCHITECTURE = "x86_64"
_VIRTUAL_HARDWARE = r"VMware|QEMU|KVM|Xen|VirtualBox|Virtual Machine"
# By its name in the API. A custom policy may or may not save power.
_POWER_POLICIES = {"static": "performance", "dynamic": "Balanced", "low": "Low power"}


def inspect(context: RequestContext, *domains: str) -> None:
    """Put the HostState into the reply's file `inspect`, with details of the guests in `domains`."""
    summary = context.session.summary
    ours = context.machines.ours
    cpus = list(range(summary.hardware.numCpuThreads))
    stored = {
        name for name in context.store.list_directory(context.store.pool) or () if name.startswith(names.DOMAIN_PREFIX)
    }
    host_state = HostState(
        architecture=ARCHITECTURE,
        cpus=cpus,
        online=cpus,
        memory=context.memory_for_guests,
        version=summary.config.product.fullName,
        states={name: guest.state for name, guest in ours.items()},
        foreign=context.machines.foreign,
        with_files=sorted(stored | set(ours)),
        details={domain: _guest_state(context, ours[domain]) for domain in domains if domain in ours},
    )
    context.reply.files["inspect"] = json.dumps(asdict(host_state)).encode()


def describe_host(context: RequestContext) -> None:
    """Put the host's system, hardware and datastore into the reply's file `host`, for the record of a run."""
    summary = context.session.summary
    datastore = context.session.datastore.summary
    hardware = summary.hardware
    product = summary.config.product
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
        "governor": _POWER_POLICIES.get(_power_policy(context)),
        "running_foreign": context.machines.running_foreign,
        "data": {
            "path": context.store.pool,
            "device": datastore.name,
            "source": datastore.url,
            "filesystem": datastore.type,
            "size": datastore.capacity,
            "free": datastore.freeSpace,
        },
    }
    context.reply.files["host"] = json.dumps(described).encode()


def _power_policy(context: RequestContext) -> str:
    """The API's name for the host's power policy, or "" if it has none."""
    power = context.session.host.config.powerSystemInfo
    return str(power.currentPolicy.shortName) if power else ""


def _guest_state(context: RequestContext, guest: GuestVm) -> GuestState:
    """A guest's actual settings, from ESXi and from the lab's files in its directory."""
    notes = context.store.read_json(f"{guest.directory}/{NOTES_FILE}")
    config = guest.vm.config
    disks = guest.disks
    # A guest that lacks either disk counts as having none, so that provisioning makes it anew.
    data = disks["data"] if disks.keys() == DISK_UNITS.keys() else None
    nic = next(iter(guest.devices(vim.vm.device.VirtualEthernetCard)), None)
    datastore = split(data.backing.fileName if data else guest.directory)[0]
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
        "disk_bus": _device_model(guest.controller, vim.vm.device.ParaVirtualSCSIController, "pvscsi"),
        # ESXi has no cache of its guests' disks.
        "disk_cache": "none",
        "nic_model": _device_model(nic, vim.vm.device.VirtualVmxnet3, "vmxnet3"),
        "mac": nic.macAddress if nic else None,
        "network": "bridge",
        "port_group": devices.port_group_of(context.session, nic) if nic else None,
    }
    return GuestState(
        settings=settings,
        device=datastore,
        is_allocated=bool(data) and getattr(disks["data"].backing, "thinProvisioned", True) is not True,
        creation_hash=notes.get("birth"),
        definition=notes.get("definition"),
        contents=context.store.read_json(f"{guest.directory}/{CHECKPOINT_FILE}").get("contents"),
    )


def _device_model(device: Any, usual: Any, name: str) -> str | None:
    """`name` if the device is of the class `usual`, and else the name of its own class. None if there is no device."""
    if device is None:
        return None
    return name if isinstance(device, usual) else type(device).__name__.rpartition(".")[2]
