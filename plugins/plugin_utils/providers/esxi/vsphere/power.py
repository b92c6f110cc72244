"""Starting and stopping guests. ESXi cannot pause one in memory, so it suspends it to disk."""

from __future__ import annotations

import time
from contextlib import suppress

from ....common.errors import LabError
from ....model.guest_sizes import footprint
from .api import attempt_to, finish, pauses, vim
from .machines import UNITS, Machine
from .site import Site

# Linux writes what it has cached within 30 s, and looks for that every 5 s.
WRITEBACK_SECONDS = 40
CONSOLE = "console.log"
CONSOLE_BYTES = 8000


def suspend(site: Site, machine: Machine) -> None:
    if machine.state == "running":
        with attempt_to(f"suspend {machine.name}"):
            finish(machine.vm.SuspendVM_Task())
        site.changed(machine.name)


def power_on(site: Site, machine: Machine) -> None:
    with attempt_to(f"start {machine.name}"):
        finish(machine.vm.PowerOnVM_Task(site.session.host))
    site.changed(machine.name)
    site.reply.facts[f"started.{machine.name}"] = "yes"


def power_off(site: Site, machine: Machine) -> None:
    """This also discards the memory of a suspended guest."""
    if machine.state != "off":
        with attempt_to(f"power {machine.name} off"), suppress(vim.fault.InvalidPowerState):
            finish(machine.vm.PowerOffVM_Task())
        if machine.state != "off":
            raise LabError(f"Cannot power {machine.name} off: it stays {machine.state}. Power it off by hand.")
        site.changed(machine.name)


def check_measurable(site: Site, machine: Machine) -> None:
    if machine.vm.runtime.host != site.session.host:
        there = machine.vm.runtime.host.name
        raise LabError(f"The guest {machine.name} was moved to {there}. Move it back, and turn DRS off for it.")
    if machine.has_snapshot:
        raise LabError(
            f"The guest {machine.name} has a snapshot, and a delta file would falsify its figures. "
            "Keep backups away from it, and run the playbook reset."
        )
    if machine.disks.keys() != UNITS.keys():
        raise LabError(
            f"The guest {machine.name} lacks a disk, as after a reset that was cut off. Run the playbook reset."
        )


def start_guest(site: Site, domain: str, keep_running: str) -> None:
    machine = site.machines.get(domain)
    check_measurable(site, machine)
    _wake(site, machine, keep_running)


def _wake(site: Site, machine: Machine, keep_running: str) -> None:
    if machine.state == "running":
        return
    running = [other for other in site.machines.ours.values() if other.state == "running"]
    for other in [other for other in running if other.name not in keep_running.split()]:
        if (
            sum(footprint(each.vm.config.hardware.memoryMB << 20) for each in (machine, *running))
            > site.memory_for_guests
        ):
            suspend(site, other)
            running.remove(other)
    power_on(site, machine)


def pause_guest(site: Site, domain: str) -> None:
    if domain in site.machines.ours:
        suspend(site, site.machines.ours[domain])


def run_only_guests(site: Site, wanted: str, _paused: str) -> None:
    began = time.monotonic()
    for name, machine in site.machines.ours.items():
        if name not in wanted.split():
            suspend(site, machine)
    for name in wanted.split():
        start_guest(site, name, wanted)
    site.reply.facts["waited"] = f"{time.monotonic() - began:.2f}"


def check_guests(site: Site, wanted: str) -> None:
    running = {name: machine for name, machine in site.machines.ours.items() if machine.state == "running"}
    for name in (name for name in running if name not in wanted.split()):
        raise LabError(f"The guest {name} ran beside the trial.")
    for name in wanted.split():
        if name not in running:
            raise LabError(f"The guest {name} did not run to the end of the trial.")
        check_measurable(site, running[name])


def shut_down(site: Site, domain: str, keep_running: str, seconds: str) -> None:
    machine = site.machines.ours.get(domain)
    if machine is None or machine.state == "off":
        return
    _wake(site, machine, keep_running)
    patience = int(seconds)
    with attempt_to(f"shut {domain} down"):
        try:
            machine.vm.ShutdownGuest()
        except vim.fault.ToolsUnavailable:
            # ESXi has no power button to press. All that is left is to let the guest write its cache.
            patience = min(patience, WRITEBACK_SECONDS)
    give_up = time.monotonic() + patience
    next(__ for __ in pauses() if machine.state == "off" or time.monotonic() > give_up)
    power_off(site, machine)
    site.changed(domain)


def read_console(site: Site, domain: str) -> None:
    machine = site.machines.ours.get(domain)
    site.reply.facts["state"] = machine.state if machine else ""
    # vCenter may ask another host of a shared datastore, for which the file is locked.
    with suppress(LabError):
        console = site.store.read(f"{machine.directory}/{CONSOLE}") if machine else None
        site.reply.files["console"] = (console or b"")[-CONSOLE_BYTES:]
