"""Makes sure that, during a trial, only the guests that it uses run on its machines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...guests.boot import await_guest, domains
from ...model.plan import Host, guests_on
from ...providers import provider_for, provider_specs
from ...remote.script import Reply
from ...remote.steps import Command, Steps
from ..context import Context

# How long it may take to save one large guest and restore another.
SWITCH_SECONDS = 1800


class GuestSwitching:
    """Switches guests on and off for one trial, which uses `hosts`. `seconds` is how long that may take."""

    def __init__(self, context: Context, hosts: Sequence[Host]) -> None:
        self._context = context
        self._hosts = hosts
        machines = {host.machine for host in hosts}
        # These count even if the plan has no guest, since those of an earlier experiment would run beside the trial.
        self._hypervisors = [
            host
            for host in map(context.plan.hosts.__getitem__, context.manifest["ready_hosts"])
            if host.machine in machines and (context.environment(host.name).get("hypervisor") or {}).get("guests")
        ]
        self.seconds = SWITCH_SECONDS if self._hypervisors else 0

    def before(self) -> Iterator[Command]:
        """Yield the commands that leave only the trial's guests running, and with their memory mapped."""
        for host in self._hypervisors:
            yield provider_for(host).run_only(self._wanted(host), self._paused(host))
            # Swapping that the switch caused was over before the trial.
            yield Command(host.name, "count_swapping", ["swap.before"])
        for host in self._hosts:
            settings = self._context.environment(host.name).get("guest")
            if host.guest and settings and provider_specs()[host.guest.hypervisor].faults_on_each_page(settings):
                yield Command(host.name, "touch_free_memory")

    def after(self) -> Iterator[Command]:
        """Yield the commands that check that the trial's guests, and no others, still run.

        If a guest has become unreachable, their errors tell why.
        """
        for host in self._hypervisors:
            yield replace(provider_for(host).check(self._wanted(host)), runs_if_unreachable=True)

    def await_started(self, reply: Reply) -> Steps[None]:
        """Wait for each of the trial's guests that the reply reports as just started."""
        for host in self._hosts:
            if host.guest and f"started.{host.guest.domain}" in reply.facts:
                yield from await_guest(provider_for(self._context.plan.hosts[host.lease_host]), host)

    def _wanted(self, host: Host) -> list[str]:
        """Return the domains of the trial's guests on a host."""
        return domains(guests_on(host.name, self._hosts))

    def _paused(self, host: Host) -> list[str]:
        """Return the domains of a host's guests that are paused, and not saved to disk, while no trial uses them."""
        ready = (
            guest
            for guest in self._context.plan.guests_of(host.name)
            if guest.name in self._context.manifest["ready_hosts"]
        )
        return domains(
            guest for guest in ready if self._context.environment(guest.name)["guest"]["parking"] == "paused"
        )
