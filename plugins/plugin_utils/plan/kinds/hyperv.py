"""Hyper-V."""

from __future__ import annotations

from collections.abc import Iterator

from ..host_variables import HostVariables
from ..model import Guest, Host, Hypervisor
from .base import Kind, read_reserve, read_subnet


class HyperV(Kind):
    name = "hyperv"
    title = "Hyper-V"
    platform = "hyperv"
    disk_buses = ("scsi",)
    nic_models = ("netvsc",)

    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor:
        subnet = read_subnet(own.given("host_hyperv_subnet"))
        return Hypervisor(self.name, "", "nat", None, subnet, False, read_reserve(own))

    def changes(self, host: Host) -> Iterator[str]:
        yield "Provides Hyper-V."

    def system_device(self, guest: Guest) -> str:
        return "/dev/sda"
