"""A checkpoint is a copy of a guest's disks. Under a snapshot, a benchmark would measure the delta file."""

from __future__ import annotations

from ....common.errors import LabError
from . import devices
from .api import attempt_to, finish, vim
from .machines import UNITS, Machine
from .power import check_measurable, power_off, power_on, suspend
from .site import Site

# It names the slot that holds the copies, so the old checkpoint counts until the new one is whole.
CHECKPOINT = "checkpoint.json"
SLOTS = ("checkpoint-a", "checkpoint-b")


def take_checkpoint(site: Site, domain: str, contents: str) -> None:
    machine = site.machines.get(domain)
    check_measurable(site, machine)
    note = f"{machine.directory}/{CHECKPOINT}"
    old, new = SLOTS if site.store.read_note(note).get("slot") == SLOTS[0] else SLOTS[::-1]
    copies, was_running = f"{machine.directory}/{new}", machine.state == "running"
    site.store.delete(copies)
    site.store.make_directory(copies)
    # The disks of a running guest are locked.
    suspend(site, machine)
    try:
        disks = machine.disks
        for role, disk in disks.items():
            _copy(site, disk.backing.fileName, f"{copies}/{role}.vmdk", "thin")
    except LabError:
        site.store.delete(copies)
        raise
    else:
        sizes = {role: disk.capacityInKB << 10 for role, disk in disks.items()}
        site.store.write_note(note, {"slot": new, "contents": contents, "sizes": sizes})
        site.store.delete(f"{machine.directory}/{old}")
    finally:
        if was_running:
            power_on(site, machine)
    site.changed(domain)


def restore_checkpoint(site: Site, domain: str, preallocation: str) -> None:
    machine = site.machines.get(domain)
    note = site.store.read_note(f"{machine.directory}/{CHECKPOINT}")
    if not note:
        raise LabError(f"The guest {domain} was never provisioned to its end. Run the playbook provision.")
    copies = {role: f"{machine.directory}/{note['slot']}/{role}.vmdk" for role in UNITS}
    if not {f"{role}.vmdk" for role in UNITS} <= set(site.store.names_in(f"{machine.directory}/{note['slot']}") or ()):
        raise LabError(f"The checkpoint of {domain} has lost a disk. Run the playbook teardown, and then provision.")
    power_off(site, machine)
    _drop_disks(site, machine)
    disks = []
    for role, copy in copies.items():
        file, is_zeroed = f"{machine.directory}/{role}.vmdk", (role, preallocation) == ("data", "full")
        # A copy that was cut off may have left either.
        for leftover in (file, f"{machine.directory}/{role}-flat.vmdk"):
            site.store.delete(leftover)
        _copy(site, copy, file, "eagerZeroedThick" if is_zeroed else "preallocated")
        disks.append(devices.disk(role, machine.controller, file, note["sizes"][role], is_zeroed))
    # Last and together, so that a guest whose reset was cut off has no disk, and cannot be measured.
    machine.reconfigure("attach the disks", deviceChange=[devices.change("add", disk) for disk in disks])
    site.changed(domain)


def _drop_disks(site: Site, machine: Machine) -> None:
    if machine.vm.snapshot:
        with attempt_to(f"remove the snapshots of {machine.name}"):
            finish(machine.vm.RemoveAllSnapshots_Task())
    changes = [
        devices.change("remove", disk, "destroy" if disk.backing.fileName.startswith(f"{machine.directory}/") else None)
        for disk in machine.disks.values()
    ]
    if changes:
        machine.reconfigure("remove the disks", deviceChange=changes)


def _copy(site: Site, source: str, target: str, kind: str) -> None:
    manager, datacenter = site.session.content.virtualDiskManager, site.session.datacenter
    # vCenter refuses to be told a kind, and makes every copy preallocated.
    is_vcenter = site.session.is_vcenter
    spec = None if is_vcenter else vim.VirtualDiskManager.VirtualDiskSpec(diskType=kind, adapterType="lsiLogic")
    with attempt_to(f"copy {source}"):
        finish(manager.CopyVirtualDisk_Task(source, datacenter, target, datacenter, spec))
        if is_vcenter and kind == "eagerZeroedThick":
            finish(manager.EagerZeroVirtualDisk_Task(target, datacenter))
