"""One inventory host's variables, each with its place and its default."""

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
    name: str
    values: dict[str, Any]

    def has(self, variable: str) -> bool:
        """A role's variable is empty where it is not set."""
        return self.values.get(variable) not in ((None,) if variable.startswith(PREFIX) else (None, "", []))

    def given(self, variable: str) -> ConfigValue:
        defaults = next((found for found in map(role_defaults, ROLES_OF_HOSTS) if variable in found), HOST_DEFAULTS)
        return ConfigValue(
            self.values.get(variable, defaults.get(variable)), f"inventory host {self.name}", (variable,)
        )

    def optional(self, variable: str, read: Callable[[ConfigValue], T]) -> T | None:
        return read(self.given(variable)) if self.has(variable) else None


def read_address(given: ConfigValue) -> str:
    try:
        address = ipaddress.IPv4Address(given.text())
    except ValueError:
        given.fail(f"'{given.value}' is not an IPv4 address.")
    if address.is_unspecified or address.is_multicast:
        given.fail("name one address of the host.")
    return str(address)


def read_interface(given: ConfigValue) -> str:
    try:
        interface = ipaddress.IPv4Interface(given.text())
    except ValueError:
        interface = None
    if interface is None or interface.network.prefixlen > 30:
        given.fail(f"'{given.value}' is not an IPv4 address with its network's prefix, such as 192.168.1.240/24.")
    return str(interface)
