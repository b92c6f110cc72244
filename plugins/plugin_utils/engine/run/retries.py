"""Attempts trials until they succeed or have used up their retries, either whole or in turns."""

from __future__ import annotations

import errno
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from ...common.errors import CannotRecord, LabError
from ...model.journal import Entry
from ...model.plan import Host, Trial
from ...model.run_directory import timestamp
from ...remote.steps import Steps
from ..context import Context
from ..trial.attempt import Attempt
from ..trial.result import Result
from ..turns.attempt import TurnsAttempt
from .host_health import HostHealth

AnyAttempt = TypeVar("AnyAttempt", Attempt, TurnsAttempt)


class CannotTakeTurnsError(LabError):
    """A stack turned out to be unable to take turns. The message says why, as a clause."""


@dataclass
class Outcome:
    """What has become of one trial in its attempts so far."""

    trial: Trial
    started: str = field(default_factory=timestamp)
    seconds: float = 0
    load_seconds: float = 0
    took_turns: bool = False
    # The cause of each failed attempt.
    errors: list[str] = field(default_factory=list)
    result: Result | None = None
    # What disturbed the attempt that gave the result.
    disturbed: list[str] = field(default_factory=list)
    # The ids of the boots in which that attempt ran: of its machine, and of the guests that are its targets.
    boot: str | None = None
    guest_boot: str | None = None

    def entry(self, resumes: int, repeat: int) -> Entry:
        """Return the trial's entry for the journal. `repeat` is the number of earlier tries of its round."""
        series = self.trial.series
        result = self.result or Result()
        entry = Entry(
            id=self.trial.id,
            workload=series.workload,
            stack=series.stack,
            machine=series.machine,
            stage=series.stage,
            round=self.trial.round,
            repeat=repeat,
            status="ok" if self.result else "failed",
            started=self.started,
            seconds=round(self.seconds, 3),
            resumes=resumes,
            attempts=len(self.errors) + 1 if self.result else len(self.errors),
            errors=self.errors,
            took_turns=self.took_turns,
            disturbed=self.disturbed,
            boot=self.boot,
            guest_boot=self.guest_boot,
            metrics=[dict(metric) for metric in result.metrics],
            flags=result.flags,
            observed=result.observed,
            raw=f"raw/{self.trial.id}",
            phases=({"load": round(self.load_seconds, 3)} if self.load_seconds else {}) | result.phases,
            instances=result.instances,
            monitor=result.monitor,
        )
        if result.counters:
            entry["counters"] = result.counters
        if result.timeline:
            entry["timeline"] = result.timeline
        return entry


