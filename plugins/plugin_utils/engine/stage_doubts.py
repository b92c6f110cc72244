"""What differs between the stages of a machine, beside the hypervisor."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..journal import Flag
from ..plan.model import APPLIANCES, LINUX
from ..plan.needs import HostNeeds
from ..quantities import approximate_size

Hosts = Mapping[str, Mapping[str, Any]]


def stage_doubts(name: str, needs: HostNeeds, manifest: Mapping[str, Any]) -> Iterator[Flag]:
    """Of a host whose environment the manifest has just got."""
    machine, environments = manifest["plan"]["hosts"][name]["machine"], manifest["environments"]
    hosts = {other: host for other, host in manifest["plan"]["hosts"].items() if host["machine"] == machine}
    doubts = [*_sizes(name, hosts, environments), *_hardware(name, hosts, environments), *_settings(name, hosts, needs)]
    return (Flag(flag=flag, subject=name, detail=detail) for flag, detail in doubts)


def _sizes(name: str, hosts: Hosts, environments: Hosts) -> Iterator[tuple[str, str]]:
    """Each hypervisor leaves its guests another default, so a comparison of two may be one of sizes."""
    guests = {other: environments[other]["guest"] for other in hosts if environments.get(other, {}).get("guest")}
    sizes = {other: (guest["cpus"], guest["memory"]) for other, guest in guests.items()}
    rivals = [other for other in sizes if hosts[other]["stage"] != hosts[name]["stage"]]
    if name in sizes and rivals and sizes[name] not in map(sizes.get, rivals):
        ours, theirs = (f"{g} has {sizes[g][0]} CPUs and {approximate_size(sizes[g][1])}" for g in (name, rivals[0]))
        yield "unequal_guests", f"{ours}, but under another hypervisor {theirs}. Set guest_cpus and guest_memory."


def _hardware(name: str, hosts: Hosts, environments: Hosts) -> Iterator[tuple[str, str]]:
    systems = (other for other, host in hosts.items() if host["lease_host"] == other and other in environments)
    cpus = {other: " ".join((environments[other].get("cpu") or "").split()) for other in systems}
    for other in (other for other in cpus if name in cpus and cpus[other] != cpus[name]):
        yield "other_hardware", f"{name} has the CPU {cpus[name]}, and {other} {cpus[other]}. See layercost_machine."


def _settings(name: str, hosts: Hosts, needs: HostNeeds) -> Iterator[tuple[str, str]]:
    own = hosts[name]
    if not own["is_guest"] or own["stage"] == LINUX:
        return
    for metal, host in ((other, host) for other, host in hosts.items() if host["is_target"] and not host["is_guest"]):
        if tuned := " and ".join(sorted((host["tuning"] or {}).keys() & {"governor", "turbo"})):
            yield "untuned_stage", f"The lab sets the {tuned} of {metal} under Linux only. Match that beneath {name}."
        beneath = hosts[own["lease_host"]]["hypervisor"]
        if needs.data and beneath and beneath["kind"] in APPLIANCES:
            yield "other_filesystem", f"Nothing shows that the disk of {name} is on the drive that {metal} writes to."
