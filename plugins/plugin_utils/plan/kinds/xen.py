"""Xen."""

from __future__ import annotations

from collections.abc import Iterator

from ..host_variables import HostVariables
from ..model import Guest, Host, Hypervisor
from .base import Kind, read_reserve, read_subnet


class Xen(Kind):
    name = "xen"
    title = "Xen"
    platform = "xen"
    disk_buses = ("xen",)
    nic_models = ("netfront",)

    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor:
        subnet = read_subnet(own.given("host_xen_subnet"))
        return Hypervisor(self.name, "xen:///system", "nat", None, subnet, False, read_reserve(own))

    def changes(self, host: Host) -> Iterator[str]:
        yield "Provides Xen."

    def system_device(self, guest: Guest) -> str:
        return "/dev/xvda"
