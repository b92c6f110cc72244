"""Observes and checks a host's guests before a run.

They are started in waves. A wave is a group of guests that fit in the host's memory together.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ...common.errors import LabError
from ...guests.boot import GuestFailures, domains, start_together
from ...guests.capacity import HostCapacity, differences
from ...model import flags
from ...model.manifest import Environment
from ...model.needs import HostNeeds
from ...model.plan import REFERENCE_SYSTEM, Host
from ...providers import GuestState, provider_for, provider_specs, spec_of
from ...remote.steps import Steps
from ..context import Context
from .environment import observe
from .readiness import record_ready, record_refusal
from .requirements import firewall_problems


def check_guests(
    context: Context, name: str, active_hosts: Collection[str], warn: Callable[[str], None]
) -> Steps[dict[str, Any]]:
    """Record each guest of the named host as ready, or record why it cannot take part.

    A guest that cannot costs only its own trials. `active_hosts` are those that have not failed in the playbook.
    """
    guests = context.plan.guests_of(name)
    failures = GuestFailures()
    # A guest that failed in the playbook may well run, but as it was before the change that failed.
    failures.causes = {
        guest.name: "It failed earlier in the playbook." for guest in guests if guest.name not in active_hosts
    }
    cause = "It does not exist. Run the playbook provision."
    try:
        if name not in context.manifest["ready_hosts"]:
            raise LabError(f"Its host, {name}, cannot.")
        yield from context.leasing(name, _check_in_waves(context, name, failures, warn))
    except LabError as error:
        cause = str(error)
    manifest = context.run.manifest()
    # The playbook has recorded the causes of those that failed in it.
    explained = {flag["subject"] for flag in manifest["flags"] if flag["flag"] == flags.HOST_NOT_READY.name}
    for guest in guests:
        if guest.name not in manifest["ready_hosts"] and (guest.name in active_hosts or guest.name not in explained):
            warn(record_refusal(context.run, guest.name, failures.causes.get(guest.name, cause)))
    return {"finished": True}


def _check_in_waves(context: Context, name: str, failures: GuestFailures, warn: Callable[[str], None]) -> Steps[None]:
    """Start, observe and check a host's guests, one wave at a time. Each guest's failure goes to `failures`."""
    host, needs = context.plan.hosts[name], context.needs
    guests = [guest for guest in context.plan.guests_of(name) if guest.name not in failures.causes]
    provider = provider_for(host)
    capacity = HostCapacity(host, guests, (yield from provider.inspect(domains(guests))))
    if len(capacity.default_sizes()) > 1:
        raise LabError(f"The guests of {name} were given different shares of its memory. Run the playbook provision.")
    if capacity.has_mismatched_pinning(needs[name].together):
        raise LabError(f"The guests of {name} were pinned for another experiment. Run the playbook provision.")

    def check_guest(guest: Host) -> Steps[None]:
        environment = yield from observe(guest, needs[guest.name])
        found = capacity.state.details[guest.guest_or_fail.domain]
        _check_emulation(environment, host, found)
        _add_settings(environment, guest, found, context.environment(name))
        _check_fair(guest, needs[guest.name], environment, context.environment(name))
        environment["guest"]["parking"] = capacity.idle_state(needs[name])
        for flag in record_ready(context.run, guest, needs[guest.name], environment):
            warn(flag["detail"])

    for wave in capacity.waves():
        yield from start_together(provider, wave, failures, check_guest)


def _check_emulation(environment: Environment, host: Host, found: GuestState) -> None:
    """Raise LabError if a guest may be emulated, where its hypervisor could not say so beforehand."""
    if found.settings["accelerator"] or host.hypervisor_or_fail.allow_emulation:
        return
    remedy = f"Set {spec_of(host).role}_allow_emulation to measure it all the same."
    if environment["platform"] == "qemu":
        raise LabError(
            f"It is only emulated, so its numbers would say nothing about real hardware virtualization. {remedy}"
        )
    # Without systemd-detect-virt, an emulated guest in a cloud looks like this. On x86, KVM shows itself by its clock.
    if environment["platform"] == "unknown_hypervisor" and environment["architecture"] == "x86_64":
        raise LabError(f"It sees no sign of KVM or another hypervisor, so it may be only emulated. {remedy}")


def _add_settings(environment: dict[str, Any], guest: Host, found: GuestState, host: Environment) -> None:
    """Add the settings that the hypervisor reports for a guest to the guest's environment. `host` is its host's.

    Raises LabError unless they agree with the plan, and with what the guest sees from the inside.
    """
    planned = guest.guest_or_fail
    # Where a hypervisor has no such setting, its planner has refused all but what it does anyway.
    settings: dict[str, Any] = {"network": planned.network, "disk_cache": planned.disk_cache} | found.settings
    for name, (wanted, actual) in differences(planned, found).items():
        # A larger disk is accepted, since an earlier experiment may have needed it.
        if name != "disk_size" or actual < wanted:
            raise LabError(f"Its {name} should be {wanted}, and is {actual}. Run the playbook provision.")
    settings["accelerator"] = settings["accelerator"] or environment["platform"]
    known = {accelerator for spec in provider_specs().values() for accelerator in spec.accelerators}
    if environment["platform"] in known and environment["platform"] != settings["accelerator"]:
        raise LabError(f"Its domain is of the type {settings['accelerator']}, but it sees {environment['platform']}.")
    if environment["cpus"] != settings["cpus"]:
        raise LabError(f"It has {settings['cpus']} CPUs, but its system uses {environment['cpus']}.")
    data, is_in_cloud = environment["data"], provider_specs()[planned.hypervisor].platform.is_cloud
    # A guest in a cloud has no data disk.
    if not is_in_cloud and not (data["is_own_disk"] and 0.8 < data["size"] / settings["disk_size"] <= 1):
        raise LabError(f"Its data disk is not mounted at {guest.data_dir}. Run the playbook reset.")
    environment["platform"] = settings["accelerator"]
    environment["guest"] = settings | {
        "host": guest.lease_host,
        "is_allocated": found.is_allocated,
        "is_on_hosts_disk": not is_in_cloud and found.device == host["data"]["device"],
        "host_huge_pages": host.get("huge_pages"),
        "passes_host_firewall": settings["network"] != "bridge" or host.get("bridge_netfilter", False),
    }
    if is_in_cloud:
        # Its security group is a firewall on the host.
        environment["guest"] |= {"is_in_cloud": True, "passes_host_firewall": True}


def _check_fair(guest: Host, needs: HostNeeds, environment: Environment, host: Environment) -> None:
    """Raise LabError if something other than the hypervisor would be charged to it. `host` is the guest's host's."""
    if guest.guest_or_fail.system == REFERENCE_SYSTEM and environment["kernel"] != host["kernel"]:
        raise LabError(
            f"It should run its host's kernel, {host['kernel']}, and runs {environment['kernel']}. "
            "Run the playbook provision."
        )
    for problem in firewall_problems(guest, needs, host.get("bridge_netfilter", False)):
        raise LabError(str(problem))
