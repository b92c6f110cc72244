"""Runs the trials of one machine in order, retries those that fail, and writes each outcome to the journal."""

from __future__ import annotations

import errno
import itertools
import time
from collections import Counter, deque
from contextlib import AbstractContextManager
from typing import Any

from ...common.errors import CannotRecord, LabError
from ...model.journal import Entry
from ...model.plan import Trial
from ...model.run_directory import timestamp
from ...remote.driver import Driver
from ...remote.steps import Steps
from .. import controller
from ..context import Context
from ..leases import reserved
from ..trial.attempt import Attempt
from ..trial.executor import GRACE_SECONDS
from ..trial.result import Result
from . import lifecycle
from .progress import Progress
from .resets import Resets
from .rounds import Rounds

# Ansible keeps the result of every pass of a loop in memory. So after this many passes the engine stops between two
# trials, and a new loop continues from the journal.
PASSES_PER_LOOP = 2000
# After this many trials in a row that could not reach a host, its trials are left for a resume.
MAX_UNREACHABLE_STREAK = 3


class MachineEngine:
    """Runs the trials of the machine that `target` is on, for one of Ansible's loops. `driver` sends the steps.

    `playbook` is the identity of the playbook's process. The work stops if that process ends.
    """

    def __init__(self, context: Context, target: str, playbook: str) -> None:
        self._context = context
        # For each host, how many trials in a row could not reach it.
        self._unreachable_streaks: Counter[str] = Counter()
        self._longest_limit = max(workload.time_limit for workload in context.plan.workloads)
        # A dirty host may still run processes of an interrupted trial. By each, the time by which their deadlines
        # will have ended them. At first these are the guests that the lab did not make, since no trial of another
        # host would end their processes. The lab's own guests are paused instead.
        guests = (host.name for host in context.plan.hosts.values() if host.lease_host != host.name and not host.guest)
        self._dirty_hosts = {name: self._last_deadline() for name in guests if name in context.manifest["ready_hosts"]}
        self.driver: Driver[dict[str, Any]] = Driver(
            self._work(target, playbook), lambda: controller.is_alive(playbook) is not False
        )

    def _work(self, target: str, playbook: str) -> Steps[dict[str, Any]]:
        """Run the trials as a registered worker of the run, and return the task's result."""
        with lifecycle.join_as_worker(self._context.run):
            lifecycle.check_in_charge(self._context.run, playbook)
            return {"finished": (yield from self._run_trials(target))}

    def _run_trials(self, target: str) -> Steps[bool]:
        """Run the machine's pending trials. Return True if they are done, and False if they need another loop."""
        machine = self._context.plan.hosts[target].machine
        rounds = Rounds(self._context, machine)
        runnable = self._runnable(machine, rounds)
        # Every target of the machine gets here, so that another is left if one has failed. Only one does the work.
        if target != min((trial.series.fields.target for trial in runnable), default=None):
            return True
        finished = self._finished_ids()
        pending = [trial for trial in runnable if trial.id not in finished]
        progress = Progress(self._context.plan, machine, len(runnable), pending)
        resets = Resets(self._context, runnable, pending)
        queues = _by_workload(pending)
        # Maps a target and a data set to the last workload that needs it.
        last_workloads = {use: trial.series.workload for trial in pending for use in self._data_uses(trial)}
        for workload, trials in _by_workload(runnable).items():
            queue = deque(queues.get(workload, ()))
            has_run = bool(queue)
            if not (yield from self._run_queue(queue, progress, resets, rounds)):
                return False
            if resets.has_failed(workload) or self._need_abandoned_host(trials):
                continue
            queue += rounds.more(list(dict.fromkeys(trial.series for trial in trials)))
            has_run = has_run or bool(queue)
            progress.add(queue)
            if not (yield from self._run_queue(queue, progress, resets, rounds)):
                return False
            if has_run:
                yield from self._drop_unneeded_data(workload, trials, last_workloads)
        return True

    def _drop_unneeded_data(
        self, workload: str, trials: list[Trial], last_workloads: dict[tuple[str, str], str]
    ) -> Steps[None]:
        """Delete the data sets of a finished workload's trials that no later workload needs."""
        uses = {use: trial for trial in trials for use in self._data_uses(trial)}
        for (target, data_key), trial in uses.items():
            if last_workloads.get((target, data_key), workload) != workload:
                continue
            hosts = self._context.plan.hosts_of(trial.series)
            if not any(self._unreachable_streaks[host.name] for host in hosts):
                yield from self._drop_data(trial, target)

    def _run_queue(self, queue: deque[Trial], progress: Progress, resets: Resets, rounds: Rounds) -> Steps[bool]:
        """Run the trials in the queue. Return False if this loop of Ansible's must end before they are done."""
        while queue:
            if self.driver.passes >= PASSES_PER_LOOP:
                return False
            trial = queue.popleft()
            if not (yield from resets.prepare(trial)) or self._need_abandoned_host([trial]):
                continue
            line = progress.begin(trial)
            with self._reserved(trial):
                self._context.show(line)
                entry = yield from self._run_trial(trial)
                rounds.note(entry)
                self._context.run.journal.append(entry)
                progress.end(trial, entry["phases"].get("load", 0))
        return True

    def _reserved(self, trial: Trial) -> AbstractContextManager[object]:
        """Return the context in which no other worker of the run uses a trial's machines."""
        return reserved(self._context.run, {host.machine for host in self._context.plan.hosts_of(trial.series)})

    def _need_abandoned_host(self, trials: list[Trial]) -> bool:
        """Return whether each of these trials needs a host that was unreachable too often to try again."""
        hosts_of = self._context.plan.hosts_of
        return all(
            any(self._unreachable_streaks[host.name] >= MAX_UNREACHABLE_STREAK for host in hosts_of(one.series))
            for one in trials
        )

    def _data_uses(self, trial: Trial) -> list[tuple[str, str]]:
        """Return the target and the data set's key for each of a trial's instances, if its workload has a data set."""
        data = self._context.plan.workload(trial.series).data
        return [(target, data.key) for target in trial.series.fields.instance_targets] if data else []

    def _drop_data(self, trial: Trial, target: str) -> Steps[None]:
        """Delete a trial's data set from a target. A failure is only shown."""
        attempt = Attempt(self._context, trial)
        with self._reserved(trial):
            yield from attempt.drop_data([target])
        if errors := attempt.transcript.errors:
            self._context.show(f"  The data set stays until a reset or teardown. {errors[0]}")

    def _runnable(self, machine: str, rounds: Rounds) -> list[Trial]:
        """Return the machine's trials whose hosts have all passed their preflight checks, in their order."""
        plan, ready = self._context.plan, set(self._context.manifest["ready_hosts"])
        possible = {series for series in plan.series if all(host.name in ready for host in plan.hosts_of(series))}
        trials = plan.trials(machine, self._context.manifest["seed"], rounds.of)
        return [trial for trial in trials if trial.series in possible]

    def _finished_ids(self) -> set[str]:
        """Return the ids of the trials that are not run again: those that succeeded, or failed since the last resume.

        A resume gives failed trials another chance, since their cause may have been mended.
        """
        now = self._context.manifest["resumes"]
        return {
            entry["id"] for entry in self._context.run.journal if entry["status"] == "ok" or entry["resumes"] == now
        }

    def _run_trial(self, trial: Trial) -> Steps[Entry]:
        """Attempt a trial until it succeeds or has used up its retries, and return its entry for the journal."""
        started, clock = timestamp(), time.monotonic()
        result: Result | None = None
        errors: list[str] = []
        load_seconds = 0.0
        while result is None and len(errors) <= self._context.plan.retries:
            attempt = yield from self._attempt(trial)
            load_seconds += attempt.load_seconds
            try:
                result = attempt.result()
            except Exception as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise CannotRecord(self._context.run.raw, error.strerror) from error
                # A bug in a parser must cost one trial, and not the whole run. The raw output is kept.
                errors.append(str(error) if isinstance(error, LabError) else f"Cannot read the result: {error!r}")
                self._context.show(f"  {trial.series.stack} failed: {errors[-1]}")
            if attempt.executor.host_held_by_another:
                # The wait for the lease was as long as the user allows, so the host is not tried again.
                # _note_unreachable adds the last one to this streak.
                self._unreachable_streaks[attempt.executor.host_held_by_another] = MAX_UNREACHABLE_STREAK - 1
                break
        self._note_unreachable(trial, attempt.transcript.unreachable)
        series = trial.series
        outcome = result or Result()
        return Entry(
            id=trial.id,
            workload=series.workload,
            stack=series.stack,
            machine=series.machine,
            stage=series.stage,
            round=trial.round,
            status="ok" if result else "failed",
            started=started,
            seconds=round(time.monotonic() - clock, 3),
            resumes=self._context.manifest["resumes"],
            attempts=len(errors) + 1 if result else len(errors),
            errors=errors,
            metrics=[dict(metric) for metric in outcome.metrics],
            flags=outcome.flags,
            observed=outcome.observed,
            raw=f"raw/{trial.id}",
            phases=({"load": round(load_seconds, 3)} if load_seconds else {}) | outcome.phases,
            instances=outcome.instances,
            monitor=outcome.monitor,
        )

    def _attempt(self, trial: Trial) -> Steps[Attempt]:
        """Run one attempt, which also cleans the dirty hosts of its machines. Then note which hosts are dirty."""
        hosts = self._context.plan.hosts_of(trial.series)
        machines = {host.machine for host in hosts}
        trial_hosts = {host.name for host in hosts}
        dirty_hosts = [
            name
            for name, until in self._dirty_hosts.items()
            if name not in trial_hosts
            and until > time.monotonic()
            and self._context.plan.hosts[name].machine in machines
        ]
        attempt = Attempt(self._context, trial, dirty_hosts)
        yield from attempt.steps()
        if attempt.transcript.write_error:
            raise attempt.transcript.write_error
        if not attempt.transcript.errors:
            for name in trial_hosts.union(dirty_hosts) - attempt.transcript.uncleaned:
                self._dirty_hosts.pop(name, None)
        unreachable = (name for name in attempt.transcript.unreachable if not self._context.plan.hosts[name].guest)
        self._dirty_hosts |= dict.fromkeys(unreachable, self._last_deadline())
        return attempt

    def _last_deadline(self) -> float:
        """Return the time by which every process that has started so far will have ended by its own deadline."""
        return time.monotonic() + self._longest_limit + GRACE_SECONDS

    def _note_unreachable(self, trial: Trial, unreachable: set[str]) -> None:
        """Update the count of trials in a row that could not reach each of this trial's hosts."""
        for host in self._context.plan.hosts_of(trial.series):
            if host.name in unreachable:
                self._unreachable_streaks[host.name] += 1
            else:
                self._unreachable_streaks[host.name] = 0
            if self._unreachable_streaks[host.name] == MAX_UNREACHABLE_STREAK:
                self._context.show(f"Leaving the other trials that need {host.name} for a resume.")


def _by_workload(trials: list[Trial]) -> dict[str, list[Trial]]:
    """Group trials by their workload. Those of one workload must be next to each other."""
    return {name: list(group) for name, group in itertools.groupby(trials, lambda trial: trial.series.workload)}
