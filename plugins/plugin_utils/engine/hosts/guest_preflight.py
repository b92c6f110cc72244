"""Reads the environments of a host's guests, waking as many at a time as its memory holds."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ...common.errors import LabError
from ...guests.boot import GuestFailures, domains, start_together
from ...guests.capacity import HostCapacity, differences
from ...model.plan import Host
from ...plan.needs import needs_by_host
from ...providers import GuestState, provider_for, provider_specs
from ...remote.steps import Steps
from ..context import Context
from .environment import observe
from .preflight import Environment, preflight, record_refusal


def preflight_guests(
    context: Context, name: str, active_hosts: Collection[str], warn: Callable[[str], None]
) -> Steps[dict[str, Any]]:
    """A guest that cannot take part costs only its own trials."""
    guests, failures = context.plan.guests_of(name), GuestFailures()
    # Such a guest may well run, but as it was before the change that failed.
    failures.causes = {
        guest.name: "It failed earlier in the playbook." for guest in guests if guest.name not in active_hosts
    }
    cause = "It does not exist. Run the playbook provision."
    try:
        if name not in context.manifest["ready_hosts"]:
            raise LabError(f"Its host, {name}, cannot.")
        yield from context.leasing(name, _preflight_in_waves(context, name, failures, warn))
    except LabError as error:
        cause = str(error)
    ready = context.run.manifest()["ready_hosts"]
    for guest in (guest for guest in guests if guest.name not in ready):
        warn(record_refusal(context.run, guest.name, failures.causes.get(guest.name, cause)))
    return {"finished": True}


def _preflight_in_waves(
    context: Context, name: str, failures: GuestFailures, warn: Callable[[str], None]
) -> Steps[None]:
    host, needs = context.plan.hosts[name], needs_by_host(context.plan)
    guests = [guest for guest in context.plan.guests_of(name) if guest.name not in failures.causes]
    provider = provider_for(host)
    room = HostCapacity(host, guests, (yield from provider.inspect(domains(guests))))
    if len(room.default_sizes()) > 1:
        raise LabError(f"The guests of {name} were given different shares of its memory. Run the playbook provision.")

    def visit(guest: Host) -> Steps[None]:
        environment = yield from observe(guest, needs[guest.name])
        _add_settings(environment, guest, room.state.found[guest.guest_or_fail.domain], context.environment(name))
        # Files that a trial on the host reads from its page cache need memory too.
        environment["guest"]["parking"] = room.idle_state(needs[name].memory + needs[name].data)
        for flag in preflight(context.run, guest, needs[guest.name], environment):
            warn(flag["detail"])

    for wave in room.waves():
        yield from start_together(provider, wave, failures, visit)


def _add_settings(environment: Environment, guest: Host, found: GuestState, host: Environment) -> None:
    """What the hypervisor says must agree with the plan, and with what the guest sees from the inside."""
    made = guest.guest_or_fail
    # Where a hypervisor has no such setting, its planner has refused all but what it does anyway.
    settings: dict[str, Any] = {"network": made.network, "disk_cache": made.disk_cache} | found.settings
    for name, (wanted, actual) in differences(made, found).items():
        # An earlier experiment may have needed more.
        if name != "disk_size" or actual < wanted:
            raise LabError(f"Its {name} should be {wanted}, and is {actual}. Run the playbook provision.")
    known = {accelerator for spec in provider_specs().values() for accelerator in spec.accelerators}
    if environment["platform"] in known and environment["platform"] != settings["accelerator"]:
        raise LabError(f"Its domain is of the type {settings['accelerator']}, but it sees {environment['platform']}.")
    if environment["cpus"] != settings["cpus"]:
        raise LabError(f"It has {settings['cpus']} CPUs, but its system uses {environment['cpus']}.")
    if not (environment["data"]["is_own_disk"] and 0.8 < environment["data"]["size"] / settings["disk_size"] <= 1):
        raise LabError(f"Its data disk is not mounted at {guest.data_dir}. Run the playbook reset.")
    environment["platform"] = settings["accelerator"]
    environment["guest"] = settings | {
        "host": guest.lease_host,
        "is_allocated": found.is_allocated,
        "is_on_hosts_disk": found.device == host["data"]["device"],
        "host_huge_pages": host.get("huge_pages"),
        "passes_host_firewall": settings["network"] != "bridge" or host.get("bridge_netfilter", False),
    }
