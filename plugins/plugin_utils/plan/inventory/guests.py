"""The guests that the lab makes: the inventory's hosts with a guest_os."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ...common.errors import LabError
from ...common.names import DOMAIN_PREFIX
from ...common.units import parse_rate
from ...config.error_list import ErrorList
from ...config.guest_systems import catalogue
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...config.variables import HOST_DEFAULTS
from ...model.plan import Guest, Host, Hypervisor
from ...providers import provider_specs
from .guest_addresses import Link, links_of
from .guest_platforms import check_boot

CACHES = ("none", "directsync", "writethrough", "writeback", "unsafe")
PREALLOCATIONS = ("falloc", "full")
MEBIBYTE = 1 << 20
_ANY_LINK = Link("192.0.2.1")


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


def with_guests(
    hosts: dict[str, Host], variables_by_host: Mapping[str, HostVariables], errors: ErrorList
) -> dict[str, Host]:
    """Return the hosts, with the guest's settings and address filled in for each host that has a guest_os.

    Mistakes are added to `errors`. A guest that has any, or whose host is not among `hosts`, is left out.
    """
    by_hypervisor: dict[tuple[str, Hypervisor], list[HostVariables]] = {}
    unmade = [name for name in hosts if variables_by_host[name].has("guest_os")]
    for name in unmade:
        if parent_host := hosts.get(hosts[name].lease_host):
            with errors.collecting():
                hypervisor = _hypervisor(variables_by_host[name], parent_host)
                by_hypervisor.setdefault((parent_host.name, hypervisor), []).append(variables_by_host[name])
    made: dict[str, Host] = {}
    for (__, hypervisor), guests in by_hypervisor.items():
        links = links_of(guests, hypervisor, errors)
        for variables in guests:
            with errors.collecting():
                # A guest without a valid address still has its other settings checked.
                host = _host(hosts[variables.name], variables, hypervisor, links.get(variables.name, _ANY_LINK))
                if variables.name in links:
                    made[variables.name] = host
    _check_addresses_differ(made, variables_by_host, errors)
    left_out = set(unmade) - made.keys()
    return {name: made.get(name, host) for name, host in hosts.items() if name not in left_out}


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
    provider = provider_specs()[hypervisor.kind]
    errors = ErrorList()

    def read(variable: str, reader: Callable[[ConfigValue], Any]) -> Any:
        return errors.attempt(lambda: reader(variables.setting(variable)), None)

    def read_if_set(variable: str, reader: Callable[[ConfigValue], Any]) -> Any:
        return read(variable, reader) if variables.has(variable) else None

    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,49}", variables.name):
        errors.add(f"inventory host {variables.name}: name a guest with up to 50 letters, digits, '.', '-' and '_'.")
    name = read("guest_os", lambda setting: setting.one_of(systems(), "guest system"))
    if name and systems()[name].needs_image and not variables.has("guest_image"):
        read(
            "guest_image",
            lambda unset: unset.fail(f"the lab has no image of its own for {name}. Give a URL or a file."),
        )
    pinning = read_if_set("guest_pinning", _pinning) or []
    cpus = read_if_set("guest_cpus", lambda setting: setting.integer(least=1, most=4096)) or len(pinning) or None
    if pinning and len(pinning) != cpus:
        with errors.collecting():
            variables.setting("guest_pinning").fail(
                f"name one of the host's CPUs for each of the {cpus} in guest_cpus."
            )
    under = f"under {provider.title}"
    bus = read_if_set("guest_disk_bus", lambda setting: setting.one_of(provider.disk_buses, f"bus {under}"))
    nic = read_if_set("guest_nic_model", lambda setting: setting.one_of(provider.nic_models, f"NIC model {under}"))
    user = read_if_set("guest_user", _user)
    become = read_if_set("guest_become", lambda setting: setting.one_of(("sudo", "doas")))
    settings = {
        "memory": read_if_set("guest_memory", lambda setting: _whole_mebibytes(setting, 256 * MEBIBYTE)),
        "disk_size": read("guest_disk_size", lambda setting: _whole_mebibytes(setting, 1 << 30)),
        "system_disk_size": read("guest_system_disk_size", lambda setting: _whole_mebibytes(setting, 1 << 30)),
        "preallocation": read("guest_preallocation", lambda setting: setting.one_of(PREALLOCATIONS, "preallocation")),
        "disk_cache": read("guest_disk_cache", lambda setting: setting.one_of(CACHES, "cache mode")),
        "nic_rate": read_if_set("guest_nic_rate", _rate),
        "boot_timeout": read("guest_boot_timeout", lambda setting: setting.duration(least=1)),
    }
    errors.raise_if_any()
    guest = Guest(
        **settings,
        system=name,
        domain=DOMAIN_PREFIX + variables.name,
        cpus=cpus,
        pinning=pinning,
        disk_bus=bus or provider.disk_buses[0],
        nic_model=nic or provider.nic_models[0],
        network=hypervisor.network,
        address=link.address,
        prefix_length=link.prefix_length,
        gateway=link.gateway,
        dns=link.dns,
        mac=link.mac,
        user=user or systems()[name].user,
        become=become or systems()[name].become,
        hypervisor=provider.name,
        most_cpus=provider.most_cpus,
    )
    check_boot(guest, variables)
    guest = provider.adapt(guest, variables, hypervisor)
    provider.check_system(guest, variables)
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


def _check_addresses_differ(
    guests: Mapping[str, Host], variables_by_host: Mapping[str, HostVariables], errors: ErrorList
) -> None:
    """Refuse a guest whose address another host has too. Only behind the NATs of two hosts may an address repeat."""
    owners: dict[tuple[str | None, str | None], str] = {
        (None, str(variables.values[variable])): variables.name
        for variables in variables_by_host.values()
        for variable in ("ansible_host", "layercost_lab_address")
        if not variables.has("guest_os") and variables.has(variable)
    }
    for name, host in guests.items():
        scope = host.lease_host if host.guest and host.guest.network == "nat" else None
        owner = owners.setdefault((scope, host.address), name)
        if owner == name:
            continue
        with errors.collecting():
            variables_by_host[name].setting("guest_address").fail(
                f"{owner} has {host.address} too. Give the guest another, or its host another "
                f"host_{host.guest_or_fail.hypervisor}_subnet."
            )
