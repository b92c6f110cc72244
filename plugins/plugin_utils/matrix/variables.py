"""The variables that a matrix gives to its guests."""

from __future__ import annotations

import re
from typing import Any

from ..config.value import ConfigValue
from ..config.variables import ROLES_OF_HOSTS, check_spelling, role_defaults

# The variables that the matrix sets itself, each with the key that decides it.
_DECIDED_BY = {
    "guest_host": "a hypervisor's `host`",
    "guest_hypervisor": "a hypervisor's `hypervisor`",
    "guest_os": "a system's `os`",
    "guest_address": "`addresses`",
    "ansible_host": "`addresses`",
}
_PREFIXES_OF_HOSTS = tuple(f"{role}_" for role in ROLES_OF_HOSTS if role.startswith("host_"))


def read_guest_variables(setting: ConfigValue | None) -> dict[str, Any]:
    """Return the variables under a key `vars`. Refuses those that would silently have no effect on a guest."""
    if setting is None or setting.value is None:
        return {}
    for name, variable in setting.fields().items():
        _check_variable(name, variable)
    return setting.mapping()


def _check_variable(name: str, variable: ConfigValue) -> None:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        variable.fail("a variable's name has only letters, digits and '_'. Is a space missing after a colon?")
    check_spelling([name], variable.place)
    if name in _DECIDED_BY:
        variable.fail(f"the matrix sets this from {_DECIDED_BY[name]}.")
    if name in ("addresses", "addresses_per_hypervisor", "copies", "exclude"):
        variable.fail("this is a key of the matrix, and no variable. Move it out of `vars`.")
    if f"guest_{name}" in role_defaults("guest"):
        variable.fail(f"unknown variable '{name}'. Did you mean 'guest_{name}'?")
    if name.startswith(_PREFIXES_OF_HOSTS):
        variable.fail("this has no effect on a guest. Set it on the hypervisor's host, in your other inventory file.")
    if name == "guest_version" and isinstance(variable.value, float):
        # YAML reads 3.20 as 3.2, which is another version.
        variable.text()
