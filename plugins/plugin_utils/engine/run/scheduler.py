"""The trials of one machine, one step at a time."""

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

# Ansible keeps every result of a loop, so after this many the engine stops between two trials, and
# a new loop takes up from the journal.
PASSES_PER_LOOP = 2000
# After this many trials in a row that could not reach a host, its trials are left for a resume.
MAX_UNREACHABLE_STREAK = 3


class MachineEngine:
    def __init__(self, context: Context, target: str, playbook: str) -> None:
        self._context = context
        self._unreachable_streaks: Counter[str] = Counter()
        self._longest_limit = max(workload.time_limit for workload in context.plan.workloads)
        # A guest keeps its own leftovers, where no trial of another host would end them. For each that
        # may have some: when their deadlines will have ended them. The lab's own are paused instead.
        guests = (host.name for host in context.plan.hosts.values() if host.lease_host != host.name and not host.guest)
        self._dirty_hosts = {name: self._last_deadline() for name in guests if name in context.manifest["ready_hosts"]}
        self.driver: Driver[dict[str, Any]] = Driver(
            self._work(target, playbook), lambda: controller.is_alive(playbook) is not False
        )

    def _work(self, target: str, playbook: str) -> Steps[dict[str, Any]]:
        with lifecycle.join_as_worker(self._context.run):
            lifecycle.check_in_charge(self._context.run, playbook)
            return {"finished": (yield from self._run_trials(target))}

    def _run_trials(self, target: str) -> Steps[bool]:
        """Returns whether the machine's trials are done, or need another loop."""
        machine = self._context.plan.hosts[target].machine
        rounds = Rounds(self._context, machine)
        runnable = self._runnable(machine, rounds)
        # Every target of the machine comes here, so that a failed one leaves another. One does the work.
        if target != min((trial.series.fields.target for trial in runnable), default=None):
            return True
        settled = self._settled()
        pending = [trial for trial in runnable if trial.id not in settled]
        progress = Progress(self._context.plan, machine, len(runnable), pending)
        resets = Resets(self._context, runnable, pending)
        groups, queues = _by_workload(runnable), _by_workload(pending)
        last_uses = {use: trial.series.workload for trial in pending for use in self._data_uses(trial)}
        for workload, trials in groups.items():
            queue = deque(queues.get(workload, ()))
            has_run = bool(queue)
            if not (yield from self._run_queue(queue, progress, resets, rounds)):
                return False
            if resets.has_failed(workload) or self._is_cut_off(trials):
                continue
            queue += rounds.more(list(dict.fromkeys(trial.series for trial in trials)))
            has_run |= bool(queue)
            progress.add(queue)
            if not (yield from self._run_queue(queue, progress, resets, rounds)):
                return False
            uses = {use: trial for trial in trials for use in self._data_uses(trial)}
            for (name, __), trial in (item for item in uses.items() if last_uses.get(item[0], workload) == workload):
                if has_run and not any(
                    self._unreachable_streaks[host.name] for host in self._context.plan.hosts_of(trial.series)
                ):
                    yield from self._drop_data(trial, name)
        return True

    def _run_queue(self, queue: deque[Trial], progress: Progress, resets: Resets, rounds: Rounds) -> Steps[bool]:
        """Returns False if this loop of Ansible's must end first."""
        while queue:
            if self.driver.passes >= PASSES_PER_LOOP:
                return False
            trial = queue.popleft()
            if not (yield from resets.prepare(trial)) or self._is_cut_off([trial]):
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
        return reserved(self._context.run, {host.machine for host in self._context.plan.hosts_of(trial.series)})

    def _is_cut_off(self, trials: list[Trial]) -> bool:
        """Whether each of them needs a host that was given up."""
        hosts_of = self._context.plan.hosts_of
        return all(
            any(self._unreachable_streaks[host.name] >= MAX_UNREACHABLE_STREAK for host in hosts_of(one.series))
            for one in trials
        )

    def _data_uses(self, trial: Trial) -> list[tuple[str, str]]:
        data = self._context.plan.workload(trial.series).data
        return [(target, data.key) for target in trial.series.fields.instance_targets] if data else []

    def _drop_data(self, trial: Trial, target: str) -> Steps[None]:
        attempt = Attempt(self._context, trial)
        with self._reserved(trial):
            yield from attempt.drop_data([target])
        for error in attempt.transcript.errors[:1]:
            self._context.show(f"  The data set stays until a reset or teardown. {error}")

    def _runnable(self, machine: str, rounds: Rounds) -> list[Trial]:
        plan, ready = self._context.plan, set(self._context.manifest["ready_hosts"])
        possible = {series for series in plan.series if all(host.name in ready for host in plan.hosts_of(series))}
        trials = plan.trials(machine, self._context.manifest["seed"], rounds.of)
        return [trial for trial in trials if trial.series in possible]

    def _settled(self) -> set[str]:
        """A resume gives failed trials another chance, since their cause may have been mended."""
        now = self._context.manifest["resumes"]
        return {
            entry["id"] for entry in self._context.run.journal if entry["status"] == "ok" or entry["resumes"] == now
        }

    def _run_trial(self, trial: Trial) -> Steps[Entry]:
        started, clock = timestamp(), time.monotonic()
        result: Result | None = None
        errors: list[str] = []
        loading = 0.0
        while result is None and len(errors) <= self._context.plan.retries:
            attempt = yield from self._attempt(trial)
            loading += attempt.load_seconds
            try:
                result = attempt.result()
            except Exception as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise CannotRecord(self._context.run.raw, error.strerror) from error
                # A parser's own bug must cost one trial and not the night. The raw output is kept.
                errors.append(str(error) if isinstance(error, LabError) else f"Cannot read the result: {error!r}")
                self._context.show(f"  {trial.series.stack} failed: {errors[-1]}")
            if attempt.executor.host_held_by_another:
                # The wait was as long as the user allowed. Once is enough.
                self._unreachable_streaks[attempt.executor.host_held_by_another] = MAX_UNREACHABLE_STREAK - 1
                break
        self._note_unreachable(trial, attempt.transcript.unreachable)
        series, found = trial.series, result or Result()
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
            attempts=len(errors) + bool(result),
            errors=errors,
            metrics=[dict(metric) for metric in found.metrics],
            flags=found.flags,
            observed=found.observed,
            raw=f"raw/{trial.id}",
            phases=({"load": round(loading, 3)} if loading else {}) | found.phases,
            instances=found.instances,
            monitor=found.monitor,
        )

    def _attempt(self, trial: Trial) -> Steps[Attempt]:
        hosts = self._context.plan.hosts_of(trial.series)
        machines, own = {host.machine for host in hosts}, {host.name for host in hosts}
        dirty_hosts = [
            name
            for name, until in self._dirty_hosts.items()
            if name not in own and until > time.monotonic() and self._context.plan.hosts[name].machine in machines
        ]
        attempt = Attempt(self._context, trial, dirty_hosts)
        yield from attempt.steps()
        if attempt.transcript.write_error:
            raise attempt.transcript.write_error
        if not attempt.transcript.errors:
            for name in own.union(dirty_hosts) - attempt.transcript.uncleaned:
                self._dirty_hosts.pop(name, None)
        silent = (name for name in attempt.transcript.unreachable if not self._context.plan.hosts[name].guest)
        self._dirty_hosts |= dict.fromkeys(silent, self._last_deadline())
        return attempt

    def _last_deadline(self) -> float:
        return time.monotonic() + self._longest_limit + GRACE_SECONDS

    def _note_unreachable(self, trial: Trial, unreachable: set[str]) -> None:
        for host in self._context.plan.hosts_of(trial.series):
            self._unreachable_streaks[host.name] = (
                self._unreachable_streaks[host.name] + 1 if host.name in unreachable else 0
            )
            if self._unreachable_streaks[host.name] == MAX_UNREACHABLE_STREAK:
                self._context.show(f"Leaving the other trials that need {host.name} for a resume.")


def _by_workload(trials: list[Trial]) -> dict[str, list[Trial]]:
    return {name: list(group) for name, group in itertools.groupby(trials, lambda trial: trial.series.workload)}
