"""What about a guest, beside its hypervisor, could show in its figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..journal import Flag
from ..plan.needs import HostNeeds
from ..quantities import approximate_size


def guest_doubts(name: str, guest: Mapping[str, Any], needs: HostNeeds) -> Iterator[tuple[str, str]]:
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
    if guest["parking"] == "saved":
        yield "guests_saved", f"{host} saves guests to disk right before trials, which may slow the disk trials after."


def unequal_guests(name: str, manifest: Mapping[str, Any]) -> Iterator[Flag]:
    """Each hypervisor leaves its guests another default, so a comparison of two may be one of sizes."""
    hosts, environments = manifest["plan"]["hosts"], manifest["environments"]
    guests = {
        other: environment["guest"]
        for other, environment in environments.items()
        if environment["guest"] and hosts[other]["machine"] == hosts[name]["machine"]
    }
    if name not in guests:
        return

    def size(guest: str) -> tuple[int, int]:
        return guests[guest]["cpus"], guests[guest]["memory"]

    def words(guest: str) -> str:
        return f"{guest} has {size(guest)[0]} CPUs and {approximate_size(size(guest)[1])}"

    rivals = [other for other in guests if hosts[other]["stage"] != hosts[name]["stage"]]
    if rivals and size(name) not in map(size, rivals):
        detail = f"{words(name)}, but under another hypervisor {words(rivals[0])}. Set guest_cpus and guest_memory."
        yield Flag(flag="unequal_guests", subject=name, detail=detail)
