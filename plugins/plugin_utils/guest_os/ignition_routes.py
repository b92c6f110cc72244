"""How an Ignition config reaches a guest, on each platform."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping
from ipaddress import IPv4Interface
from typing import Any

from ..common.files import strict_json
from .guest import GuestSettings

# The most bytes in one key-value pair. Hyper-V documents longer values, but Ignition's own tool finds that no more than
# this arrives.
KVP_BYTES = 990


def _fw_cfg(config: Mapping[str, Any], guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config as a file of QEMU's firmware configuration device."""
    return {"fw_cfg": {system["fw_cfg_key"]: strict_json(config)}}


def _config_drive(config: Mapping[str, Any], guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config as the files of a config drive.

    Ignition has no support for Xen, so guests there use the images for Proxmox VE, which read such a drive. Unlike the
    images for OpenStack, they ask no metadata address. A cloud takes only the user data, and makes the drive itself.
    """
    files = {
        "user-data": strict_json(config),
        # Afterburn fails without these three. They leave the network to the config.
        "meta-data": strict_json({"instance-id": f"layercost-{guest.hostname}"}),
        "network-config": strict_json({"version": 1, "config": []}),
        "vendor-data": strict_json({}),
    }
    return {"seed": {"label": "cidata", "files": files}}


def _kvp(config: Mapping[str, Any], guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config as Hyper-V's key-value pairs, cut into pieces of KVP_BYTES."""
    # The text is ASCII and has no blanks, so a cut splits no character, and leaves no blank at an end for XML to trim.
    text = json.dumps(config, separators=(",", ":")).replace(" ", "\\u0020")
    starts = range(0, len(text), KVP_BYTES)
    return {"kvp": {f"ignition.config.{number}": text[at : at + KVP_BYTES] for number, at in enumerate(starts)}}


def _guestinfo(config: Mapping[str, Any], guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config as VMware's guestinfo variables."""
    values = {
        "guestinfo.ignition.config.data": base64.b64encode(strict_json(config).encode()).decode(),
        "guestinfo.ignition.config.data.encoding": "base64",
    }
    if guest.address:
        # Without this, an initrd that wants the network would wait for DHCP. The guest's only NIC needs no name.
        interface = IPv4Interface(guest.address)
        values["guestinfo.afterburn.initrd.network-kargs"] = (
            f"ip={interface.ip}::{guest.gateway}:{interface.netmask}:::none"
        )
    return {"guestinfo": values}


# Each route by the name that a Platform has as `config_route`. Each function returns keys of the guest's blueprint.
ROUTES = {"fw_cfg": _fw_cfg, "config_drive": _config_drive, "kvp": _kvp, "guestinfo": _guestinfo}
