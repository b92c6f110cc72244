"""ESXi."""

from __future__ import annotations

from collections.abc import Iterator

from ..host_variables import HostVariables
from ..model import Guest, Host, Hypervisor
from .base import Kind, read_reserve, read_subnet


class Esxi(Kind):
    name = "esxi"
    title = "ESXi"
    platform = "vmware"
    disk_buses = ("pvscsi",)
    nic_models = ("vmxnet3",)

    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor:
        subnet = read_subnet(own.given("host_esxi_subnet"))
        return Hypervisor(self.name, "", "nat", None, subnet, False, read_reserve(own))

    def changes(self, host: Host) -> Iterator[str]:
        yield "Provides ESXi."

    def system_device(self, guest: Guest) -> str:
        return "/dev/sda"