class Retrier:
    """Runs the attempts of one worker's trials."""

    def __init__(self, context: Context, health: HostHealth) -> None:
        self._context = context
        self._health = health

    def whole(self, trial: Trial) -> Steps[Outcome]:
        """Attempt one trial by itself, and return its outcome."""
        outcome, clock = Outcome(trial), time.monotonic()
        while True:
            attempt = yield from self._attempt([trial], partial(Attempt, self._context, trial))
            outcome.load_seconds += attempt.load_seconds
            self._judge(outcome, attempt, attempt.result)
            if outcome.result or not self._may_retry(outcome, attempt):
                break
        self._health.note_trial(trial.series, attempt.transcript.unreachable, attempt.executor.host_held_by_another)
        outcome.seconds = time.monotonic() - clock
        return outcome

    def in_turns(self, trials: Sequence[Trial]) -> Steps[list[Outcome]]:
        """Attempt a round's trials together, and return their outcomes. Raises CannotTakeTurnsError.

        All results are from one attempt. So if one trial is retried or drops out half way, the others run again too.
        """
        outcomes, clock = [Outcome(trial, took_turns=True) for trial in trials], time.monotonic()
        remaining = outcomes
        while remaining:
            attempt = yield from self._turns_attempt(remaining)
            for outcome in remaining:
                outcome.result = None
            if attempt.transcript.errors:
                failed = yield from self._find_culprits(remaining, attempt)
            else:
                for outcome in remaining:
                    self._judge(outcome, attempt, partial(attempt.result, outcome.trial))
                failed = [outcome for outcome in remaining if not outcome.result]
            given_up = [outcome for outcome in failed if not self._may_retry(outcome, attempt)]
            is_over = not attempt.transcript.errors and given_up == failed
            for outcome in remaining if is_over else given_up:
                unreachable, held = attempt.transcript.unreachable, attempt.executor.host_held_by_another
                self._health.note_trial(outcome.trial.series, unreachable, held)
            remaining = [] if is_over else [outcome for outcome in remaining if outcome not in given_up]
        for outcome in outcomes:
            outcome.seconds = (time.monotonic() - clock) / len(outcomes)
        return outcomes

    def _find_culprits(self, outcomes: list[Outcome], attempt: TurnsAttempt) -> Steps[list[Outcome]]:
        """Record the failure of a round in the outcomes of the trials that caused it, and return those."""
        culprits = [(outcome, attempt) for outcome in outcomes if attempt.is_to_blame(outcome.trial)]
        if not culprits and len(outcomes) > 1:
            # The error names no trial, as when a runtime's hooks fail. Attempting each alone shows whose it is.
            for outcome in outcomes:
                alone = yield from self._turns_attempt([outcome])
                if alone.transcript.errors:
                    culprits.append((outcome, alone))
        culprits = culprits or [(outcome, attempt) for outcome in outcomes]
        for outcome, failed_attempt in culprits:
            self._judge(outcome, failed_attempt, partial(failed_attempt.result, outcome.trial))
        return [outcome for outcome, __ in culprits]

    def _turns_attempt(self, outcomes: Sequence[Outcome]) -> Steps[TurnsAttempt]:
        trials = [outcome.trial for outcome in outcomes]
        attempt = yield from self._attempt(trials, partial(TurnsAttempt, self._context, trials))
        if obstacle := attempt.obstacle():
            raise CannotTakeTurnsError(obstacle)
        return attempt

    def _attempt(self, trials: Sequence[Trial], make: Callable[[list[str]], AnyAttempt]) -> Steps[AnyAttempt]:
        """Run one attempt, which also cleans the dirty hosts of its machines. `make` takes those hosts."""
        hosts: set[Host] = {host for trial in trials for host in self._context.plan.hosts_of(trial.series)}
        dirty_hosts: list[str] = self._health.dirty_beside(hosts)
        attempt = make(dirty_hosts)
        yield from attempt.steps()
        if attempt.transcript.write_error:
            raise attempt.transcript.write_error
        self._health.note_attempt([*(host.name for host in hosts), *dirty_hosts], attempt.transcript)
        return attempt

    def _judge(self, outcome: Outcome, attempt: Attempt | TurnsAttempt, result: Callable[[], Result]) -> None:
        """Put into an outcome what `result` returns, or else the cause of the failure that it raises."""
        try:
            outcome.result = result()
            outcome.disturbed = attempt.watch.causes()
            self._note_boots(outcome, attempt.transcript.boot_ids)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise CannotRecord(self._context.run.raw, error.strerror) from error
            # A bug in a parser must cost one trial, and not the whole run. The raw output is kept.
            outcome.result, outcome.disturbed = None, []
            outcome.errors.append(str(error) if isinstance(error, LabError) else f"Cannot read the result: {error!r}")
            self._context.show(f"  {outcome.trial.series.stack} failed: {outcome.errors[-1]}")

    def _note_boots(self, outcome: Outcome, boot_ids: Mapping[str, str]) -> None:
        """Put into an outcome the boots in which it was measured. `boot_ids` has those that its hosts have reported."""
        targets = [
            self._context.plan.hosts[name] for name in dict.fromkeys(outcome.trial.series.fields.instance_targets)
        ]
        parent_host = targets[0].lease_host
        # A hypervisor's host that has no shell reports its boot only when it is observed.
        outcome.boot = boot_ids.get(parent_host) or self._context.environment(parent_host)["boot_id"]
        outcome.guest_boot = "+".join(boot_ids[host.name] for host in targets if host.is_guest) or None

    def _may_retry(self, outcome: Outcome, attempt: Attempt | TurnsAttempt) -> bool:
        return len(outcome.errors) <= self._context.plan.retries and not attempt.executor.host_held_by_another
