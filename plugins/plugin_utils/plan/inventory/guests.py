"""The guests that the lab makes: the inventory's hosts with a guest_os."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import yaml

from ...common.errors import LabError
from ...common.names import DOMAIN_PREFIX
from ...common.units import parse_rate
from ...config.document import ROLES
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...config.variables import HOST_DEFAULTS
from ...model.plan import Guest, Host, Hypervisor
from ...providers import provider_specs
from .guest_addresses import Link, links_of
from .guest_platforms import check_boot

CACHES = ("none", "directsync", "writethrough", "writeback", "unsafe")
MEBIBYTE = 1 << 20


@dataclass(frozen=True)
class System:
    """What the planner needs of an entry in a role's meta/systems.yml."""

    role: str
    user: str
    become: str
    # For a system that is no longer maintained, the note that the plan prints about that.
    ended: str | None
    needs_image: bool
    is_prepared: bool


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Return the entry of each guest system in the roles' meta/systems.yml, by its name, with its `role` added."""
    return {
        name: entry | {"role": path.parents[1].name}
        for path in sorted(ROLES.glob("guest_*/meta/systems.yml"))
        for name, entry in yaml.safe_load(path.read_text()).items()
    }


@cache
def systems() -> dict[str, System]:
    """Return every guest system by its name, which is a value of guest_os."""
    return {
        name: System(
            entry["role"],
            entry["user"],
            entry["become"],
            entry.get("ended"),
            entry.get("needs_image", False),
            entry.get("prepared", False),
        )
        for name, entry in catalogue().items()
    }


def system_of(guest: Guest) -> System:
    return systems()[guest.system]


def with_guests(hosts: dict[str, Host], variables_by_host: Mapping[str, HostVariables]) -> dict[str, Host]:
    """Return the hosts, with the guest's settings and address filled in for each host that has a guest_os."""
    by_hypervisor: dict[tuple[str, Hypervisor], list[HostVariables]] = {}
    for variables in variables_by_host.values():
        if variables.has("guest_os"):
            parent_host = hosts[hosts[variables.name].lease_host]
            by_hypervisor.setdefault((parent_host.name, _hypervisor(variables, parent_host)), []).append(variables)
    made: dict[str, Host] = {}
    for (__, hypervisor), guests in by_hypervisor.items():
        links = links_of(guests, hypervisor)
        made |= {
            variables.name: _host(hosts[variables.name], variables, hypervisor, links[variables.name])
            for variables in guests
        }
    _check_addresses_differ(made, variables_by_host)
    return hosts | made


def _hypervisor(variables: HostVariables, parent_host: Host) -> Hypervisor:
    """Return the hypervisor that a guest runs on: its guest_hypervisor, or else the only one of its parent host."""
    offered = {each.kind: each for each in parent_host.hypervisors}
    setting = variables.setting("guest_hypervisor")
    if not offered:
        variables.setting("guest_host").fail(
            f"guests need a host in lab_kvm or the like, and {parent_host.name} is not."
        )
    if not variables.has("guest_hypervisor"):
        if len(offered) > 1:
            setting.fail(f"{parent_host.name} has {' and '.join(offered)}, so say which of them this guest runs on.")
        return parent_host.hypervisors[0]
    provider = setting.one_of(provider_specs(), "hypervisor")
    if provider not in offered:
        setting.fail(f"{parent_host.name} is not in lab_{provider}.")
    return offered[provider]


def _host(host: Host, variables: HostVariables, hypervisor: Hypervisor, link: Link) -> Host:
    """Return a host as a guest that the lab makes.

    The lab installs the guest's system, so it has the default directories, even if others were set for all hosts.
    """
    if host.netns:
        raise LabError(f"inventory host {host.name}: a guest is no namespace. Only its host belongs in lab_local.")
    defaults = {
        name: HOST_DEFAULTS[f"layercost_{name}"] for name in ("data_dir", "state_dir", "lease_dir", "docker_host")
    }
    return replace(
        host, **defaults, address=link.address, allow_disruption=True, guest=_guest(variables, hypervisor, link)
    )


