"""One kind of hypervisor, as the inventory asks for it."""

from __future__ import annotations

import ipaddress
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ..config.host_variables import HostVariables
from ..config.value import ConfigValue
from ..model.plan import Guest, Host, Hypervisor


class ProviderSpec(ABC):
    # Its hosts are in the group lab_NAME, and get the role host_NAME.
    name: ClassVar[str]
    title: ClassVar[str]
    # What guest systems call it, in their catalogues.
    platform: ClassVar[str]
    # The first of each is the default.
    disk_buses: ClassVar[tuple[str, ...]]
    nic_models: ClassVar[tuple[str, ...]]

    @abstractmethod
    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor: ...

    @abstractmethod
    def changes(self, host: Host) -> Iterator[str]:
        """For the plan: what provisioning does to a host that has guests."""

    @abstractmethod
    def system_device(self, guest: Guest) -> str:
        """The system disk, as the guest's kernel names it."""

    def adapt(self, guest: Guest, own: HostVariables, hypervisor: Hypervisor) -> Guest:
        """Add the settings that only this kind has, and refuse those that it would silently ignore."""
        return guest

    def remote_client_remedy(self, host: str) -> str:
        return f"Set host_{self.name}_network to bridge or routed on {host}"


def read_subnet(given: ConfigValue) -> str:
    try:
        subnet = ipaddress.IPv4Network(given.text())
    except ValueError:
        subnet = None
    if subnet is None or not 24 <= subnet.prefixlen <= 29:
        given.fail(f"'{given.value}' is not an IPv4 network from /24 to /29, such as 10.214.0.0/24.")
    return str(subnet)


def read_reserve(own: HostVariables) -> int | None:
    return own.optional("layercost_memory_reserve", lambda given: given.size(256 << 20))
