"""The variables of one inventory host, as settings that know their place and their default."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from .value import ConfigValue
from .variables import HOST_DEFAULTS, PREFIX, ROLES_OF_HOSTS, role_defaults

T = TypeVar("T")


@dataclass(frozen=True)
class HostVariables:
    """The name of an inventory host, and those of its variables that the planner reads."""

    name: str
    values: dict[str, Any]

    def has(self, variable: str) -> bool:
        """Whether the user has set a variable. A role's variable that is empty counts as not set."""
        value = self.values.get(variable)
        if variable.startswith(PREFIX):
            return value is not None
        return value not in (None, "", [], {})

    def setting(self, variable: str) -> ConfigValue:
        """Return a variable as a setting, with its default value if the host does not have it."""
        defaults = next((found for found in map(role_defaults, ROLES_OF_HOSTS) if variable in found), HOST_DEFAULTS)
        return ConfigValue(
            self.values.get(variable, defaults.get(variable)), f"inventory host {self.name}", (variable,)
        )

    def optional(self, variable: str, read: Callable[[ConfigValue], T]) -> T | None:
        """Return what `read` makes of a variable, or None if the variable is not set."""
        return read(self.setting(variable)) if self.has(variable) else None


def read_address(setting: ConfigValue) -> str:
    """Return a setting as the IPv4 address of one host, such as 192.168.1.240."""
    try:
        address = ipaddress.IPv4Address(setting.text())
    except ValueError:
        if "/" in setting.text():
            setting.fail(f"'{setting.value}' has a prefix, and this is the address of one host. Leave the prefix out.")
        setting.fail(f"'{setting.value}' is not an IPv4 address.")
    if address.is_unspecified or address.is_multicast:
        setting.fail("name one address of the host.")
    return str(address)


def read_interface(setting: ConfigValue) -> str:
    """Return a setting as an IPv4 address with its network's prefix length, such as 192.168.1.240/24."""
    try:
        interface = ipaddress.IPv4Interface(setting.text())
    except ValueError:
        interface = None
    if interface is None or interface.network.prefixlen > 30:
        setting.fail(f"'{setting.value}' is not an IPv4 address with its network's prefix, such as 192.168.1.240/24.")
    return str(interface)