def _guest(variables: HostVariables, hypervisor: Hypervisor, link: Link) -> Guest:
    """Return a guest's settings from its variables, checked and adapted by its provider."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,49}", variables.name):
        raise LabError(
            f"inventory host {variables.name}: name a guest with up to 50 letters, digits, '.', '-' and '_'."
        )
    name = variables.setting("guest_os").one_of(systems(), "guest system")
    system = systems()[name]
    if system.needs_image and not variables.has("guest_image"):
        variables.setting("guest_image").fail(f"the lab has no image of its own for {name}. Give a URL or a file.")
    pinning = variables.optional("guest_pinning", _pinning) or []
    cpus = variables.optional("guest_cpus", lambda setting: setting.integer(least=1, most=4096)) or len(pinning) or None
    if pinning and len(pinning) != cpus:
        variables.setting("guest_pinning").fail(f"name one of the host's CPUs for each of the {cpus} in guest_cpus.")
    provider = provider_specs()[hypervisor.kind]
    bus = variables.optional(
        "guest_disk_bus", lambda setting: setting.one_of(provider.disk_buses, f"bus under {provider.title}")
    )
    nic = variables.optional(
        "guest_nic_model", lambda setting: setting.one_of(provider.nic_models, f"NIC model under {provider.title}")
    )
    guest = Guest(
        system=name,
        domain=DOMAIN_PREFIX + variables.name,
        cpus=cpus,
        memory=variables.optional("guest_memory", lambda setting: _whole_mebibytes(setting, 256 * MEBIBYTE)),
        pinning=pinning,
        disk_size=_whole_mebibytes(variables.setting("guest_disk_size"), 1 << 30),
        system_disk_size=_whole_mebibytes(variables.setting("guest_system_disk_size"), 1 << 30),
        preallocation=variables.setting("guest_preallocation").one_of(("falloc", "full"), "preallocation"),
        disk_bus=bus or provider.disk_buses[0],
        disk_cache=variables.setting("guest_disk_cache").one_of(CACHES, "cache mode"),
        nic_model=nic or provider.nic_models[0],
        nic_rate=variables.optional("guest_nic_rate", _rate),
        network=hypervisor.network,
        address=link.address,
        prefix_length=link.prefix_length,
        gateway=link.gateway,
        dns=link.dns,
        mac=link.mac,
        user=variables.optional("guest_user", _user) or system.user,
        become=variables.optional("guest_become", lambda setting: setting.one_of(("sudo", "doas"))) or system.become,
        boot_timeout=variables.setting("guest_boot_timeout").duration(least=1),
        hypervisor=provider.name,
        most_cpus=provider.most_cpus,
    )
    check_boot(guest, variables, catalogue())
    guest = provider.adapt(guest, variables, hypervisor)
    provider.check_system(guest, variables, catalogue())
    return guest


def _whole_mebibytes(setting: ConfigValue, least: int) -> int:
    """Return a size in bytes, rounded up to whole mebibytes."""
    return -(-setting.size(least, 1 << 46) // MEBIBYTE) * MEBIBYTE


def _pinning(setting: ConfigValue) -> list[int]:
    """Return the host's CPU for each of the guest's, from a guest_pinning such as 2-5 or [0, 2]."""
    cpus: list[int] = []
    for item in setting.each():
        for part in item.text().split(","):
            found = re.fullmatch(r"\s*([0-9]{1,4})(?:-([0-9]{1,4}))?\s*", part)
            if not found or int(found[2] or found[1]) < int(found[1]):
                setting.expected("the host's CPUs, as in 2-5 or [0, 2]")
            cpus += range(int(found[1]), int(found[2] or found[1]) + 1)
    if len(set(cpus)) != len(cpus):
        setting.fail("two of the guest's CPUs would share one of the host's.")
    return cpus


def _rate(setting: ConfigValue) -> int:
    """Return a guest_nic_rate in bit/s, rounded down to whole kilobytes a second."""
    rate = parse_rate(setting.value)
    # libvirt counts in whole kilobytes a second, which 32 bits hold.
    if rate is None or not 10**6 <= rate <= 30 * 10**9:
        setting.expected("a rate from 1mbit to 30gbit")
    return rate // 8000 * 8000


def _user(setting: ConfigValue) -> str:
    if not re.fullmatch(r"[a-z_][a-z0-9_-]{0,31}", setting.text()):
        setting.expected("a user's name")
    return setting.text()


def _check_addresses_differ(guests: Mapping[str, Host], variables_by_host: Mapping[str, HostVariables]) -> None:
    """Refuse a guest whose address another host has too. Only behind the NATs of two hosts may an address repeat."""
    owners: dict[tuple[str | None, str | None], str] = {
        (None, str(variables.values[variable])): variables.name
        for variables in variables_by_host.values()
        for variable in ("ansible_host", "layercost_lab_address")
        if variables.name not in guests and variables.has(variable)
    }
    for name, host in guests.items():
        scope = host.lease_host if host.guest and host.guest.network == "nat" else None
        owner = owners.setdefault((scope, host.address), name)
        if owner != name:
            variables_by_host[name].setting("guest_address").fail(
                f"{owner} has {host.address} too. Give the guest another, or its host another "
                f"host_{host.guest_or_fail.hypervisor}_subnet."
            )
