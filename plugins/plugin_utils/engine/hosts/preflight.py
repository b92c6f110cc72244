"""The checks of a host's observed environment: whether it may take part in a run, and with which flags."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...common.errors import LabError
from ...common.printable import printable
from ...common.units import approximate_size
from ...model import flags
from ...model.flags import Flag
from ...model.manifest import Environment
from ...model.needs import HostNeeds
from ...model.plan import Host
from ...model.run_directory import RunDirectory
from ...providers import has_shell, provider_specs
from ...providers.boots import environment_key
from ...runtimes import runtime_specs
from .host_flags import host_flags
from .stage_flags import stage_flags

_IN_MEMORY = ("tmpfs", "ramfs", "rootfs")
_COMPARED_ON_RESUME = ("os", "kernel", "platform", "cpu", "cpus", "governor", "turbo", "huge_pages", "mitigations")


def preflight(
    run: RunDirectory, host: Host, needs: HostNeeds, environment: Environment, poll_seconds: float = 1
) -> list[Flag]:
    """Check a host, record it in run.json as ready, and return its flags. Raises LabError if it cannot take part."""
    key = environment_key(host)
    if has_shell(host):
        _check_meets_needs(host, needs, environment)
    with run.editing() as manifest:
        _check_sized(host, environment, manifest["plan"])
        strangers = []
        if not has_shell(host):
            _check_power_policy(host, environment, manifest["plan"]["hosts"])
            strangers = list(_other_guests(host, environment, manifest["plan"]["hosts"]))
        _check_same_caches(needs, environment, manifest)
        _check_same_binaries(key, environment, manifest["environments"])
        _check_same_hardware(host, environment, manifest)
        if before := manifest["environments"].get(key):
            environment = _with_earlier(before, environment)
            _check_unchanged(before, environment)
        if needs.drops_caches and not environment["may_drop_caches"]:
            manifest["keeps_caches"] = True
        raised = [*host_flags(host, needs, environment, poll_seconds), *strangers]
        manifest["environments"][key] = environment
        raised += stage_flags(host.name, needs, manifest)
        manifest["ready_hosts"].append(host.name)
        manifest["flags"] = _without_refusal(manifest["flags"], host.name)
        manifest["flags"] += [flag for flag in raised if flag not in manifest["flags"]]
    return raised


def _with_earlier(earlier: Environment, now: Environment) -> Environment:
    """Add the toolboxes and the like that an earlier stage observed. Each stage observes only what it needs itself."""
    merged = dict(now) | {"toolboxes": earlier["toolboxes"] | now["toolboxes"]}
    for runtime in runtime_specs().values():
        merged |= runtime.keep_earlier(earlier, now)
    return merged


def record_refusal(run: RunDirectory, host: str, cause: object) -> str:
    """Record why a host cannot take part, so that the report can say why its trials did not run. Returns that text."""
    refusal = flags.HOST_NOT_READY.about(host, f"{host} cannot take part. {cause}")
    with run.editing() as manifest:
        manifest["flags"] = [*_without_refusal(manifest["flags"], host), refusal]
    return refusal["detail"]


def _without_refusal(stored: list[Flag], host: str) -> list[Flag]:
    """Return the stored flags without an earlier refusal of this host."""
    return [flag for flag in stored if (flag["flag"], flag["subject"]) != (flags.HOST_NOT_READY.name, host)]


def _check_meets_needs(host: Host, needs: HostNeeds, environment: Environment) -> None:
    """Raise LabError unless a host has the address, memory, tuning and disks that the plan needs."""
    for provider in provider_specs().values():
        provider.check_host(host, environment)
    if host.address and host.address not in environment["addresses"]:
        found = ", ".join(environment["addresses"])
        raise LabError(f"It has no interface with the address {host.address}, only {found}. Set layercost_lab_address.")
    # Overcommitting a host with instances can be an experiment's purpose, so one instance must fit.
    # The local lab is the user's own computer, though, so there all of them must.
    least = needs.memory if host.in_local_lab else needs.instance_memory
    if least > environment["memory"]:
        needed, present = approximate_size(least), approximate_size(environment["memory"])
        raise LabError(f"A trial needs {needed} of memory, and it has {present}.")
    for name, wanted in (host.tuning or {}).items():
        # This is the kernel's present value, since a service such as tuned may have changed it back.
        actual = bool(environment["swap"]) if name == "swap" else environment[name]
        if str(actual).lower() != wanted:
            raise LabError(f"Its {name} should be tuned to {wanted}, and is {actual}. Run the playbook provision.")
    _check_disks(host, needs, environment)


def _check_disks(host: Host, needs: HostNeeds, environment: Environment) -> None:
    """Raise LabError if a runtime refuses the host, or a directory that trials write to is in memory or too full."""
    directories = {host.data_dir: environment["data"]}
    for runtime in runtime_specs().values():
        runtime.check_host(host, needs, environment)
        directories |= runtime.data_directories(needs, environment)
    for name, directory in directories.items():
        if needs.data and directory["filesystem"] in _IN_MEMORY:
            raise LabError(f"{name} is in memory ({directory['filesystem']}), so disk trials would measure no disk.")
        loaded = environment.get("loaded", {"ours": 0, "all": 0})
        to_load = 0
        if directory["device"] == environment["data"]["device"]:
            to_load = max(needs.loaded - loaded["ours"], 0)
        if needs.data + to_load > directory["free"]:
            needed, free = approximate_size(needs.data + to_load), approximate_size(directory["free"])
            left_by_others = loaded["all"] - loaded["ours"]
            hint = ""
            if left_by_others > 1 << 20:
                hint = f" The playbook reset frees {approximate_size(left_by_others)} that other runs left."
            what = "A trial and its data set need" if to_load else "A trial needs"
            raise LabError(f"{what} {needed} of disk, and {name} has {free} free.{hint}")


def _check_sized(host: Host, environment: Environment, plan: dict[str, Any]) -> None:
    """Raise LabError if the plan's sizes and threads are not known to suit a host."""
    if host.machine in plan.get("unsized", ()):
        raise LabError(
            "It, its client or its baseline did not answer when the benchmarks were sized for it. Resume the run."
        )
    if (guessed := plan.get("guessed_cpus", {}).get(host.name)) and environment["cpus"] < guessed:
        raise LabError(
            f"It did not answer when the benchmarks were sized, so they count on {guessed} CPUs, and it has "
            f"{environment['cpus']}. Start a new run while it is up."
        )


