"""The lab's hosts, from the inventory's groups and variables."""

from __future__ import annotations

import difflib
import ipaddress
import posixpath
import re
import socket
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from ..errors import LabError, suggestion
from .model import Host
from .place import Given

TARGET_GROUPS = ("lab_metal", "lab_guests")
HYPERVISOR_GROUPS = ("lab_kvm", "lab_xen", "lab_hyperv", "lab_esxi")
LAB_GROUPS = (*TARGET_GROUPS, *HYPERVISOR_GROUPS, "lab_clients", "lab_local")

HOST_DEFAULTS: dict[str, Any] = {
    "layercost_allow_disruption": False,
    "layercost_data_dir": "/var/lib/layercost",
    "layercost_docker_host": "unix:///var/run/docker.sock",
    "layercost_lease_dir": "/run/layercost",
    "layercost_state_dir": "/var/lib/layercost",
}
HOST_VARIABLES = (
    *HOST_DEFAULTS,
    "layercost_allow_reboot",
    "layercost_lab_address",
    "layercost_machine",
    "layercost_macvlan_address",
    "layercost_macvlan_gateway",
    "layercost_macvlan_parent",
    "layercost_netns",
    "layercost_switch",
)
RUN_VARIABLES = (
    "layercost_baseline",
    "layercost_benchmark_paths",
    "layercost_experiment",
    "layercost_lease_wait",
    "layercost_results_dir",
    "layercost_resume",
    "layercost_run",
    "layercost_samples",
    "layercost_scale",
    "layercost_seed",
    "layercost_stack",
)


def is_read(variable: str) -> bool:
    """Whether the planner looks at a variable. The others are never templated, since they may be undefined."""
    return variable.startswith("layercost_") or variable in ("ansible_host", "guest_host", "guest_os")


