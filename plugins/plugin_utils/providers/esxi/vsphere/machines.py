"""A host's virtual machines, and which of them are the lab's."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from ....common import names
from ....common.errors import LabError
from .api import attempt_to, vim, wait_for_task
from .session import Session
from .store import DatastoreFiles, split

# The unit number of each of a guest's disks on its first SCSI controller, by the disk's role.
DISK_UNITS = {"system": 0, "data": 1}
_STATES = {"poweredOn": "running", "suspended": "saved", "poweredOff": "off"}


@dataclass(frozen=True)
class GuestVm:
    """The virtual machine of one of the lab's guests. Each property asks the server again."""

    name: str
    # pyvmomi's object for the virtual machine.
    vm: Any
    # The datastore path of the directory that holds all of its files.
    directory: str

    @property
    def state(self) -> str:
        """The power state, in the lab's words: running, saved or off."""
        return _STATES[self.vm.runtime.powerState]

    def devices(self, kind: Any) -> list[Any]:
        """The virtual devices of one class of the API."""
        return [device for device in self.vm.config.hardware.device if isinstance(device, kind)]

    @property
    def controller(self) -> Any:
        """The first SCSI controller, or None."""
        return next((each for each in self.devices(vim.vm.device.VirtualSCSIController) if each.busNumber == 0), None)

    @property
    def disks(self) -> dict[str, Any]:
        """The disks by their role in DISK_UNITS. One that is not attached is left out."""
        key = getattr(self.controller, "key", None)
        by_unit = {
            disk.unitNumber: disk for disk in self.devices(vim.vm.device.VirtualDisk) if disk.controllerKey == key
        }
        return {role: by_unit[unit] for role, unit in DISK_UNITS.items() if unit in by_unit}

    @property
    def has_snapshot(self) -> bool:
        """Whether there is a snapshot, or a delta file without one, which a backup can leave behind."""
        return bool(self.vm.snapshot) or any(getattr(disk.backing, "parent", None) for disk in self.disks.values())

    def reconfigure(self, what: str, **fields: Any) -> None:
        """Apply the fields of a ConfigSpec. `what` names the change in the message of a failure."""
        with attempt_to(f"{what} of {self.name}"):
            wait_for_task(self.vm.ReconfigVM_Task(vim.vm.ConfigSpec(**fields)))


class VirtualMachines:
    """The virtual machines of the host's datacenter. The list is read once, and kept until `refresh`."""

    def __init__(self, session: Session, store: DatastoreFiles) -> None:
        self._session = session
        self._store = store

    @cached_property
    def _all(self) -> dict[Any, dict[str, Any]]:
        """The properties of each virtual machine, by its pyvmomi object."""
        # The whole datacenter is searched, because a cluster may have moved a guest to another host.
        properties = ["name", "runtime.host", "runtime.powerState", "config.annotation", "config.files.vmPathName"]
        return self._session.read_all(vim.VirtualMachine, self._session.datacenter.vmFolder, properties)

    @cached_property
    def ours(self) -> dict[str, GuestVm]:
        """The lab's guests, by name: those with its annotation that lie in the lab's directory of their own name.

        The annotation alone is not enough, because a user's clone and a renamed guest have it too.
        """
        guests = {}
        for vm, properties in self._all.items():
            name = properties["name"]
            directory = _directory_of(properties)
            is_in_pool = split(directory)[1] == f"{self._store.pool_name}/{name}"
            if is_in_pool and names.DOMAIN_TITLE in properties.get("config.annotation", "").splitlines():
                guests[name] = GuestVm(name, vm, directory)
        return guests

    @property
    def foreign(self) -> list[str]:
        """The names of other people's virtual machines: those on this host, and any whose name a guest could need."""
        return sorted(
            unquote(properties["name"])
            for properties in self._others.values()
            if properties.get("runtime.host") == self._session.host
            or properties["name"].startswith(names.DOMAIN_PREFIX)
        )

    @property
    def running_foreign(self) -> list[str]:
        """The names of other people's virtual machines that run on this host, except a cluster's own tiny agents."""
        return sorted(
            unquote(properties["name"])
            for properties in self._others.values()
            if properties.get("runtime.host") == self._session.host
            and properties.get("runtime.powerState") == "poweredOn"
            and not properties["name"].startswith("vCLS")
        )

    def get(self, domain: str) -> GuestVm:
        if domain not in self.ours:
            raise LabError(f"The guest {domain} does not exist. Run the playbook provision.")
        return self.ours[domain]

    def check_unused(self, directory: str) -> None:
        """Raise LabError if someone else's virtual machine has files in a directory that is about to be deleted."""
        for vm in self._session.datastore_named(split(directory)[0]).vm:
            if vm not in self._others:
                continue
            devices = vm.config.hardware.device if vm.config else []
            files = [
                f"{_directory_of(self._all[vm])}/",
                *(getattr(device.backing, "fileName", "") for device in devices),
            ]
            if any(file.startswith(f"{directory}/") for file in files):
                raise LabError(
                    f"The virtual machine {unquote(self._all[vm]['name'])} is not the lab's, and has files in "
                    f"{directory}. Move them or remove it. Until then, that directory stays."
                )

    def refresh(self) -> None:
        """Drop the cached lists. Call this after a virtual machine was added or removed."""
        for name in ("_all", "ours"):
            vars(self).pop(name, None)

    @property
    def _others(self) -> dict[Any, dict[str, Any]]:
        ours = [guest.vm for guest in self.ours.values()]
        return {vm: properties for vm, properties in self._all.items() if vm not in ours}


def _directory_of(properties: dict[str, Any]) -> str:
    """The datastore path of the directory that holds a virtual machine's .vmx file."""
    return str(posixpath.dirname(properties.get("config.files.vmPathName", "")))
