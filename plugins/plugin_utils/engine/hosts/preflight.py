"""Whether a host, as observed, may take part in a run, and what to distrust if it does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...common.errors import LabError
from ...common.units import approximate_size
from ...model.journal import Flag
from ...model.needs import HostNeeds
from ...model.plan import Host
from ...model.run_directory import RunDirectory
from .. import controller
from .guest_flags import guest_flags
from .stage_flags import stage_flags

Environment = dict[str, Any]

# Ansible's default is 0.001, at which a waiting controller takes 8% of a core.
SLOW_POLL_SECONDS = 0.02
_IN_MEMORY = ("tmpfs", "ramfs", "rootfs")
_NEEDED_PARTS = ("docker", "toolboxes")
_COMPARED_ON_RESUME = (
    "os",
    "kernel",
    "platform",
    "cpu",
    "cpus",
    "governor",
    "turbo",
    "huge_pages",
    "guest",
    "may_drop_caches",
    "mitigations",
    "kubernetes",
)


def preflight(
    run: RunDirectory, host: Host, needs: HostNeeds, environment: Environment, poll_seconds: float = 1
) -> list[Flag]:
    """Record the host as ready, or raise LabError. Returns the flags that it adds."""
    key = host.environment_key
    if not host.is_appliance:
        _check_fit(host, needs, environment)
    with run.editing() as manifest:
        _check_same_caches(needs, environment, manifest)
        _check_same_binaries(key, environment, manifest["environments"])
        before = manifest["environments"].get(key)
        # A later stage observes only what it needs itself.
        environment = environment | {part: before[part] | environment[part] for part in _NEEDED_PARTS if before}
        flags = [*_flags(host, needs, environment, poll_seconds), *_changes(key, before, environment)]
        manifest["environments"][key] = environment
        flags += stage_flags(host.name, needs, manifest)
        manifest["ready_hosts"].append(host.name)
        manifest["flags"] = _without_refusal(manifest["flags"], host.name)
        manifest["flags"] += [flag for flag in flags if flag not in manifest["flags"]]
    return flags


def record_refusal(run: RunDirectory, host: str, cause: object) -> str:
    """So that the report can say why the host's trials did not run. Returns those words."""
    refusal = Flag(flag="host_not_ready", subject=host, detail=f"{host} cannot take part. {cause}")
    with run.editing() as manifest:
        manifest["flags"] = [*_without_refusal(manifest["flags"], host), refusal]
    return refusal["detail"]


def _without_refusal(flags: list[Flag], host: str) -> list[Flag]:
    return [flag for flag in flags if (flag["flag"], flag["subject"]) != ("host_not_ready", host)]


def _check_fit(host: Host, needs: HostNeeds, environment: Environment) -> None:
    if environment["is_xen_dom0"] and host.is_target and not host.is_guest:
        raise LabError("It runs as Xen's dom0, which is a guest, and never stands for metal. Boot it without Xen.")
    if host.hypervisor and host.hypervisor.kind == "xen" and not environment["is_xen_dom0"]:
        raise LabError("It does not run Xen, which its guests need.")
    if host.address and host.address not in environment["addresses"]:
        found = ", ".join(environment["addresses"])
        raise LabError(f"It has no interface with the address {host.address}, only {found}. Set layercost_lab_address.")
    # To overcommit a host with instances can be the point. The local lab is the user's own computer, though.
    if (least := needs.memory if host.has_private_docker else needs.instance_memory) > environment["memory"]:
        needed, present = approximate_size(least), approximate_size(environment["memory"])
        raise LabError(f"A trial needs {needed} of memory, and it has {present}.")
    for name, wanted in (host.tuning or {}).items():
        # What the kernel says now, since a service such as tuned may have changed it back.
        actual = bool(environment["swap"]) if name == "swap" else environment[name]
        if str(actual).lower() != wanted:
            raise LabError(f"Its {name} should be tuned to {wanted}, and is {actual}. Run the playbook provision.")
    _check_disks(host, needs, environment)


def _check_disks(host: Host, needs: HostNeeds, environment: Environment) -> None:
    places = {host.data_dir: environment["data"]}
    for daemon in needs.daemons:
        observed = environment["docker"][daemon.docker_host]
        if set(daemon.storage) - {"bind", "tmpfs"}:
            places["Docker's data directory"] = observed["data"]
        if daemon.storage_driver not in (None, observed["storage_driver"]):
            raise LabError(f"Its daemon for {daemon.storage_driver} uses {observed['storage_driver']}.")
    for name, place in places.items():
        if needs.data and place["filesystem"] in _IN_MEMORY:
            raise LabError(f"{name} is in memory ({place['filesystem']}), so disk trials would measure no disk.")
        loaded = environment.get("loaded", {"ours": 0, "all": 0})
        to_load = max(needs.loaded - loaded["ours"], 0) if place["device"] == environment["data"]["device"] else 0
        if needs.data + to_load > place["free"]:
            needed, free = approximate_size(needs.data + to_load), approximate_size(place["free"])
            left = loaded["all"] - loaded["ours"]
            hint = f" The playbook reset frees {approximate_size(left)} that other runs left." * (left > 1 << 20)
            what = "A trial and its data set need" if to_load else "A trial needs"
            raise LabError(f"{what} {needed} of disk, and {name} has {free} free.{hint}")


