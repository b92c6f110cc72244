"""The flags of a guest: properties other than its hypervisor that could affect its figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...model import flags
from ...model.flags import Flag
from ...model.needs import HostNeeds
from ...model.plan import UNKNOWN, Host


def guest_flags(guest: Host, settings: Mapping[str, Any], needs: HostNeeds) -> Iterator[Flag]:
    """Yield the flags of one of the lab's guests. `settings` are those under `guest` in its environment."""
    name = guest.name
    host = settings["host"]
    if not needs.data:
        return
    if settings["disk_cache"] == UNKNOWN:
        detail = f"The cloud does not say where the disk of {name} lies, or whether it is cached or allocated."
        yield flags.UNKNOWN_DISK.about(name, detail)
        return
    if settings["disk_cache"] not in ("none", "directsync"):
        detail = f"{host} caches the disk of {name} ({settings['disk_cache']}), so it may outrun the real one."
        yield flags.HOST_CACHE.about(name, detail)
    if not settings["is_on_hosts_disk"]:
        detail = f"The disk of {name} is not on the filesystem that {host} itself writes to."
        yield flags.OTHER_FILESYSTEM.about(name, detail)
    if not settings["is_allocated"]:
        detail = f"{host} did not allocate the disk of {name} in advance, so first writes cost more."
        yield flags.SPARSE_DISK.about(name, detail)
    elif settings["preallocation"] == "falloc":
        detail = f"{host} only reserved the disk of {name}, so first writes cost more. Remove guest_preallocation."
        yield flags.SPARSE_DISK.about(name, detail)
    if settings["parking"] == "saved":
        detail = f"{host} saves guests to disk right before trials, which may slow the disk trials after."
        yield flags.GUESTS_SAVED.about(name, detail)
