"""Reads the environments of a host's guests, waking as many at a time as its memory holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..errors import LabError
from ..guests.boot import await_guest, domains
from ..guests.room import Room, differences
from ..hypervisors import Found, provider_for
from ..plan.model import Host
from ..plan.needs import needs_by_host
from .admission import Environment, admit, record_refusal
from .context import Context
from .environment import observe
from .steps import Steps


def admit_guests(context: Context, name: str, warn: Callable[[str], None]) -> Steps[dict[str, Any]]:
    """A guest that cannot take part costs only its own trials."""
    guests = context.plan.guests_of(name)
    waiting = {guest.name for guest in guests}

    def refuse(guest: str, cause: object) -> None:
        waiting.discard(guest)
        warn(record_refusal(context.run, guest, cause))

    try:
        if name not in context.manifest["ready_hosts"]:
            raise LabError(f"Its host, {name}, cannot.")
        yield from context.leasing(name, _admit_in_waves(context, name, waiting, refuse, warn))
    except LabError as error:
        for guest in sorted(waiting):
            refuse(guest, error)
    return {"finished": True}


def _admit_in_waves(
    context: Context, name: str, waiting: set[str], refuse: Callable[[str, object], None], warn: Callable[[str], None]
) -> Steps[None]:
    host, guests, needs = context.plan.hosts[name], context.plan.guests_of(name), needs_by_host(context.plan)
    provider = provider_for(host)
    room = Room(host, guests, (yield from provider.survey(domains(guests))))
    # Files that a trial on the host reads from its page cache need memory too.
    parking = room.parking(needs[name].memory + needs[name].data)
    for wave in room.waves():
        for guest in wave:
            try:
                yield from provider.start(guest.guest_or_fail.domain, domains(wave))
            except LabError as error:
                refuse(guest.name, error)
        for guest in (guest for guest in wave if guest.name in waiting):
            try:
                yield from await_guest(provider, guest)
                environment = yield from observe(guest, needs[guest.name])
                _add_settings(
                    environment, guest, room.survey.found[guest.guest_or_fail.domain], context.environment(name)
                )
                environment["guest"]["parking"] = parking
                flags = admit(context.run, guest, needs[guest.name], environment)
            except LabError as error:
                refuse(guest.name, error)
                continue
            waiting.remove(guest.name)
            for flag in flags:
                warn(flag["detail"])
    if waiting:
        raise LabError("It does not exist. Run the playbook provision.")


def _add_settings(environment: Environment, guest: Host, found: Found, host: Environment) -> None:
    """What the hypervisor says must agree with the plan, and with what the guest sees from the inside."""
    settings: dict[str, Any] = found.settings
    for name, (wanted, actual) in differences(guest.guest_or_fail, found).items():
        raise LabError(f"Its {name} should be {wanted}, and is {actual}. Run the playbook provision.")
    if environment["platform"] in ("kvm", "qemu") and environment["platform"] != settings["accelerator"]:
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
    }
