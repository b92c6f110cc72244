"""A host's virtual machines, and which of them are the lab's."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from ....common import names
from ....common.errors import LabError
from .api import attempt_to, finish, vim
from .session import Session
from .store import Store, split

# The units of a guest's disks, on its first SCSI controller.
UNITS = {"system": 0, "data": 1}
_STATES = {"poweredOn": "running", "suspended": "saved", "poweredOff": "off"}


@dataclass(frozen=True)
class Machine:
    """One of the lab's. Each property asks the server."""

    name: str
    vm: Any
    # It holds all of its files.
    directory: str

    @property
    def state(self) -> str:
        return _STATES[self.vm.runtime.powerState]

    def devices(self, kind: Any) -> list[Any]:
        return [device for device in self.vm.config.hardware.device if isinstance(device, kind)]

    @property
    def controller(self) -> Any:
        return next((each for each in self.devices(vim.vm.device.VirtualSCSIController) if each.busNumber == 0), None)

    @property
    def disks(self) -> dict[str, Any]:
        """Those of UNITS that it has."""
        key = getattr(self.controller, "key", None)
        by_unit = {
            disk.unitNumber: disk for disk in self.devices(vim.vm.device.VirtualDisk) if disk.controllerKey == key
        }
        return {role: by_unit[unit] for role, unit in UNITS.items() if unit in by_unit}

    @property
    def has_snapshot(self) -> bool:
        """A backup can leave a delta file behind with no snapshot to show for it."""
        return bool(self.vm.snapshot) or any(getattr(disk.backing, "parent", None) for disk in self.disks.values())

    def reconfigure(self, what: str, **fields: Any) -> None:
        with attempt_to(f"{what} of {self.name}"):
            finish(self.vm.ReconfigVM_Task(vim.vm.ConfigSpec(**fields)))


class Machines:
    def __init__(self, session: Session, store: Store) -> None:
        self._session = session
        self._store = store

    @cached_property
    def _all(self) -> dict[Any, dict[str, Any]]:
        # The whole datacenter, since a cluster may have moved a guest.
        properties = ["name", "runtime.host", "config.annotation", "config.files.vmPathName"]
        return self._session.read_all(vim.VirtualMachine, self._session.datacenter.vmFolder, properties)

    @cached_property
    def ours(self) -> dict[str, Machine]:
        """A clone has our annotation too, but neither it nor a renamed guest lies in the directory of its name."""
        return {
            found["name"]: Machine(found["name"], vm, directory)
            for vm, found in self._all.items()
            if split(directory := _home(found))[1] == f"{self._store.pool_name}/{found['name']}"
            and names.DOMAIN_TITLE in found.get("config.annotation", "").splitlines()
        }

    @property
    def foreign(self) -> list[str]:
        """Those on this host, and those elsewhere whose names a guest could want."""
        return sorted(
            unquote(found["name"])
            for found in self._others.values()
            if found.get("runtime.host") == self._session.host or found["name"].startswith(names.DOMAIN_PREFIX)
        )

    def get(self, domain: str) -> Machine:
        if domain not in self.ours:
            raise LabError(f"The guest {domain} does not exist. Run the playbook provision.")
        return self.ours[domain]

    def check_unused(self, directory: str) -> None:
        """Before a directory is deleted."""
        for vm in (vm for vm in self._session.datastore_named(split(directory)[0]).vm if vm in self._others):
            devices = vm.config.hardware.device if vm.config else []
            files = [f"{_home(self._all[vm])}/", *(getattr(device.backing, "fileName", "") for device in devices)]
            if any(file.startswith(f"{directory}/") for file in files):
                raise LabError(
                    f"The virtual machine {unquote(self._all[vm]['name'])} is not the lab's, and has files in "
                    f"{directory}. Move them or remove it. Until then, that directory stays."
                )

    def forget(self) -> None:
        """After one has come or gone."""
        for name in ("_all", "ours"):
            vars(self).pop(name, None)

    @property
    def _others(self) -> dict[Any, dict[str, Any]]:
        ours = [machine.vm for machine in self.ours.values()]
        return {vm: found for vm, found in self._all.items() if vm not in ours}


def _home(found: dict[str, Any]) -> str:
    return str(posixpath.dirname(found.get("config.files.vmPathName", "")))
