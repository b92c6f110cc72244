"""What a host and a stack must meet. A run checks this before its first trial, and so does the playbook preflight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...common.printable import printable
from ...common.prose import counted
from ...common.units import approximate_size
from ...model.manifest import Environment
from ...model.needs import DiskUse, HostNeeds
from ...model.plan import Host, Plan, Stack
from ...model.problems import Problem
from ...runtimes import runtime_specs

_IN_MEMORY = ("tmpfs", "ramfs", "rootfs")


def address_problems(host: Host, environment: Environment) -> Iterator[Problem]:
    """Yield a problem if a host lacks the address that its servers are to listen on."""
    if host.address and host.address not in environment["addresses"]:
        cause = f"It has no interface with the address {host.address}, only {', '.join(environment['addresses'])}."
        yield Problem(host.name, "network", cause, "Set layercost_lab_address.")


def memory_problems(host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Problem]:
    """Yield a problem if a host's memory is too small for its trials.

    Overcommitting a host with instances can be an experiment's purpose, so one instance must fit. The local lab is the
    user's own computer, though, so there all of them must.
    """
    least = needs.memory if host.in_local_lab else needs.instance_memory
    if least > environment["memory"]:
        needed, present = approximate_size(least), approximate_size(environment["memory"])
        cause = f"A trial needs {needed} of memory, and it has {present}."
        yield Problem(host.name, "memory", cause, "Make the largest workload smaller.")


def runtime_problems(host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Problem]:
    """Yield what the runtimes find wrong with a host."""
    for runtime in runtime_specs().values():
        yield from runtime.host_problems(host, needs, environment)


def cpu_problems(stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
    """Yield a problem if a stack's CPU limit is above the number of CPUs that one of its targets has."""
    if stack.cpus and stack.cpus > environment["cpus"]:
        cause = f"Its limit is {stack.cpus:g} CPUs, and {host.name} has {counted(environment['cpus'], 'CPU')}."
        yield Problem(stack.name, "cpus", cause, "Lower `limits.cpus`.")


def stack_problems(stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
    """Yield why a stack cannot run on one of its targets, or would not be what its name says."""
    yield from cpu_problems(stack, host, environment)
    yield from runtime_specs()[stack.runtime].stack_problems(stack, host, environment)


def trial_disk_uses(needs: HostNeeds, environment: Environment) -> Iterator[DiskUse]:
    """Yield what a host's trials write: the data sets that it has yet to load, and the largest trial's files."""
    loaded = environment.get("loaded", {"ours": 0, "all": 0})
    remedy = "move layercost_data_dir"
    if (left_by_others := loaded["all"] - loaded["ours"]) > 1 << 20:
        remedy += f". The playbook reset frees {approximate_size(left_by_others)} that other runs left"
    yield DiskUse(environment["data"], max(needs.loaded - loaded["ours"], 0), "data sets", remedy)
    yield DiskUse(environment["data"], needs.data, "a trial's files", remedy, is_measured=True)
    for runtime in runtime_specs().values():
        for name, directory in runtime.data_directories(needs, environment).items():
            yield DiskUse(directory, needs.data, "a trial's files", f"move {name}", is_measured=True)


def disk_problems(host: str, uses: Iterable[DiskUse]) -> Iterator[Problem]:
    """Yield a problem for each of a host's filesystems that is too full, or that is in memory and would be measured."""
    by_device: dict[str, list[DiskUse]] = {}
    for use in uses:
        if use.size:
            by_device.setdefault(use.directory["device"], []).append(use)
    for on_one in by_device.values():
        measured = [use for use in on_one if use.is_measured]
        # One trial runs at a time, in one of these directories.
        at_once = [*measured[:1], *(use for use in on_one if not use.is_measured)]
        largest = max(at_once, key=lambda use: use.size)
        directory, needed = largest.directory, sum(use.size for use in at_once)
        if measured and directory["filesystem"] in _IN_MEMORY:
            path = measured[0].directory["path"]
            cause = f"{path} is in memory ({directory['filesystem']}), so disk trials would measure no disk."
            yield Problem(host, "disk", cause, f"Choose a disk, and {measured[0].remedy}.")
        elif needed > directory["free"]:
            parts = ", ".join(f"{approximate_size(use.size)} for {use.purpose}" for use in at_once)
            cause = (
                f"It needs {approximate_size(needed)} of disk ({parts}), and the filesystem of {directory['path']} "
                f"has {approximate_size(directory['free'])} free."
            )
            yield Problem(host, "disk", cause, f"Ask for less, free some space, or {largest.remedy}.")


def firewall_problems(guest: Host, needs: HostNeeds, is_bridge_filtered: bool) -> Iterator[Problem]:
    """Yield a problem if the cost of its host's firewall would count as that of a bridged guest's hypervisor."""
    if is_bridge_filtered and needs.has_remote_client and guest.guest_or_fail.network == "bridge":
        cause = f"Its bridged traffic passes the firewall of {guest.lease_host} (br_netfilter), as Docker can arrange."
        remedy = "Set host_tuning_bridge_netfilter: false on that host, and provision it."
        yield Problem(guest.name, "network", cause, remedy)


def hypervisor_problems(host: Host, environment: Environment, plan: Plan) -> Iterator[Problem]:
    """Yield why a hypervisor's host that has no shell would be compared unfairly with metal."""
    policy = environment.get("governor")
    for other in plan.hosts.values():
        is_at_full_speed = other.machine == host.machine and (other.tuning or {}).get("governor") == "performance"
        if is_at_full_speed and policy not in (None, "performance"):
            cause = f"Its power policy is '{policy}', and {other.name} has the governor performance."
            yield Problem(host.name, "tuning", cause, "Choose 'High performance'.")
    if (others := other_guests(host, environment, plan)) and not host.allow_disruption:
        cause = f"It runs virtual machines that are not the lab's: {others}. Their load would count."
        yield Problem(host.name, "other_workloads", cause, "Stop them, or set layercost_allow_disruption.")


def other_guests(host: Host, environment: Environment, plan: Plan) -> str:
    """Return the names of the virtual machines on a host without a shell, if some are not in the plan, as one text.

    Their names need not be the inventory's, so as many are allowed as the plan has guests there that the user made.
    """
    running = environment.get("running_foreign", [])
    planned = [one for one in plan.hosts.values() if one.lease_host == host.name and one.is_guest and not one.guest]
    return printable(", ".join(running)) if len(running) > len(planned) else ""
