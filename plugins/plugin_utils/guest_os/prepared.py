"""The mechanism for an image that the user has prepared, and that takes no config. It is set up over ssh instead."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .guest import GuestSettings
from .scripts import SETTLE, script_with_data_disk


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    return {}


def finish(guest: GuestSettings, system: Mapping[str, Any]) -> str:
    """The script that does all the setting up: it mounts the data disk, stops background services and starts Docker."""
    return script_with_data_disk(guest, ["settle", "boot_menu", "check"], "check_not_in_memory /etc", *SETTLE)
