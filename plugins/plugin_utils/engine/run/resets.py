"""The resets between a machine's workloads, for an experiment that asks for them."""

from __future__ import annotations

from ...common.errors import LabError
from ...model import flags
from ...model.plan import Host, Series
from ...remote.steps import Steps
from ..context import Context
from ..hosts.environment import observe
from ..hosts.reset import reset_hosts
from .history import History


class Resets:
    """Resets a machine whenever it goes on from one workload to another."""

    def __init__(self, context: Context, history: History) -> None:
        self._context = context
        self._history = history
        self._failed: set[str] = set()

    def prepare(self, series: Series) -> Steps[bool]:
        """Reset the machine if that is due before a round of this series, and return whether the round may run.

        A workload whose reset fails is flagged, and left for a resume.
        """
        machine, workload = series.machine, series.workload
        last = self._history.last_entry
        follows_another = last is not None and last["stage"] == series.stage and last["workload"] != workload
        if self._context.plan.reset and follows_another and not self.has_failed(workload):
            self._context.show(f"Resetting {machine}.")
            subject = f"{workload} on {machine}"
            failure = None
            try:
                yield from self._reset(machine)
            except LabError as error:
                self._failed.add(workload)
                failure = flags.RESET_FAILED.about(subject, f"Its trials did not run. {error}")
                self._context.show(f"The reset failed, so '{workload}' is left for a resume. {error}")
            with self._context.run.editing() as manifest:
                manifest["flags"] = flags.RESET_FAILED.removed_from(manifest["flags"], [subject])
                if failure:
                    manifest["flags"].append(failure)
        return not self.has_failed(workload)

    def has_failed(self, workload: str) -> bool:
        """Return whether the reset before a workload has failed."""
        return workload in self._failed

    def _reset(self, machine: str) -> Steps[None]:
        """Reset the machine's ready hosts and their guests, under its lease."""
        plan = self._context.plan
        ready = [plan.hosts[name] for name in self._context.manifest["ready_hosts"]]
        for host in ready:
            if host.machine == machine and host.lease_host == host.name:
                hosts = [other for other in ready if other.lease_host == host.name]
                work = reset_hosts(host, hosts, self._context.show, self._restore_storage_marks)
                yield from self._context.leasing(host.name, work)

    def _restore_storage_marks(self, guest: Host) -> Steps[None]:
        """Observe a guest again, to write the marks by which trials verify their storage. Checkpoints lack them."""
        yield from observe(guest, self._context.needs[guest.name])