def _check_same_caches(needs: HostNeeds, environment: Environment, manifest: dict[str, Any]) -> None:
    if needs.drops_caches and not environment["may_drop_caches"] and manifest.get("has_dropped_caches"):
        raise LabError(
            "Earlier stages dropped the page cache before disk trials, and it has other containers or VMs. "
            "Stop those, or set layercost_allow_disruption."
        )


def _check_same_binaries(host: str, environment: Environment, known: dict[str, Environment]) -> None:
    for other, theirs in known.items():
        for family, toolbox in environment["toolboxes"].items():
            their_name = theirs["toolboxes"].get(family, toolbox)["name"]
            if theirs["architecture"] == environment["architecture"] and their_name != toolbox["name"]:
                remedy = "This run cannot go on with other binaries" if other == host else "Run the playbook provision"
                raise LabError(f"It has the toolbox {toolbox['name']}, and {other} has run {their_name}. {remedy}.")


def _flags(host: Host, needs: HostNeeds, environment: Environment, poll_seconds: float) -> Iterator[Flag]:
    def flag(name: str, detail: str) -> Flag:
        return Flag(flag=name, subject=host.name, detail=detail)

    platform = environment["platform"]
    # dom0 sees only Xen beneath it, and the firmware's name for what is beneath that.
    if host.environment_key != host.name and "QEMU" in (environment["hardware"] or ""):
        yield flag("nested", f"Xen on {host.name} runs under QEMU, so its figures say nothing of Xen on metal.")
    if environment.get("is_nested"):
        yield flag("nested", f"{host.name} is itself a virtual machine, so its guests are nested.")
    if platform == "qemu":
        yield flag("emulated", f"{host.name} is emulated by QEMU, so its figures say nothing of a real hypervisor.")
    if needs.drops_caches and not environment["may_drop_caches"]:
        why = "shares this computer's page cache" if host.has_private_docker else "has other containers or VMs"
        detail = f"{host.name} {why}, so caches were dropped for no stack. layercost_allow_disruption allows it."
        yield flag("caches_not_dropped", detail)
    if not host.is_target:
        return
    if needs.memory > environment["memory"]:
        needed, present = approximate_size(needs.memory), approximate_size(environment["memory"])
        yield flag("overcommitted", f"The instances on {host.name} may want {needed} of memory, and it has {present}.")
    if limits := ", ".join(f"{path} = {value}" for path, value in environment["inherited_limits"].items()):
        yield flag("native_limited", f"On {host.name}, native runs inherit limits that containers escape: {limits}.")
    if not host.is_guest and (platform != "metal" or environment["is_container"]):
        what = {"metal": "is itself a container", "unknown": "nothing shows that it is no virtual machine"}
        because = what.get(platform, f"is itself a virtual machine ({platform})")
        yield flag("nested", f"{host.name} stands for metal, but {because}.")
    if environment["guest"]:
        yield from (flag(*doubt) for doubt in guest_flags(host.name, environment["guest"], needs))
    elif host.is_guest and needs.data:
        detail = (
            f"The lab did not make {host.name}, so it cannot see where its disk lies, or whether its host caches it."
        )
        yield flag("unknown_disk", detail)
    for daemon in needs.daemons:
        observed = environment["docker"][daemon.docker_host]
        theirs = [*observed["volumes"].values(), *([observed["data"]] if "layer" in daemon.storage else [])]
        if elsewhere := next((place for place in theirs if place["device"] != environment["data"]["device"]), None):
            ours = environment["data"]
            detail = (
                f"On {host.name}, native runs and bind mounts write to {ours['source']} ({ours['filesystem']}), and "
                f"volumes and layers to {elsewhere['source']} ({elsewhere['filesystem']}): that compares filesystems."
            )
            yield flag("other_filesystem", detail)
    if environment["boot_id"] == controller.boot_id() and poll_seconds < SLOW_POLL_SECONDS:
        detail = (
            f"Ansible runs on the measured machine of {host.name} and polls every {poll_seconds:g} s, which takes CPU "
            "time from the benchmarks. Set internal_poll_interval = 0.05 under [defaults] in ansible.cfg."
        )
        yield flag("busy_controller", detail)


def _changes(host: str, before: Environment | None, now: Environment) -> Iterator[Flag]:
    def essentials(environment: Environment) -> Environment:
        engines = sorted({(daemon["version"], daemon["storage_driver"]) for daemon in environment["docker"].values()})
        disk = environment["data"]["source"]
        return {key: environment.get(key) for key in _COMPARED_ON_RESUME} | {"docker": engines, "disk": disk}

    for key, value in essentials(now).items() if before else ():
        if before and (old := essentials(before)[key]) != value:
            detail = f"Between two parts of the run, the {key} of {host} changed from {old} to {value}."
            yield Flag(flag="environment_changed", subject=host, detail=detail)
