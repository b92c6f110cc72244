"""What about a guest, beside its hypervisor, could show in its figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...model.needs import HostNeeds


def guest_flags(name: str, guest: Mapping[str, Any], needs: HostNeeds) -> Iterator[tuple[str, str]]:
    """Each flag, with its detail."""
    host = guest["host"]
    if guest["accelerator"] == "kvm" and guest["host_huge_pages"] in ("never", None):
        yield "small_pages", f"{host} has no huge pages, so {name} faults on each page's first use after a start."
    if needs.has_remote_client and guest["network"] == "bridge" and guest["passes_host_firewall"]:
        yield "bridge_netfilter", f"The bridged traffic of {name} passes the firewall of {host} (br_netfilter)."
    if not needs.data:
        return
    if guest["disk_cache"] not in ("none", "directsync"):
        yield "host_cache", f"{host} caches the disk of {name} ({guest['disk_cache']}), so it may outrun the real one."
    if not guest["is_on_hosts_disk"]:
        yield "other_filesystem", f"The disk of {name} is not on the filesystem that {host} itself writes to."
    if not guest["is_allocated"]:
        yield "sparse_disk", f"{host} did not allocate the disk of {name} in advance, so first writes cost more."
    elif guest["accelerator"] == "vmware" and guest["preallocation"] != "full":
        yield "sparse_disk", f"{host} zeroes each block of {name} at its first write. Set guest_preallocation to full."
    if guest["parking"] == "saved":
        yield "guests_saved", f"{host} saves guests to disk right before trials, which may slow the disk trials after."
