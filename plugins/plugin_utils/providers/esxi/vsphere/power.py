"""Start and stop guests. ESXi cannot pause a guest in memory, so pausing suspends it to disk."""

from __future__ import annotations

import time
from contextlib import suppress

from ....common.errors import LabError
from ....model.guest_sizes import footprint
from .api import attempt_to, poll, vim, wait_for_task
from .context import RequestContext
from .machines import DISK_UNITS, GuestVm

# Linux writes what it has cached within 30 s, and looks for that every 5 s.
WRITEBACK_SECONDS = 40
CONSOLE_FILE = "console.log"
CONSOLE_BYTES = 8000


def suspend(context: RequestContext, guest: GuestVm) -> None:
    if guest.state == "running":
        with attempt_to(f"suspend {guest.name}"):
            wait_for_task(guest.vm.SuspendVM_Task())
        context.mark_changed(guest.name)


def power_on(context: RequestContext, guest: GuestVm) -> None:
    with attempt_to(f"start {guest.name}"):
        wait_for_task(guest.vm.PowerOnVM_Task(context.session.host))
    context.mark_changed(guest.name)
    context.reply.facts[f"started.{guest.name}"] = "yes"


def power_off(context: RequestContext, guest: GuestVm) -> None:
    """Cut the guest's power. This also discards the memory of a suspended guest."""
    if guest.state != "off":
        with attempt_to(f"power {guest.name} off"), suppress(vim.fault.InvalidPowerState):
            wait_for_task(guest.vm.PowerOffVM_Task())
        if guest.state != "off":
            raise LabError(f"Cannot power {guest.name} off: it stays {guest.state}. Power it off by hand.")
        context.mark_changed(guest.name)


def check_measurable(context: RequestContext, guest: GuestVm) -> None:
    """Raise LabError if the guest is on another host, has a snapshot, or lacks a disk."""
    if guest.vm.runtime.host != context.session.host:
        other_host = guest.vm.runtime.host.name
        raise LabError(f"The guest {guest.name} was moved to {other_host}. Move it back, and turn DRS off for it.")
    if guest.has_snapshot:
        raise LabError(
            f"The guest {guest.name} has a snapshot, and a delta file would falsify its figures. "
            "Keep backups away from it, and run the playbook reset."
        )
    if guest.disks.keys() != DISK_UNITS.keys():
        raise LabError(
            f"The guest {guest.name} lacks a disk, as after a reset that was cut off. Run the playbook reset."
        )


def start_guest(context: RequestContext, domain: str, keep_running: str) -> None:
    """Start or resume a guest. `keep_running` names, with spaces between, the guests that must not be suspended."""
    guest = context.machines.get(domain)
    check_measurable(context, guest)
    _make_room_and_start(context, guest, keep_running)


def _make_room_and_start(context: RequestContext, guest: GuestVm, keep_running: str) -> None:
    """Power a guest on, after suspending as many other guests as its memory needs, except those in `keep_running`."""
    if guest.state == "running":
        return
    running = [other for other in context.machines.ours.values() if other.state == "running"]
    evictable = [other for other in running if other.name not in keep_running.split()]
    for other in evictable:
        needed = sum(footprint(each.vm.config.hardware.memoryMB << 20) for each in (guest, *running))
        if needed > context.memory_for_guests:
            suspend(context, other)
            running.remove(other)
    power_on(context, guest)


def pause_guest(context: RequestContext, domain: str) -> None:
    if domain in context.machines.ours:
        suspend(context, context.machines.ours[domain])


def run_only_guests(context: RequestContext, wanted: str, _paused: str) -> None:
    """Start the `wanted` guests and suspend all others. The fact `waited` gets the seconds that this took."""
    started = time.monotonic()
    for name, guest in context.machines.ours.items():
        if name not in wanted.split():
            suspend(context, guest)
    for name in wanted.split():
        start_guest(context, name, wanted)
    context.reply.facts["waited"] = f"{time.monotonic() - started:.2f}"


def check_guests(context: RequestContext, wanted: str) -> None:
    """After a trial, raise LabError unless exactly the `wanted` guests run, and all of them are fit to be measured."""
    running = {name: guest for name, guest in context.machines.ours.items() if guest.state == "running"}
    for name in running:
        if name not in wanted.split():
            raise LabError(f"The guest {name} ran beside the trial.")
    for name in wanted.split():
        if name not in running:
            raise LabError(f"The guest {name} did not run to the end of the trial.")
        check_measurable(context, running[name])


def shut_down(context: RequestContext, domain: str, keep_running: str, seconds: str) -> None:
    """Ask the guest to shut down, and cut its power if it has not done so within `seconds`."""
    guest = context.machines.ours.get(domain)
    if guest is None or guest.state == "off":
        return
    _make_room_and_start(context, guest, keep_running)
    wait_seconds = int(seconds)
    with attempt_to(f"shut {domain} down"):
        try:
            guest.vm.ShutdownGuest()
        except vim.fault.ToolsUnavailable:
            # Without VMware Tools there is no way to ask, since ESXi has no ACPI power button. So the guest only gets
            # the time to write its cache to disk.
            wait_seconds = min(wait_seconds, WRITEBACK_SECONDS)
    deadline = time.monotonic() + wait_seconds
    poll(lambda: guest.state, until=lambda state: state == "off" or time.monotonic() > deadline)
    power_off(context, guest)
    context.mark_changed(domain)


def read_console(context: RequestContext, domain: str) -> None:
    """Put the guest's power state, and the end of its serial console's log, into the reply."""
    guest = context.machines.ours.get(domain)
    context.reply.facts["state"] = guest.state if guest else ""
    # The read may fail: on a shared datastore, vCenter may ask another host, for which the file is locked.
    with suppress(LabError):
        console = context.store.read(f"{guest.directory}/{CONSOLE_FILE}") if guest else None
        context.reply.files["console"] = (console or b"")[-CONSOLE_BYTES:]
