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


def with_guests(hosts: dict[str, Host], variables: Mapping[str, HostVariables]) -> dict[str, Host]:
    """Return the hosts, with the guest's settings and address filled in for each host that has a guest_os."""
    by_hypervisor: dict[tuple[str, Hypervisor], list[HostVariables]] = {}
    for own in variables.values():
        if own.has("guest_os"):
            parent_host = hosts[hosts[own.name].lease_host]
            by_hypervisor.setdefault((parent_host.name, _hypervisor(own, parent_host)), []).append(own)
    made: dict[str, Host] = {}
    for (__, hypervisor), guests in by_hypervisor.items():
        links = links_of(guests, hypervisor)
        made |= {own.name: _host(hosts[own.name], own, hypervisor, links[own.name]) for own in guests}
    _check_addresses_differ(made, variables)
    return hosts | made


def _hypervisor(own: HostVariables, parent_host: Host) -> Hypervisor:
    """Return the hypervisor that a guest runs on: its guest_hypervisor, or else the only one of its parent host."""
    offered = {each.kind: each for each in parent_host.hypervisors}
    given = own.given("guest_hypervisor")
    if not offered:
        own.given("guest_host").fail(f"guests need a host in lab_kvm or the like, and {parent_host.name} is not.")
    if not own.has("guest_hypervisor"):
        if len(offered) > 1:
            given.fail(f"{parent_host.name} has {' and '.join(offered)}, so say which of them this guest runs on.")
        return parent_host.hypervisors[0]
    provider = given.word(provider_specs(), "hypervisor")
    if provider not in offered:
        given.fail(f"{parent_host.name} is not in lab_{provider}.")
    return offered[provider]


def _host(host: Host, own: HostVariables, hypervisor: Hypervisor, link: Link) -> Host:
    """Return a host as a guest that the lab makes.

    The lab installs the guest's system, so it has the default directories, even if others were set for all hosts.
    """
    if host.netns:
        raise LabError(f"inventory host {host.name}: a guest is no namespace. Only its host belongs in lab_local.")
    places = {
        name: HOST_DEFAULTS[f"layercost_{name}"] for name in ("data_dir", "state_dir", "lease_dir", "docker_host")
    }
    return replace(host, **places, address=link.address, allow_disruption=True, guest=_guest(own, hypervisor, link))


def _guest(own: HostVariables, hypervisor: Hypervisor, link: Link) -> Guest:
    """Return a guest's settings from its variables, checked and adapted by its provider."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,49}", own.name):
        raise LabError(f"inventory host {own.name}: name a guest with up to 50 letters, digits, '.', '-' and '_'.")
    name = own.given("guest_os").word(systems(), "guest system")
    system = systems()[name]
    if system.needs_image and not own.has("guest_image"):
        own.given("guest_image").fail(f"the lab has no image of its own for {name}. Give a URL or a file.")
    pinning = own.optional("guest_pinning", _pinning) or []
    cpus = own.optional("guest_cpus", lambda given: given.integer(1, 4096)) or len(pinning) or None
    if pinning and len(pinning) != cpus:
        own.given("guest_pinning").fail(f"name one of the host's CPUs for each of the {cpus} in guest_cpus.")
    provider = provider_specs()[hypervisor.kind]
    bus = own.optional("guest_disk_bus", lambda given: given.word(provider.disk_buses, f"bus under {provider.title}"))
    nic = own.optional(
        "guest_nic_model", lambda given: given.word(provider.nic_models, f"NIC model under {provider.title}")
    )
    guest = Guest(
        system=name,
        domain=DOMAIN_PREFIX + own.name,
        cpus=cpus,
        memory=own.optional("guest_memory", lambda given: _whole_mebibytes(given, 256 * MEBIBYTE)),
        pinning=pinning,
        disk_size=_whole_mebibytes(own.given("guest_disk_size"), 1 << 30),
        system_disk_size=_whole_mebibytes(own.given("guest_system_disk_size"), 1 << 30),
        preallocation=own.given("guest_preallocation").word(("falloc", "full"), "preallocation"),
        disk_bus=bus or provider.disk_buses[0],
        disk_cache=own.given("guest_disk_cache").word(CACHES, "cache mode"),
        nic_model=nic or provider.nic_models[0],
        nic_rate=own.optional("guest_nic_rate", _rate),
        network=hypervisor.network,
        address=link.address,
        prefix_length=link.prefix_length,
        gateway=link.gateway,
        dns=link.dns,
        mac=link.mac,
        user=own.optional("guest_user", _user) or system.user,
        become=own.optional("guest_become", lambda given: given.word(("sudo", "doas"))) or system.become,
        boot_timeout=own.given("guest_boot_timeout").duration(1),
        hypervisor=provider.name,
    )
    check_boot(guest, own, catalogue())
    guest = provider.adapt(guest, own, hypervisor)
    provider.check_system(guest, own, catalogue())
    return guest


def _whole_mebibytes(given: ConfigValue, least: int) -> int:
    """Return a size in bytes, rounded up to whole mebibytes."""
    return -(-given.size(least, 1 << 46) // MEBIBYTE) * MEBIBYTE


def _pinning(given: ConfigValue) -> list[int]:
    """Return the host's CPU for each of the guest's, from a guest_pinning such as 2-5 or [0, 2]."""
    cpus: list[int] = []
    for item in given.each():
        for part in item.text().split(","):
            found = re.fullmatch(r"\s*([0-9]{1,4})(?:-([0-9]{1,4}))?\s*", part)
            if not found or int(found[2] or found[1]) < int(found[1]):
                given.expected("the host's CPUs, as in 2-5 or [0, 2]")
            cpus += range(int(found[1]), int(found[2] or found[1]) + 1)
    if len(set(cpus)) != len(cpus):
        given.fail("two of the guest's CPUs would share one of the host's.")
    return cpus


def _rate(given: ConfigValue) -> int:
    """Return a guest_nic_rate in bit/s, rounded down to whole kilobytes a second."""
    rate = parse_rate(given.value)
    # libvirt counts in whole kilobytes a second, which 32 bits hold.
    if rate is None or not 10**6 <= rate <= 30 * 10**9:
        given.expected("a rate from 1mbit to 30gbit")
    return rate // 8000 * 8000


def _user(given: ConfigValue) -> str:
    if not re.fullmatch(r"[a-z_][a-z0-9_-]{0,31}", given.text()):
        given.expected("a user's name")
    return given.text()


def _check_addresses_differ(guests: Mapping[str, Host], variables: Mapping[str, HostVariables]) -> None:
    """Refuse a guest whose address another host has too. Only behind the NATs of two hosts may an address repeat."""
    owners: dict[tuple[str | None, str | None], str] = {
        (None, str(own.values[variable])): own.name
        for own in variables.values()
        for variable in ("ansible_host", "layercost_lab_address")
        if own.name not in guests and own.has(variable)
    }
    for name, host in guests.items():
        scope = host.lease_host if host.guest and host.guest.network == "nat" else None
        if (owner := owners.setdefault((scope, host.address), name)) != name:
            variables[name].given("guest_address").fail(
                f"{owner} has {host.address} too. Give the guest another, or its host another "
                f"host_{host.guest_or_fail.hypervisor}_subnet."
            )
