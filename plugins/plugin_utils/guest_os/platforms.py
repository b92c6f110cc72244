"""What a guest system must know of the hypervisor beneath it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    title: str
    # Whether it can start a kernel that lies outside the guest's disk.
    boots_kernel: bool
    # Whether its host makes the data disk's filesystem. If not, the guest gets that disk blank.
    formats_data_disk: bool
    # Of the images that it takes, at once or through guest_media.
    disk_formats: tuple[str, ...]


PLATFORMS = {
    "qemu": Platform("KVM", True, True, ("qcow2", "raw")),
    "xen": Platform("Xen", True, True, ("qcow2", "raw")),
    "hyperv": Platform("Hyper-V", False, False, ("qcow2", "raw", "vhdx", "vmdk")),
    "vmware": Platform("ESXi", False, False, ("qcow2", "raw", "vhdx", "vmdk")),
}
# Xen's modes that emulate no hardware, and so have neither a BIOS nor a serial port.
PARAVIRTUAL = ("pv", "pvh")
