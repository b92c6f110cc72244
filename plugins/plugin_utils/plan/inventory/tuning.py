"""What the inventory asks of the role host_tuning."""

from __future__ import annotations

from collections.abc import Callable

from ...config.host_variables import HostVariables
from ...config.value import ConfigValue


def read_tuning(variables: HostVariables) -> dict[str, str] | None:
    """Return the host_tuning_* settings of a host, or None if it has none. Only the host can tell which are valid."""
    readers: dict[str, Callable[[ConfigValue], str]] = dict.fromkeys(("governor", "huge_pages"), ConfigValue.text)
    readers |= dict.fromkeys(("turbo", "swap", "bridge_netfilter"), _switch)
    asked = {name: variables.optional(f"host_tuning_{name}", read) for name, read in readers.items()}
    return {name: value for name, value in asked.items() if value} or None


def _switch(setting: ConfigValue) -> str:
    """Return a boolean setting as the text "true" or "false"."""
    return str(setting.boolean()).lower()
