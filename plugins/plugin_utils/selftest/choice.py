"""Chooses the name and the variables of the guest that a host is tested with."""

from __future__ import annotations

import hashlib
import ipaddress
import re
from collections.abc import Mapping
from typing import Any

from ..common.errors import LabError, suggestion
from ..config.variables import role_defaults
from ..model.plan import Host
from ..plan.inventory.hosts import Inventory
from ..providers import has_shell

# Fedora CoreOS needs this much memory.
SMALL = {"guest_cpus": 1, "guest_memory": "2g", "guest_disk_size": "2g"}
# These guest_* variables are cleared. If set for all hosts, they describe the inventory's guests and not this one.
UNSET = ("version", "image", "checksum", "kernel", "initrd", "kernel_args", "user", "become", "pinning")
# The user's selftest_guest may not hold these.
SET_BY_TEST = (
    "guest_host",
    "guest_hypervisor",
    "guest_os",
    "guest_address",
    "guest_state",
    "guest_power",
    "guest_contents",
)


def guest_name(host: Host, inventory: Inventory) -> str:
    """Return the name of a host's test guest. Raises LabError if the inventory has a host of that name."""
    fits = re.fullmatch(r"[A-Za-z0-9_.-]{1,41}", host.name)
    name = "selftest-" + (host.name if fits else hashlib.sha256(host.name.encode()).hexdigest()[:12])
    if name in inventory.groups["all"]:
        raise LabError(f"The inventory has a host {name}, and the test would remove a guest of that name. Rename it.")
    return name


def guest_variables(
    host: Host, inventory: Inventory, system: str, address: str, overrides: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the inventory variables of a host's test guest. Pass the host as it is in its present boot.

    `system`, `address` and `overrides` are the user's selftest_os, selftest_address and selftest_guest.
    """
    for name in overrides:
        if name in SET_BY_TEST or name not in role_defaults("guest"):
            hint = suggestion(name, role_defaults("guest").keys() - SET_BY_TEST)
            remedy = "The test sets it, and takes selftest_os and selftest_address." if name in SET_BY_TEST else hint
            raise LabError(f"selftest_guest cannot hold {name}. {remedy}")
    taken = {
        other.address: other.name for other in inventory.hosts.values() if other.guest and other.lease_host == host.name
    }
    if owner := taken.get(address.partition("/")[0]):
        raise LabError(f"selftest_address: the guest {owner} has {address}. Choose another.")
    return {
        **{f"guest_{name}": "" for name in UNSET},
        **SMALL,
        **overrides,
        "guest_host": host.name,
        "guest_hypervisor": host.hypervisor_or_fail.kind,
        # CoreOS has images for Hyper-V and ESXi, and brings Docker to a guest that has no name server.
        "guest_os": system or ("alpine" if has_shell(host) else "fedora_coreos"),
        "guest_address": address or _free_address(host, set(taken)),
    }


def _free_address(host: Host, taken: set[str | None]) -> str:
    """Return the last address in the subnet of a host's guests that none of them has."""
    hypervisor = host.hypervisor_or_fail
    if hypervisor.network == "bridge":
        raise LabError(
            f"The guests of {host.name} are on your own network. Set selftest_address to a free address there,"
            " such as 192.0.2.21/24."
        )
    # The subnet's first address is the host's.
    usable = [str(address) for address in ipaddress.IPv4Network(hypervisor.subnet).hosts()][1:]
    if not (free := [address for address in usable if address not in taken]):
        raise LabError(f"The guests of {host.name} leave no address in {hypervisor.subnet}. Give it a larger subnet.")
    return free[-1]
