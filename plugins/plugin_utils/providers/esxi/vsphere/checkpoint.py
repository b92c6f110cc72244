"""Take and restore a guest's checkpoint: a copy of its disks, to which a reset returns.

It is not a snapshot, because a benchmark would then measure the snapshot's delta file.
"""

from __future__ import annotations

from ....common.errors import LabError
from . import devices
from .api import attempt_to, vim, wait_for_task
from .context import RequestContext
from .machines import DISK_UNITS, GuestVm
from .power import check_measurable, power_off, power_on, suspend

# A guest has two directories for copies, the slots. This file names the one in use, and is written last, so the old
# checkpoint stays valid until the new one is complete.
CHECKPOINT_FILE = "checkpoint.json"
SLOTS = ("checkpoint-a", "checkpoint-b")


def take_checkpoint(context: RequestContext, domain: str, contents: str) -> None:
    """Copy the guest's disks into the free slot. `contents` is a text that says what is provisioned on them."""
    guest = context.machines.get(domain)
    check_measurable(context, guest)
    record_path = f"{guest.directory}/{CHECKPOINT_FILE}"
    if context.store.read_json(record_path).get("slot") == SLOTS[0]:
        old, new = SLOTS
    else:
        new, old = SLOTS
    copies = f"{guest.directory}/{new}"
    was_running = guest.state == "running"
    context.store.delete(copies)
    context.store.make_directory(copies)
    # The disks of a running guest are locked.
    suspend(context, guest)
    try:
        disks = guest.disks
        for role, disk in disks.items():
            _copy_disk(context, disk.backing.fileName, f"{copies}/{role}.vmdk", "thin")
    except LabError:
        context.store.delete(copies)
        raise
    else:
        sizes = {role: disk.capacityInKB << 10 for role, disk in disks.items()}
        context.store.write_json(record_path, {"slot": new, "contents": contents, "sizes": sizes})
        context.store.delete(f"{guest.directory}/{old}")
    finally:
        if was_running:
            power_on(context, guest)
    context.mark_changed(domain)


def restore_checkpoint(context: RequestContext, domain: str, preallocation: str) -> None:
    """Power the guest off, and replace its disks with copies of the checkpoint's."""
    guest = context.machines.get(domain)
    record = context.store.read_json(f"{guest.directory}/{CHECKPOINT_FILE}")
    if not record:
        raise LabError(f"The guest {domain} was never provisioned to its end. Run the playbook provision.")
    slot = f"{guest.directory}/{record['slot']}"
    copies = {role: f"{slot}/{role}.vmdk" for role in DISK_UNITS}
    stored = context.store.list_directory(slot) or []
    if any(f"{role}.vmdk" not in stored for role in DISK_UNITS):
        raise LabError(f"The checkpoint of {domain} has lost a disk. Run the playbook teardown, and then provision.")
    power_off(context, guest)
    _remove_disks(context, guest)
    disks = []
    for role, copy in copies.items():
        file = f"{guest.directory}/{role}.vmdk"
        is_zeroed = role == "data" and preallocation == "full"
        # A disk is a descriptor and a flat file. An interrupted copy may have left either one.
        for leftover in (file, f"{guest.directory}/{role}-flat.vmdk"):
            context.store.delete(leftover)
        _copy_disk(context, copy, file, "eagerZeroedThick" if is_zeroed else "preallocated")
        disks.append(devices.disk(role, guest.controller, file, record["sizes"][role], is_zeroed))
    # The disks are attached last and together, so that a guest whose reset was interrupted has none, and cannot be
    # measured.
    guest.reconfigure("attach the disks", deviceChange=[devices.change("add", disk) for disk in disks])
    context.mark_changed(domain)


def _remove_disks(context: RequestContext, guest: GuestVm) -> None:
    """Remove the guest's snapshots and detach its disks. Only a disk in the guest's own directory is deleted."""
    if guest.vm.snapshot:
        with attempt_to(f"remove the snapshots of {guest.name}"):
            wait_for_task(guest.vm.RemoveAllSnapshots_Task())
    changes = []
    for disk in guest.disks.values():
        is_own_file = disk.backing.fileName.startswith(f"{guest.directory}/")
        changes.append(devices.change("remove", disk, "destroy" if is_own_file else None))
    if changes:
        guest.reconfigure("remove the disks", deviceChange=changes)


def _copy_disk(context: RequestContext, source: str, target: str, kind: str) -> None:
    """Copy a virtual disk. `kind` is the copy's disk type: thin, preallocated or eagerZeroedThick."""
    manager = context.session.content.virtualDiskManager
    datacenter = context.session.datacenter
    # vCenter refuses a disk type, and makes every copy preallocated.
    is_vcenter = context.session.is_vcenter
    spec = None if is_vcenter else vim.VirtualDiskManager.VirtualDiskSpec(diskType=kind, adapterType="lsiLogic")
    with attempt_to(f"copy {source}"):
        wait_for_task(manager.CopyVirtualDisk_Task(source, datacenter, target, datacenter, spec))
        if is_vcenter and kind == "eagerZeroedThick":
            wait_for_task(manager.EagerZeroVirtualDisk_Task(target, datacenter))