class Inventory:
    def __init__(self, groups: Mapping[str, list[str]], variables_of: Callable[[str], dict[str, Any]]) -> None:
        self.groups = groups
        self._members = {group: set(groups.get(group, [])) for group in LAB_GROUPS}
        self._variables = {name: variables_of(name) for group in LAB_GROUPS for name in groups.get(group, [])}
        self.hosts = {name: self._host(name) for name in self._variables}
        self._check_namespaces_differ()

    @property
    def targets(self) -> list[str]:
        return [name for name, host in self.hosts.items() if host.is_target]

    def check(self, controller_variables: dict[str, Any]) -> None:
        """Refuse an inventory that would be silently misread."""
        _check_spelling(controller_variables, "variables")
        for group in self.groups:
            if _is_typo(group, "lab_", LAB_GROUPS):
                raise LabError(f"inventory: unknown group '{group}'. {suggestion(group, LAB_GROUPS)}")
        if not self.targets:
            raise LabError(
                "inventory: no host is in lab_metal or lab_guests. Name an inventory with -i; "
                "the collection's own inventories/local measures this computer."
            )
        for name, variables in self._variables.items():
            for variable in set(RUN_VARIABLES) & variables.keys():
                if variable not in controller_variables:
                    self._given(name, variable).refuse("this is about the whole run. Set it for `all`, or with -e.")

    def select(self, given: Given, among: Collection[str], what: str) -> list[str]:
        """The hosts that a name stands for: itself, or a group's members."""
        name = given.text()
        if name in among:
            return [name]
        remedy = "lab_metal or lab_guests" if what == "target" else "lab_clients"
        if name in self.groups.get("all", []):
            given.refuse(f"the host '{name}' cannot be a {what}: it is not in {remedy}.")
        if name not in self.groups:
            hint = suggestion(name, [*among, *self.groups])
            given.refuse(f"the inventory has no host or group '{name}'. {hint}")
        members = [host for host in self.groups[name] if host in among]
        if not members:
            given.refuse(f"no host of the group '{name}' is in {remedy}.")
        return members

    def with_address(self, name: str) -> Host:
        """The host, for one that a server listens on: its own address serves only if it is private."""
        host = self.hosts[name]
        if host.address:
            return host
        own = str(self._variables[name].get("ansible_host", name))
        missing = self._given(name, "layercost_lab_address")
        try:
            address = ipaddress.IPv4Address(socket.gethostbyname(own))
        except (OSError, ValueError):
            missing.refuse(f"set this to the IPv4 address that benchmark servers listen on; '{own}' gives none.")
        if not address.is_private or address.is_unspecified:
            missing.refuse(f"{address} is not a private address. Benchmark servers listen there only if you set this.")
        return replace(host, address=str(address))

    def _host(self, name: str) -> Host:
        _check_spelling(self._variables[name], f"inventory host {name}")
        is_guest, is_local = name in self._members["lab_guests"], name in self._members["lab_local"]
        if is_guest and name in self._members["lab_metal"]:
            raise LabError(f"inventory host {name}: it is in both lab_metal and lab_guests.")
        if self._has(name, "guest_os"):
            self._given(name, "guest_os").refuse("this release creates no guests. Leave it out for one that exists.")
        hypervisor = self._hypervisor(name) if is_guest else None
        netns = self._netns(name) if is_local or self._has(name, "layercost_netns") else None
        if is_local and not self._has(name, "layercost_lab_address"):
            self._given(name, "layercost_lab_address").refuse("a host in lab_local needs this.")
        return Host(
            name=name,
            machine=self._machine(hypervisor or name, name),
            is_target=is_guest or name in self._members["lab_metal"],
            is_guest=is_guest,
            lease_host=hypervisor or name,
            data_dir=self._directory(name, "layercost_data_dir"),
            state_dir=self._directory(name, "layercost_state_dir"),
            lease_dir=self._directory(name, "layercost_lease_dir"),
            docker_host=f"unix:///run/layercost-docker/{netns}/default/docker.sock" if is_local else self._socket(name),
            has_private_docker=is_local,
            allow_disruption=self._given(name, "layercost_allow_disruption").boolean(),
            netns=netns,
            address=self._optional(name, "layercost_lab_address", _address),
            macvlan_parent=self._optional(name, "layercost_macvlan_parent", Given.text),
            macvlan_address=self._optional(name, "layercost_macvlan_address", _address_with_prefix),
        )

    def _hypervisor(self, name: str) -> str | None:
        if not self._has(name, "guest_host"):
            return None
        return self._given(name, "guest_host").word([host for host in self._variables if host != name], "lab host")

    def _machine(self, owner: str, name: str) -> str:
        machine = self._optional(owner, "layercost_machine", Given.text) or owner
        if self._optional(name, "layercost_machine", Given.text) not in (None, machine):
            self._given(name, "layercost_machine").refuse(f"a guest belongs to its host's machine, '{machine}'.")
        return machine

    def _netns(self, name: str) -> str:
        given = self._given(name, "layercost_netns")
        if not re.fullmatch(r"\w[\w.-]{0,31}", given.text(), re.ASCII):
            given.refuse("use up to 32 letters, digits, dots, dashes and underscores.")
        return given.text()

    def _socket(self, name: str) -> str:
        given = self._given(name, "layercost_docker_host")
        if not given.text().startswith("unix:///"):
            given.refuse("the daemon must be on the host itself, as in unix:///var/run/docker.sock.")
        return given.text()

    def _directory(self, name: str, variable: str) -> str:
        given = self._given(name, variable)
        path = "/" + posixpath.normpath(given.text()).lstrip("/")
        if not given.text().startswith("/") or path == "/":
            given.refuse(f"'{given.value}' must be an absolute path other than /.")
        if ":" in path:
            given.refuse(f"'{path}' holds a colon, which Docker cannot mount.")
        return path

    def _check_namespaces_differ(self) -> None:
        owners: dict[tuple[str, object], str] = {}
        for host in (host for host in self.hosts.values() if host.has_private_docker):
            switch = self._variables[host.name].get("layercost_switch")
            for variable, value in (("layercost_netns", host.netns), ("layercost_lab_address", (switch, host.address))):
                if (owner := owners.setdefault((variable, value), host.name)) != host.name:
                    self._given(host.name, variable).refuse(f"the host {owner} has the same.")

    def _has(self, name: str, variable: str) -> bool:
        return self._variables[name].get(variable) is not None

    def _optional(self, name: str, variable: str, read: Callable[[Given], str]) -> str | None:
        return read(self._given(name, variable)) if self._has(name, variable) else None

    def _given(self, name: str, variable: str) -> Given:
        value = self._variables[name].get(variable, HOST_DEFAULTS.get(variable))
        return Given(value, f"inventory host {name}", (variable,))


def _address(given: Given) -> str:
    try:
        address = ipaddress.IPv4Address(given.text())
    except ValueError:
        given.refuse(f"'{given.value}' is not an IPv4 address.")
    if address.is_unspecified:
        given.refuse("name one address of the host.")
    return str(address)


def _address_with_prefix(given: Given) -> str:
    try:
        interface = ipaddress.IPv4Interface(given.text())
    except ValueError:
        interface = None
    if interface is None or interface.network.prefixlen > 30:
        given.refuse(f"'{given.value}' is not an IPv4 address with its network's prefix, such as 192.168.1.240/24.")
    return str(interface)


def _check_spelling(variables: dict[str, Any], source: str) -> None:
    known = (*HOST_VARIABLES, *RUN_VARIABLES)
    for variable in variables:
        if _is_typo(variable, "layercost_", known):
            raise LabError(f"{source}: unknown variable '{variable}'. {suggestion(variable, known)}")


def _is_typo(word: str, prefix: str, valid: Collection[str]) -> bool:
    """Nearly one of our names, as opposed to one of the user's own such as lab_rack2."""
    if word in valid or not word.startswith(prefix):
        return False
    endings = [name.removeprefix(prefix) for name in valid]
    return bool(difflib.get_close_matches(word.removeprefix(prefix), endings, n=1, cutoff=0.8))
