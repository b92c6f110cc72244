"""Making, changing and removing a guest. `wish` is JSON, with the arguments of the action esxi_guest."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ....common.errors import LabError
from ....common.units import approximate_size
from . import devices
from .api import attempt_to, vim
from .image_import import import_image
from .power import CONSOLE, power_off
from .site import Site

# What ESXi cannot know of a guest.
NOTES = "notes.json"
# A question would hold up the start until somebody answers it.
ANSWERS = {"answer.msg.serial.file.open": "Append", "msg.autoAnswer": "TRUE"}


def check_room(site: Site, desired: str) -> None:
    """While the old guest is still there."""
    wanted = json.loads(desired)
    settings, datastore = wanted["settings"], site.session.datastore
    datastore.RefreshDatastore()
    free, old = datastore.summary.freeSpace, site.machines.ours.get(settings["domain"])
    if old and old.directory == site.store.directory_of(old.name):
        free += sum(disk.capacityInKB << 10 for disk in old.disks.values())
    # The checkpoint may be as large as the disks, and a suspended guest's memory is a file.
    needed = 2 * (_system_size(wanted) + settings["disk_size"]) + settings["memory"]
    if needed > free:
        raise LabError(
            f"Too little disk: the guest needs {approximate_size(needed)} on {site.session.endpoint.datastore}, which "
            f"has {approximate_size(free)} free. Lower guest_disk_size, or choose another host_esxi_datastore."
        )


def create_guest(site: Site, desired: str) -> None:
    wanted = json.loads(desired)
    settings, blueprint, media = wanted["settings"], wanted["blueprint"], wanted["media"]
    domain = settings["domain"]
    directory = site.store.directory_of(domain)
    site.store.make_directory(directory)
    import_image(site.session, domain, directory, Path(media["disk"]["path"]), media["disk"]["virtual_size"])
    site.machines.forget()
    machine = site.machines.get(domain)

    is_zeroed = settings["preallocation"] == "full"
    data = devices.disk("data", machine.controller, f"{directory}/data.vmdk", settings["disk_size"], is_zeroed)
    changes = [
        devices.change("add", data, "create"),
        devices.change("add", devices.serial_port(f"{directory}/{CONSOLE}")),
    ]
    if (system := machine.disks["system"]).capacityInKB << 10 < _system_size(wanted):
        changes.append(devices.grown(system, _system_size(wanted)))
    if media["seed"]:
        site.store.write(f"{directory}/seed.iso", Path(media["seed"]["path"]).read_bytes())
        ide = machine.devices(vim.vm.device.VirtualIDEController)[0]
        changes.append(devices.change("add", devices.cdrom(ide, f"{directory}/seed.iso")))
    machine.reconfigure(
        "make the disks",
        deviceChange=changes,
        firmware="efi" if blueprint["firmware"] == "uefi" else "bios",
        extraConfig=[
            vim.option.OptionValue(key=key, value=text) for key, text in (ANSWERS | blueprint["guestinfo"]).items()
        ],
    )
    noted = {
        "system": settings["system"],
        "release": blueprint["release"],
        "image": blueprint["disk"]["sha256"],
        "preallocation": settings["preallocation"],
    }
    site.store.write_note(f"{directory}/{NOTES}", {"birth": wanted["creation_hash"], "settings": noted})
    site.changed(domain)


def define_guest(site: Site, desired: str) -> None:
    """What can change while a guest keeps its disks. It must be off."""
    wanted = json.loads(desired)
    settings = wanted["settings"]
    machine = site.machines.get(settings["domain"])
    mebibytes = settings["memory"] >> 20
    machine.reconfigure(
        "change the settings",
        numCPUs=settings["cpus"],
        numCoresPerSocket=settings["cpus"],
        cpuAllocation=vim.ResourceAllocationInfo(limit=-1),
        cpuAffinity=vim.vm.AffinityInfo(affinitySet=[]) if machine.vm.config.cpuAffinity else None,
        memoryMB=mebibytes,
        # So that ESXi never swaps, compresses or balloons it.
        memoryAllocation=vim.ResourceAllocationInfo(reservation=mebibytes, limit=-1),
        memoryReservationLockedToMax=True,
        deviceChange=devices.only_nic(
            site.session, machine.devices(vim.vm.device.VirtualEthernetCard), settings["mac"]
        ),
    )
    notes = f"{machine.directory}/{NOTES}"
    site.store.write_note(notes, site.store.read_note(notes) | {"definition": wanted["definition"]})
    site.changed(machine.name)


def remove_guest(site: Site, domain: str) -> None:
    directories = {site.store.directory_of(domain)}
    if machine := site.machines.ours.get(domain):
        directories.add(machine.directory)
    for directory in directories:
        site.machines.check_unused(directory)
    if machine:
        power_off(site, machine)
        # Destroying it would also delete any disk that its owner has attached.
        with attempt_to(f"remove {domain}"):
            machine.vm.UnregisterVM()
        site.machines.forget()
        site.changed(domain)
    for directory in directories:
        if site.store.delete(directory):
            site.changed(domain)


def _system_size(wanted: dict[str, Any]) -> int:
    return int(max(wanted["settings"]["system_disk_size"], wanted["media"]["disk"]["virtual_size"]))
