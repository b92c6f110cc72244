"""The settings of a guest that every guest system is configured from, and their checks."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Interface, ip_address
from typing import Any

from ..common.errors import LabError, suggestion
from ..providers import Platform, platforms

PUBLIC_KEY = r"[a-z][\w@.-]+ [A-Za-z0-9+/]+=*( .*)?"
PRIVATE_KEY = r"-----BEGIN OPENSSH PRIVATE KEY-----\n[A-Za-z0-9+/=\n]+\n-----END OPENSSH PRIVATE KEY-----"


@dataclass(frozen=True)
class GuestSettings:
    """The settings that the role of a guest system gets. A text that is not set is empty."""

    name: str
    os: str
    version: str
    image: str
    checksum: str
    kernel: str
    initrd: str
    kernel_args: str
    architecture: str
    platform: str
    # The kind of virtualization, on a platform that has several.
    mode: str
    system_device: str
    cache_dir: str
    user: str
    become: str
    authorized_key: str
    host_key_private: str = field(repr=False)
    host_key_public: str
    mac: str
    address: str
    gateway: str
    dns: tuple[str, ...]

    @property
    def hostname(self) -> str:
        """The guest's name as a valid host name. An inventory name may hold characters that a host name cannot."""
        return re.sub(r"[^a-z0-9]+", "-", self.name.lower())[:63].strip("-") or "guest"

    @property
    def hypervisor(self) -> Platform:
        """What the guest's system must know of the hypervisor that it runs on."""
        return platforms()[self.platform]


def read_guest(arguments: Mapping[str, Any], system: Mapping[str, Any]) -> GuestSettings:
    """Return a guest's settings from a role's arguments. Raises LabError if one is invalid for that system."""
    texts = {item.name: str(arguments.get(item.name) or "") for item in fields(GuestSettings) if item.name != "dns"}
    for key in ("authorized_key", "host_key_public", "host_key_private", "kernel_args"):
        texts[key] = texts[key].strip()
    texts["mac"] = texts["mac"].lower()
    guest = GuestSettings(**texts, dns=tuple(str(server) for server in arguments.get("dns") or ()))
    if guest.platform not in platforms():
        raise LabError(f"There is no platform {guest.platform!r}. {suggestion(guest.platform, platforms())}")
    if guest.kernel and not guest.hypervisor.boots_kernel:
        raise LabError(f"{guest.hypervisor.title} cannot boot guest_kernel. Give a guest_image with a boot loader.")
    if not guest.kernel_args.isprintable():
        raise LabError("guest_kernel_args must be one line of text.")
    if system.get("prepared"):
        if guest.address:
            raise LabError("A prepared image gets no config, and so no static address. It must use DHCP.")
        return guest
    _check_login(guest, system)
    _check_network(guest)
    return guest


def _check_login(guest: GuestSettings, system: Mapping[str, Any]) -> None:
    """Raise LabError if the user's name or one of the ssh keys is not valid."""
    if not re.fullmatch(r"[a-z_][a-z0-9_-]{0,31}", guest.user):
        raise LabError(f"{guest.user!r} is not a user name: use up to 32 lower-case letters, digits, - and _.")
    if system.get("fixed_user") and guest.user != system["user"]:
        raise LabError(f"{system['title']} cannot add the user {guest.user}. Its user is {system['user']}.")
    for title, key in (("authorized key", guest.authorized_key), ("public host key", guest.host_key_public)):
        if not (key.isprintable() and re.fullmatch(PUBLIC_KEY, key)):
            raise LabError(f"The {title} is not one line in the form 'ssh-ed25519 AAAA... comment'.")
    if not (guest.host_key_public.startswith("ssh-ed25519 ") and re.fullmatch(PRIVATE_KEY, guest.host_key_private)):
        raise LabError("The host key is not an ed25519 key in OpenSSH's format.")


def _check_network(guest: GuestSettings) -> None:
    """Raise LabError if the MAC address, the static address, the gateway or a name server is not valid."""
    if not re.fullmatch(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}", guest.mac):
        raise LabError(f"{guest.mac!r} is not a MAC address, such as 52:54:00:12:34:56.")
    if not guest.address:
        return
    try:
        interface = IPv4Interface(guest.address)
    except ValueError:
        interface = None
    if interface is None or interface.with_prefixlen != guest.address:
        raise LabError(f"{guest.address!r} is not an IPv4 address with its prefix length, such as 192.0.2.21/24.")
    servers = list(guest.dns)
    if guest.gateway:
        servers.append(guest.gateway)
    for server in servers:
        # An IPv6 address may carry any text after a per cent sign.
        if "%" in server or not _is_address(server):
            raise LabError(f"The gateway or name server {server!r} is not an IP address.")
    if guest.gateway and ip_address(guest.gateway) not in interface.network:
        raise LabError(f"The gateway {guest.gateway} is not in the guest's subnet, {interface.network}.")


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