def _check_power_policy(host: Host, environment: Environment, hosts: dict[str, Any]) -> None:
    """Raise LabError if a hypervisor without a shell saves power, while the lab has set metal's governor not to."""
    policy = environment.get("governor")
    for name, other in hosts.items():
        is_at_full_speed = other["machine"] == host.machine and (other["tuning"] or {}).get("governor") == "performance"
        if is_at_full_speed and policy not in (None, "performance"):
            raise LabError(
                f"Its power policy is '{policy}', and {name} has the governor performance. Choose 'High performance'."
            )


def _other_guests(host: Host, environment: Environment, hosts: dict[str, Any]) -> Iterator[Flag]:
    """Refuse a hypervisor without a shell on which other people's virtual machines run, or with consent flag it.

    Their names need not be the inventory's, so as many are allowed as the plan has guests there that the user made.
    """
    running = environment.get("running_foreign", [])
    planned = [one for one in hosts.values() if one["lease_host"] == host.name and one["is_guest"] and not one["guest"]]
    if len(running) <= len(planned):
        return
    listed = f"runs virtual machines that are not the lab's: {printable(', '.join(running))}"
    if not host.allow_disruption:
        raise LabError(f"It {listed}. Their load would count. Stop them, or set layercost_allow_disruption.")
    yield flags.OTHER_GUESTS.about(host.name, f"{host.name} {listed}.")


def _check_same_caches(needs: HostNeeds, environment: Environment, manifest: dict[str, Any]) -> None:
    """Raise LabError if earlier stages dropped the page cache before disk trials, and this host may not."""
    if needs.drops_caches and not environment["may_drop_caches"] and manifest.get("has_dropped_caches"):
        raise LabError(
            "Earlier stages dropped the page cache before disk trials, and it has other containers or VMs. "
            "Stop those, or set layercost_allow_disruption."
        )


def _check_same_binaries(host: str, environment: Environment, known: dict[str, Environment]) -> None:
    """Raise LabError if a host's toolbox differs from one that the run has observed on the same architecture."""
    for other, theirs in known.items():
        for family, toolbox in environment["toolboxes"].items():
            their_name = theirs["toolboxes"].get(family, toolbox)["name"]
            if theirs["architecture"] == environment["architecture"] and their_name != toolbox["name"]:
                remedy = "This run cannot go on with other binaries" if other == host else "Run the playbook provision"
                raise LabError(f"It has the toolbox {toolbox['name']}, and {other} has run {their_name}. {remedy}.")


def _check_same_hardware(host: Host, environment: Environment, manifest: dict[str, Any]) -> None:
    """Raise LabError if a host has another CPU than another system of what the inventory calls the same machine."""
    if host.lease_host != host.name:
        return
    for name, other in manifest["plan"]["hosts"].items():
        is_other_system = name != host.name and other["machine"] == host.machine and other["lease_host"] == name
        if is_other_system and name in manifest["environments"]:
            ours, theirs = _cpu_name(environment), _cpu_name(manifest["environments"][name])
            if ours != theirs:
                raise LabError(f"It has the CPU {ours}, and {name} {theirs}. Correct their layercost_machine.")


def _cpu_name(environment: Environment) -> str:
    """Return the name of a host's CPU, without the padding that some systems keep."""
    return " ".join((environment.get("cpu") or "").split())


def _check_unchanged(before: Environment, now: Environment) -> None:
    """Raise LabError if an important fact differs from what an earlier part of the run observed."""
    earlier = _key_facts(before)
    for key, value in _key_facts(now).items():
        if key in earlier and earlier[key] != value:
            raise LabError(
                f"Its {key} was {earlier[key]} earlier in the run, and is now {value}. Undo that, or start anew."
            )


def _key_facts(environment: Environment) -> dict[str, Any]:
    """Return the facts of an environment that must not change between two parts of a run."""
    facts = {key: environment.get(key) for key in _COMPARED_ON_RESUME}
    for runtime in runtime_specs().values():
        facts |= runtime.key_facts(environment)
    # Whether idle guests are paused or saved depends on which of them take part.
    facts |= {f"guest's {key}": value for key, value in (environment.get("guest") or {}).items() if key != "parking"}
    # A disk's name can change with a reboot.
    return facts | {"data directory's filesystem": environment["data"]["filesystem"]}
