"""The calls that make, change and remove a guest.

Their argument `desired` is JSON, with the guest's `settings` and what else the role host_esxi gives the call.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ....common.errors import LabError
from ....common.units import approximate_size
from . import devices
from .api import attempt_to, vim
from .context import RequestContext
from .image_import import import_image
from .power import CONSOLE_FILE, power_off

# This file in a guest's directory holds what ESXi cannot know, such as the image that the guest was made from.
NOTES_FILE = "notes.json"
# Settings that answer ESXi's questions. An open question would hold up the guest's start until somebody answers it.
AUTO_ANSWERS = {"answer.msg.serial.file.open": "Append", "msg.autoAnswer": "TRUE"}


def check_room(context: RequestContext, desired: str) -> None:
    """Raise LabError if the guest would not fit on the datastore.

    This runs before the guest that it replaces is removed, so that guest's disks count as free space.
    """
    wanted = json.loads(desired)
    settings = wanted["settings"]
    datastore = context.session.datastore
    datastore.RefreshDatastore()
    free = datastore.summary.freeSpace
    old = context.machines.ours.get(settings["domain"])
    if old and old.directory == context.store.directory_of(old.name):
        free += sum(disk.capacityInKB << 10 for disk in old.disks.values())
    # The checkpoint may be as large as the disks, and a suspended guest's memory is a file.
    needed = 2 * (_system_size(wanted) + settings["disk_size"]) + settings["memory"]
    if needed > free:
        raise LabError(
            f"Too little disk: the guest needs {approximate_size(needed)} on {context.session.endpoint.datastore}, "
            f"which has {approximate_size(free)} free. Lower guest_disk_size, or choose another host_esxi_datastore."
        )


def create_guest(context: RequestContext, desired: str) -> None:
    """Import the system disk as a new virtual machine, and add the data disk, console and first-boot config."""
    wanted = json.loads(desired)
    settings = wanted["settings"]
    blueprint = wanted["blueprint"]
    media = wanted["media"]
    domain = settings["domain"]
    directory = context.store.directory_of(domain)
    context.store.make_directory(directory)
    import_image(context.session, domain, directory, Path(media["disk"]["path"]), media["disk"]["virtual_size"])
    context.machines.refresh()
    guest = context.machines.get(domain)

    is_zeroed = settings["preallocation"] == "full"
    data = devices.disk("data", guest.controller, f"{directory}/data.vmdk", settings["disk_size"], is_zeroed)
    changes = [
        devices.change("add", data, "create"),
        devices.change("add", devices.serial_port(f"{directory}/{CONSOLE_FILE}")),
    ]
    system = guest.disks["system"]
    if system.capacityInKB << 10 < _system_size(wanted):
        changes.append(devices.resize(system, _system_size(wanted)))
    if media["seed"]:
        context.store.write(f"{directory}/seed.iso", Path(media["seed"]["path"]).read_bytes())
        ide = guest.devices(vim.vm.device.VirtualIDEController)[0]
        changes.append(devices.change("add", devices.cdrom(ide, f"{directory}/seed.iso")))
    guest.reconfigure(
        "make the disks",
        deviceChange=changes,
        firmware="efi" if blueprint["firmware"] == "uefi" else "bios",
        extraConfig=[
            vim.option.OptionValue(key=key, value=text) for key, text in (AUTO_ANSWERS | blueprint["guestinfo"]).items()
        ],
    )
    recorded_settings = {
        "system": settings["system"],
        "release": blueprint["release"],
        "image": blueprint["disk"]["sha256"],
        "preallocation": settings["preallocation"],
    }
    # Hosts keep the creation hash under the key `birth`.
    context.store.write_json(
        f"{directory}/{NOTES_FILE}", {"birth": wanted["creation_hash"], "settings": recorded_settings}
    )
    context.mark_changed(domain)


def define_guest(context: RequestContext, desired: str) -> None:
    """Set the CPUs, memory and NIC, which can change while a guest keeps its disks. The guest must be off."""
    wanted = json.loads(desired)
    settings = wanted["settings"]
    guest = context.machines.get(settings["domain"])
    mebibytes = settings["memory"] >> 20
    guest.reconfigure(
        "change the settings",
        numCPUs=settings["cpus"],
        numCoresPerSocket=settings["cpus"],
        cpuAllocation=vim.ResourceAllocationInfo(limit=-1),
        cpuAffinity=vim.vm.AffinityInfo(affinitySet=[]) if guest.vm.config.cpuAffinity else None,
        memoryMB=mebibytes,
        # All of the memory is reserved, so that ESXi never swaps, compresses or balloons it.
        memoryAllocation=vim.ResourceAllocationInfo(reservation=mebibytes, limit=-1),
        memoryReservationLockedToMax=True,
        deviceChange=devices.single_nic_changes(
            context.session, guest.devices(vim.vm.device.VirtualEthernetCard), settings["mac"]
        ),
    )
    notes = f"{guest.directory}/{NOTES_FILE}"
    context.store.write_json(notes, context.store.read_json(notes) | {"definition": wanted["definition"]})
    context.mark_changed(guest.name)


def remove_guest(context: RequestContext, domain: str) -> None:
    """Unregister the guest and delete its directory. Raises LabError if another virtual machine has files there."""
    directories = {context.store.directory_of(domain)}
    if guest := context.machines.ours.get(domain):
        directories.add(guest.directory)
    for directory in directories:
        context.machines.check_unused(directory)
    if guest:
        power_off(context, guest)
        # Destroying the virtual machine would also delete any disk that a user has attached to it.
        with attempt_to(f"remove {domain}"):
            guest.vm.UnregisterVM()
        context.machines.refresh()
        context.mark_changed(domain)
    for directory in directories:
        if context.store.delete(directory):
            context.mark_changed(domain)


def _system_size(wanted: dict[str, Any]) -> int:
    """The size of the system disk in bytes: as configured, but never smaller than the image."""
    return int(max(wanted["settings"]["system_disk_size"], wanted["media"]["disk"]["virtual_size"]))
