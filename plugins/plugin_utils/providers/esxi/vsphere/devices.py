"""Build a guest's virtual devices, and changes to them, as objects of the vSphere API.

The API wants each new device to have a negative key, which the caller is free to choose.
"""

from __future__ import annotations

from typing import Any

from .api import vim
from .machines import DISK_UNITS
from .session import Session


def change(operation: str, device: Any, file_operation: str | None = None) -> Any:
    """A change that adds, edits or removes a device. `file_operation` also creates or destroys its file."""
    return vim.vm.device.VirtualDeviceSpec(operation=operation, device=device, fileOperation=file_operation)


def disk(purpose: str, controller: Any, file: str, size: int, is_zeroed: bool = False) -> Any:
    """A thick disk of `size` bytes whose purpose is "system" or "data".

    The data disk is independent, so it gets no delta file even if somebody takes a snapshot.
    """
    backing = vim.vm.device.VirtualDisk.FlatVer2BackingInfo(
        fileName=file,
        diskMode="independent_persistent" if purpose == "data" else "persistent",
        thinProvisioned=False,
        eagerlyScrub=is_zeroed,
    )
    unit = DISK_UNITS[purpose]
    return vim.vm.device.VirtualDisk(
        key=-100 - unit, controllerKey=controller.key, unitNumber=unit, backing=backing, capacityInKB=size >> 10
    )


def resize(device: Any, size: int) -> Any:
    """The change that gives an existing disk this size in bytes."""
    device.capacityInKB = size >> 10
    device.capacityInBytes = size
    return change("edit", device)


def cdrom(controller: Any, file: str) -> Any:
    drive = vim.vm.device.VirtualCdrom
    backing = drive.IsoBackingInfo(fileName=file)
    return drive(key=-200, controllerKey=controller.key, unitNumber=0, backing=backing, connectable=_connect_at_start())


def serial_port(file: str) -> Any:
    port = vim.vm.device.VirtualSerialPort
    # The API requires a value for yieldOnPoll. True keeps a guest that polls the port from using a whole CPU.
    return port(
        key=-300, yieldOnPoll=True, backing=port.FileBackingInfo(fileName=file), connectable=_connect_at_start()
    )


def single_nic_changes(session: Session, present: list[Any], mac: str) -> list[Any]:
    """The changes that leave a guest with one vmxnet3 NIC, on the lab's port group and with this MAC address.

    One of the `present` NICs is kept if possible, because its PCI slot decides its name in the guest.
    """
    kept = next((nic for nic in present if isinstance(nic, vim.vm.device.VirtualVmxnet3)), None)
    nic = kept or vim.vm.device.VirtualVmxnet3(key=-400)
    nic.backing = _nic_backing(session)
    nic.connectable = _connect_at_start()
    nic.addressType = "manual"
    nic.macAddress = mac
    return [
        *(change("remove", other) for other in present if other is not kept),
        change("edit" if kept else "add", nic),
    ]


def port_group_of(session: Session, nic: Any) -> str | None:
    """The name of the standard or distributed port group that a NIC is on, or None."""
    if port := getattr(nic.backing, "port", None):
        keys = {getattr(network, "key", None): name for name, network in session.networks.items()}
        return keys.get(port.portgroupKey)
    return getattr(nic.backing, "deviceName", None)


def _nic_backing(session: Session) -> Any:
    """What connects a NIC to the lab's port group, which may be a standard or a distributed one."""
    card = vim.vm.device.VirtualEthernetCard
    group = session.port_group
    if not isinstance(group, vim.dvs.DistributedVirtualPortgroup):
        return card.NetworkBackingInfo(deviceName=session.endpoint.port_group)
    port = vim.dvs.PortConnection(portgroupKey=group.key, switchUuid=group.config.distributedVirtualSwitch.uuid)
    return card.DistributedVirtualPortBackingInfo(port=port)


def _connect_at_start() -> Any:
    return vim.vm.device.VirtualDevice.ConnectInfo(startConnected=True, allowGuestControl=False, connected=False)
