"""Changes to a guest's devices, as the API wants them. A new device has a negative key of the caller's choice."""

from __future__ import annotations

from typing import Any

from .api import vim
from .machines import UNITS
from .session import Session


def change(operation: str, device: Any, file_operation: str | None = None) -> Any:
    return vim.vm.device.VirtualDeviceSpec(operation=operation, device=device, fileOperation=file_operation)


def disk(role: str, controller: Any, file: str, size: int, is_zeroed: bool = False) -> Any:
    """Thick. An independent disk gets no delta file, whoever takes a snapshot."""
    backing = vim.vm.device.VirtualDisk.FlatVer2BackingInfo(
        fileName=file,
        diskMode="independent_persistent" if role == "data" else "persistent",
        thinProvisioned=False,
        eagerlyScrub=is_zeroed,
    )
    unit = UNITS[role]
    return vim.vm.device.VirtualDisk(
        key=-100 - unit, controllerKey=controller.key, unitNumber=unit, backing=backing, capacityInKB=size >> 10
    )


def grown(old: Any, size: int) -> Any:
    old.capacityInKB, old.capacityInBytes = size >> 10, size
    return change("edit", old)


def cdrom(controller: Any, file: str) -> Any:
    drive = vim.vm.device.VirtualCdrom
    backing = drive.IsoBackingInfo(fileName=file)
    return drive(key=-200, controllerKey=controller.key, unitNumber=0, backing=backing, connectable=_connected())


def serial_port(file: str) -> Any:
    port = vim.vm.device.VirtualSerialPort
    return port(key=-300, yieldOnPoll=True, backing=port.FileBackingInfo(fileName=file), connectable=_connected())


def only_nic(session: Session, present: list[Any], mac: str) -> list[Any]:
    """A NIC that is there is kept, since its slot gives it its name in the guest."""
    kept = next((nic for nic in present if isinstance(nic, vim.vm.device.VirtualVmxnet3)), None)
    nic = kept or vim.vm.device.VirtualVmxnet3(key=-400)
    nic.backing, nic.connectable = _nic_backing(session), _connected()
    nic.addressType, nic.macAddress = "manual", mac
    return [
        *(change("remove", other) for other in present if other is not kept),
        change("edit" if kept else "add", nic),
    ]


def port_group_of(session: Session, nic: Any) -> str | None:
    if port := getattr(nic.backing, "port", None):
        keys = {getattr(network, "key", None): name for name, network in session.networks.items()}
        return keys.get(port.portgroupKey)
    return getattr(nic.backing, "deviceName", None)


def _nic_backing(session: Session) -> Any:
    card, group = vim.vm.device.VirtualEthernetCard, session.port_group
    if not isinstance(group, vim.dvs.DistributedVirtualPortgroup):
        return card.NetworkBackingInfo(deviceName=session.endpoint.port_group)
    port = vim.dvs.PortConnection(portgroupKey=group.key, switchUuid=group.config.distributedVirtualSwitch.uuid)
    return card.DistributedVirtualPortBackingInfo(port=port)


def _connected() -> Any:
    return vim.vm.device.VirtualDevice.ConnectInfo(startConnected=True, allowGuestControl=False, connected=False)
