"""The mechanism for Alpine and other cloud-init images: a NoCloud seed, with only keys that cloud-init 18 knows."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import Any

from ..common.files import strict_json
from .guest import GuestSettings
from .scripts import SETTLE, script_for, script_with_data_disk


def cloud_config(document: Mapping[str, Any]) -> str:
    """The text of a cloud-config file. It is written as JSON, which is YAML in which no string can be misread."""
    return f"#cloud-config\n{strict_json(document)}"


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """The seed's label and files. `system` is the guest's entry in the catalogue."""
    files = {
        "meta-data": strict_json({"instance-id": f"layercost-{guest.hostname}", "local-hostname": guest.hostname}),
        "network-config": strict_json(_network(guest)),
        "user-data": cloud_config(_user_data(guest, guest.become or system["become"])),
    }
    return {"seed": {"label": "cidata", "files": files}}


def finish(guest: GuestSettings, system: Mapping[str, Any]) -> str:
    """The script that waits for cloud-init, turns it off for later boots, and checks the guest."""
    # A guest without a fixed address gets its name servers from DHCP.
    name_servers = guest.dns if guest.address else ()
    # A network config from a cloud uses the name that the NIC has by itself.
    retire = ["retire_cloud_init"] if guest.hypervisor.is_cloud else ["retire_cloud_init", guest.mac]
    return script_for(
        guest,
        ["settle", "boot_menu", "cloud_init", "check"],
        "wait_for_cloud_init",
        shlex.join(retire),
        shlex.join(["set_name_servers", *name_servers]),
        shlex.join(["list_in_hosts", guest.hostname]),
        *SETTLE,
    )


def _user_data(guest: GuestSettings, become: str) -> dict[str, Any]:
    """The cloud-config: the user and its keys, and root through `become`, which is doas or sudo."""
    user: dict[str, Any] = {"name": guest.user, "shell": "/bin/sh", "ssh_authorized_keys": [guest.authorized_key]}
    document: dict[str, Any] = {
        "hostname": guest.hostname,
        "users": [user],
        "disable_root": guest.user != "root",
        "ssh_pwauth": False,
        "ssh_deletekeys": True,
        "ssh_genkeytypes": ["ed25519"],
        "ssh_keys": {"ed25519_private": f"{guest.host_key_private}\n", "ed25519_public": guest.host_key_public},
        "package_update": False,
        "package_upgrade": False,
        "ntp": {"enabled": False},
        # This runs before Docker and the timers start.
        "bootcmd": [["sh", "-c", script_with_data_disk(guest, ["settle"], "settle")]],
    }
    if become == "doas":
        # Without PAM, sshd refuses a locked user even with a key. The hash * matches no password, but is not a lock.
        user |= {"lock_passwd": False, "hashed_passwd": "*", "groups": "wheel"}
        rule = f"permit nopass {guest.user}\npermit nopass root\n"
        document["write_files"] = [{"path": "/etc/doas.d/layercost.conf", "permissions": "0600", "content": rule}]
    else:
        user |= {"lock_passwd": True, "sudo": "ALL=(ALL) NOPASSWD:ALL"}
    return document


def _network(guest: GuestSettings) -> dict[str, Any]:
    """The network config. It finds the NIC by its MAC address, which stays the same when the NIC's model changes."""
    nic: dict[str, Any] = {"match": {"macaddress": guest.mac}, "set-name": "eth0", "dhcp4": not guest.address}
    if guest.address:
        nic["addresses"] = [guest.address]
        if guest.gateway:
            # Old versions do not know `to: default`, and new ones warn about gateway4.
            nic["routes"] = [{"to": "0.0.0.0/0", "via": guest.gateway}]
        if guest.dns:
            nic["nameservers"] = {"addresses": list(guest.dns)}
    return {"version": 2, "ethernets": {"eth0": nic}}
