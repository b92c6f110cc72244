"""What differs between the systems of a machine, beside the hypervisor."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...common.units import approximate_size
from ...model import flags
from ...model.flags import Flag
from ...model.needs import HostNeeds
from ...model.plan import LINUX
from ...providers import provider_specs

Hosts = Mapping[str, Mapping[str, Any]]


def stage_flags(name: str, needs: HostNeeds, manifest: Mapping[str, Any]) -> Iterator[Flag]:
    """Of a host whose environment the manifest has just got, and of the guests that it can now be set against."""
    plan, environments = manifest["plan"], manifest["environments"]
    hosts = {other: host for other, host in plan["hosts"].items() if host["machine"] == plan["hosts"][name]["machine"]}
    yield from _hardware(name, hosts, environments)
    yield from _settings(name, hosts, needs)
    if any(host["is_guest"] for host in hosts.values()):
        yield from _sizes(name, hosts, environments)
        yield from _fewer_cpus(plan["series"], hosts, environments)


def _sizes(newest: str, hosts: Hosts, environments: Hosts) -> Iterator[Flag]:
    """Each hypervisor leaves its guests another default, so a comparison of two may be one of sizes."""
    guests = {other: environments[other]["guest"] for other in hosts if environments.get(other, {}).get("guest")}
    sizes = {other: (guest["cpus"], guest["memory"]) for other, guest in guests.items()}
    for name in sizes:
        begun = {hosts[other]["stage"] for other in sizes} - {hosts[name]["stage"]}
        rivals = [other for other, host in hosts.items() if host["guest"] and host["stage"] in begun]
        seen = [other for other in rivals if other in sizes]
        # A flag stays, so a guest of an earlier stage waits until its equal can no longer come.
        if seen and (name == newest or seen == rivals) and sizes[name] not in map(sizes.get, seen):
            ours, theirs = (f"{g} has {sizes[g][0]} CPUs and {approximate_size(sizes[g][1])}" for g in (name, seen[0]))
            detail = f"{ours}, but under another hypervisor {theirs}. Set guest_cpus and guest_memory."
            yield flags.UNEQUAL_GUESTS.about(name, detail)


def _fewer_cpus(series: Sequence[Mapping[str, Any]], hosts: Hosts, environments: Hosts) -> Iterator[Flag]:
    stacks = {one["stack"]: one["fields"] for one in series}
    sides = ((one["fields"], stacks[one["baseline"]]) for one in series)
    unlimited = (
        (own["target"], baseline["target"]) for own, baseline in sides if not (own.get("spread") or baseline["cpus"])
    )
    for guest, metal in dict.fromkeys(unlimited):
        if guest in hosts and metal in hosts and hosts[guest]["is_guest"] and not hosts[metal]["is_guest"]:
            ours, theirs = (environments.get(one, {}).get("cpus") for one in (guest, metal))
            if ours and theirs and ours < theirs:
                detail = (
                    f"{guest} has {ours} of the {theirs} CPUs of {metal}. Work that can use more pays for that too."
                )
                yield flags.FEWER_CPUS.about(guest, detail)


def _hardware(name: str, hosts: Hosts, environments: Hosts) -> Iterator[Flag]:
    systems = (other for other, host in hosts.items() if host["lease_host"] == other and other in environments)
    cpus = {other: " ".join((environments[other].get("cpu") or "").split()) for other in systems}
    for other in (other for other in cpus if name in cpus and cpus[other] != cpus[name]):
        detail = f"{name} has the CPU {cpus[name]}, and {other} {cpus[other]}. See layercost_machine."
        yield flags.OTHER_HARDWARE.about(name, detail)


def _settings(name: str, hosts: Hosts, needs: HostNeeds) -> Iterator[Flag]:
    own = hosts[name]
    if not own["is_guest"] or own["stage"] == LINUX:
        return
    under_linux = (host for host in hosts.values() if host["is_target"] and host["stage"] == LINUX)
    for metal in dict.fromkeys(host["lease_host"] for host in under_linux):
        host = hosts[metal]
        if tuned := " and ".join(sorted((host["tuning"] or {}).keys() & {"governor", "turbo"})):
            detail = f"The lab sets the {tuned} of {metal} under Linux only. Match that beneath {name}."
            yield flags.UNTUNED_STAGE.about(name, detail)
        hypervisor = hosts[own["lease_host"]]["hypervisor"]
        if needs.data and hypervisor and not provider_specs()[hypervisor["kind"]].has_shell:
            detail = f"Nothing shows that the disk of {name} is on the drive that {metal} writes to."
            yield flags.OTHER_FILESYSTEM.about(name, detail)
