"""The flags for differences, other than the hypervisor, between the systems and guests of one machine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...common.units import approximate_size
from ...model import flags
from ...model.flags import Flag
from ...model.needs import HostNeeds
from ...model.plan import LINUX, Guest
from ...providers import provider_specs

# Maps a host's name to its entry in run.json: either under `plan.hosts`, or under `environments`.
Hosts = Mapping[str, Mapping[str, Any]]


def stage_flags(name: str, needs: HostNeeds, manifest: Mapping[str, Any]) -> Iterator[Flag]:
    """Yield the flags of a host whose environment was just stored, and of the guests that it is compared with."""
    plan, environments = manifest["plan"], manifest["environments"]
    hosts = {other: host for other, host in plan["hosts"].items() if host["machine"] == plan["hosts"][name]["machine"]}
    yield from _unmatched_settings(name, hosts, environments, needs)
    if any(host["is_guest"] for host in hosts.values()):
        yield from _unequal_guests(name, hosts, environments)
        yield from _fewer_cpus(plan["series"], hosts, environments)


def _unequal_guests(newest: str, hosts: Hosts, environments: Hosts) -> Iterator[Flag]:
    """Flag each guest whose CPUs and memory match those of no guest under another hypervisor.

    The defaults are alike, unless the host has less memory than the plan needs: each hypervisor leaves another amount.
    """
    guests = {other: environments[other]["guest"] for other in hosts if environments.get(other, {}).get("guest")}
    sizes = {other: (guest["cpus"], guest["memory"]) for other, guest in guests.items()}
    for name in sizes:
        other_stages = {hosts[other]["stage"] for other in sizes} - {hosts[name]["stage"]}
        rivals = [other for other, host in hosts.items() if host["guest"] and host["stage"] in other_stages]
        observed = [other for other in rivals if other in sizes]
        # A flag is never withdrawn, so a guest of an earlier stage gets none until all of its rivals are observed.
        if observed and (name == newest or observed == rivals) and sizes[name] not in map(sizes.get, observed):
            ours = _describe_size(name, *sizes[name])
            theirs = _describe_size(observed[0], *sizes[observed[0]])
            detail = f"{ours}, but under another hypervisor {theirs}. Set guest_cpus and guest_memory."
            yield flags.UNEQUAL_GUESTS.about(name, detail)


def _describe_size(guest: str, cpus: int, memory: int) -> str:
    return f"{guest} has {cpus} CPUs and {approximate_size(memory)}"


def _fewer_cpus(series: Sequence[Mapping[str, Any]], hosts: Hosts, environments: Hosts) -> Iterator[Flag]:
    """Flag each guest that has fewer CPUs than its baseline on metal.

    Stacks that are spread over several hosts, and baselines with a CPU limit, are left out.
    """
    by_name = {(one["workload"], one["stack"]): one for one in series}
    pairs = []
    for one in series:
        baseline = by_name[one["workload"], one["baseline"]]
        if not (one["fields"].get("spread") or baseline["fields"]["cpus"]):
            pairs.append((one["fields"]["target"], baseline["fields"]["target"], baseline.get("cpus_like")))
    for guest, metal, like in dict.fromkeys(pairs):
        if guest in hosts and metal in hosts and hosts[guest]["is_guest"] and not hosts[metal]["is_guest"]:
            ours, theirs = (environments.get(one, {}).get("cpus") for one in (guest, metal))
            if theirs and like:
                theirs = min(theirs, Guest(**hosts[like]["guest"]).wanted_cpus)
            if ours and theirs and ours < theirs:
                detail = (
                    f"{guest} has {ours} of the {theirs} CPUs of {metal}. Work that can use more pays for that too."
                )
                yield flags.FEWER_CPUS.about(guest, detail)


def _unmatched_settings(name: str, hosts: Hosts, environments: Hosts, needs: HostNeeds) -> Iterator[Flag]:
    """Flag a guest outside the Linux stage whose tuning or disk may differ from those of the baseline under Linux."""
    guest = hosts[name]
    if not guest["is_guest"] or guest["stage"] == LINUX:
        return
    # readiness.py has refused a hypervisor whose settings it could read, and found to differ.
    beneath = environments.get(f"{guest['lease_host']}/{guest['stage']}") or environments.get(guest["lease_host"], {})
    under_linux = (host for host in hosts.values() if host["is_target"] and host["stage"] == LINUX)
    for metal in dict.fromkeys(host["lease_host"] for host in under_linux):
        host = hosts[metal]
        unknown = {"governor", "turbo"}
        if (host["tuning"] or {}).get("governor") == beneath.get("governor"):
            unknown.remove("governor")
        if beneath.get("turbo") is not None:
            unknown.remove("turbo")
        if tuned := " and ".join(sorted((host["tuning"] or {}).keys() & unknown)):
            detail = f"The lab sets the {tuned} of {metal} under Linux only. Match that beneath {name}."
            yield flags.UNTUNED_STAGE.about(name, detail)
        hypervisor = hosts[guest["lease_host"]]["hypervisor"]
        if needs.data and hypervisor and not provider_specs()[hypervisor["kind"]].has_shell:
            detail = f"Nothing shows that the disk of {name} is on the drive that {metal} writes to."
            yield flags.OTHER_FILESYSTEM.about(name, detail)
