"""The toy provider, for the planner and the engine."""

from __future__ import annotations

from collections.abc import Iterator

from ...config.host_variables import HostVariables
from ...model.plan import Guest, Host, Hypervisor
from ..spec import Platform, ProviderSpec, read_reserve, read_subnet
from .driver import ToyDriver


class ToySpec(ProviderSpec):
    name = "toy"
    title = "Toy"
    platform = Platform(
        name="toy",
        title=title,
        images="qemu",
        boots_kernel=True,
        formats_data_disk=True,
        disk_formats=("raw",),
        config_route="fw_cfg",
    )
    disk_buses = ("memory",)
    nic_models = ("loopback",)
    accelerators = ("toy",)

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        return Hypervisor(
            kind=self.name,
            uri="",
            network="nat",
            bridge=None,
            subnet=read_subnet(variables.setting("host_toy_subnet")),
            allow_emulation=False,
            memory_reserve=read_reserve(variables),
        )

    def changes(self, host: Host) -> Iterator[str]:
        yield f"Keeps its toy guests in {ToyDriver(host).pool}."

    def system_device(self, guest: Guest) -> str:
        return "none"

    def driver(self, host: Host) -> ToyDriver:
        return ToyDriver(host)


SPEC = ToySpec()
