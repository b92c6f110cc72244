"""The resets between a machine's workloads, for an experiment that asks for them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from ...common.errors import LabError
from ...model import flags
from ...model.plan import Host, Trial
from ...plan.needs import needs_by_host
from ...remote.steps import Steps
from ..context import Context
from ..hosts.environment import observe
from ..hosts.reset import reset_hosts


class Resets:
    def __init__(self, context: Context, runnable: Sequence[Trial], pending: Sequence[Trial]) -> None:
        self._context = context
        begun = {trial.series.workload for trial in set(runnable) - set(pending)}
        order = (workload for workload, __ in itertools.groupby(trial.series.workload for trial in runnable))
        # A workload that a resume takes up had its reset before its first trial.
        self._due = set(itertools.islice(order, 1, None)) - begun if context.plan.reset else set()
        self._failed: set[str] = set()

    def prepare(self, trial: Trial) -> Steps[bool]:
        """Whether the trial may run. Without its reset, a workload is left for a resume."""
        machine, workload = trial.series.machine, trial.series.workload
        if workload in self._due:
            self._due.remove(workload)
            self._context.show(f"Resetting {machine}.")
            subject, failure = f"{workload} on {machine}", None
            try:
                yield from self._reset(machine)
            except LabError as error:
                self._failed.add(workload)
                failure = flags.RESET_FAILED.about(subject, f"Its trials did not run. {error}")
                self._context.show(f"The reset failed, so '{workload}' is left for a resume. {error}")
            with self._context.run.editing() as manifest:
                others = (
                    flag
                    for flag in manifest["flags"]
                    if (flag["flag"], flag["subject"]) != (flags.RESET_FAILED.name, subject)
                )
                manifest["flags"] = [*others, *filter(None, [failure])]
        return not self.has_failed(workload)

    def has_failed(self, workload: str) -> bool:
        return workload in self._failed

    def _reset(self, machine: str) -> Steps[None]:
        plan = self._context.plan
        ready = [plan.hosts[name] for name in self._context.manifest["ready_hosts"]]
        for host in (host for host in ready if host.machine == machine and host.lease_host == host.name):
            hosts = [other for other in ready if other.lease_host == host.name]
            yield from self._context.leasing(host.name, reset_hosts(host, hosts, self._context.show, self._mark))

    def _mark(self, guest: Host) -> Steps[None]:
        """A checkpoint lacks the marks by which trials know their storage, and observing writes them."""
        yield from observe(guest, needs_by_host(self._context.plan)[guest.name])
