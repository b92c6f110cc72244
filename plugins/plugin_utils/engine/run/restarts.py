"""Restarts a machine's guests between the boots that its rounds are dealt over."""

from __future__ import annotations

from collections.abc import Sequence

from ...common.errors import LabError
from ...guests.boot import GuestFailures, domains, start_together
from ...guests.capacity import HostCapacity
from ...model.plan import Host, Series, guests_on
from ...providers import provider_for
from ...remote.steps import Steps
from ..context import Context
from .history import History


class Restarts:
    """Gives the guests of a machine's series a new boot whenever the next round belongs to another than the last.

    A guest that fails to restart is only shown. Each trial records the boot that it really had, and the report counts
    those.
    """

    def __init__(self, context: Context, history: History, series: Sequence[Series]) -> None:
        self._context = context
        self._history = history
        self._machine, self._stage = series[0].machine, series[0].stage
        targets = dict.fromkeys(name for one in series for name in one.fields.targets)
        self._guests = [host for host in map(context.plan.hosts.__getitem__, targets) if host.guest]

    def prepare(self, boot: int) -> Steps[None]:
        """Restart the guests if that is due before a round of this boot."""
        plan, last = self._context.whole_plan, self._history.last_entry
        # After another stage, the whole machine has rebooted.
        if not last or last["stage"] != self._stage or plan.boot_of_round(self._machine, last["round"]) == boot:
            return
        for name in dict.fromkeys(guest.lease_host for guest in self._guests):
            guests = guests_on(name, self._guests)
            self._context.show(f"Restarting {', '.join(guest.name for guest in guests)} for boot {boot}.")
            try:
                yield from self._context.leasing(name, _restart(self._context.plan.hosts[name], guests))
            except LabError as error:
                self._context.show(f"  The restart failed. {error}")


def _restart(host: Host, guests: Sequence[Host]) -> Steps[None]:
    """Turn guests off and on, which also gives them new memory on their host. Raises LabError if any fails."""
    provider = provider_for(host)
    failures = GuestFailures()
    for guest in guests:
        yield from failures.attempt(guest, provider.shut_down(guest.guest_or_fail.domain, []))
    capacity = HostCapacity(host, guests, (yield from provider.inspect(domains(guests))))
    for wave in capacity.waves():
        yield from start_together(provider, wave, failures, None)
    if failures.causes:
        raise LabError("\n".join(failures.causes.values()))
