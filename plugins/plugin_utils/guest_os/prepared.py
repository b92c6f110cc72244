"""An image that takes no config. All that it needs is done over ssh."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .guest import GuestSettings
from .scripts import SETTLE, script_with_data_disk


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    return {}


def finish(guest: GuestSettings) -> str:
    return script_with_data_disk(guest, ["settle", "check"], "check_not_in_memory /etc", *SETTLE)
