"""Runs one round, writes its trials to the journal, and repeats it if it was disturbed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager

from ...model.plan import Trial
from ...remote.steps import Steps
from ..context import Context
from ..leases import reserved
from ..turns.room import lack_of_room
from .history import History
from .host_health import HostHealth
from .progress import Progress
from .retries import CannotTakeTurnsError, Outcome, Retrier

# After this many rounds in a row that stayed disturbed, the machine is taken to be never quiet. Nothing is then
# repeated, until a round is undisturbed again.
MOST_DISTURBED_ROUNDS = 3


class RoundRunner:
    """Runs the rounds of one machine, one at a time."""

    def __init__(self, context: Context, history: History, health: HostHealth, progress: Progress) -> None:
        self._context = context
        self._history = history
        self._health = health
        self._progress = progress
        self._retrier = Retrier(context, health)
        self._disturbed_rounds = 0
        # The workloads that were planned in turns, and that the hosts can only run as whole trials.
        self._without_turns: set[str] = set()

    def run(self, trials: Sequence[Trial]) -> Steps[None]:
        """Run a round's trials, and all of them again while one was disturbed and repeats are left."""
        plan = self._context.plan
        monitor = plan.monitors.get(plan.monitored_host(plan.hosts[trials[0].series.fields.target]).name)
        repeats_left = monitor.repeats if monitor and self._disturbed_rounds < MOST_DISTURBED_ROUNDS else 0
        cause = yield from self._try(trials)
        while cause and repeats_left:
            repeats_left -= 1
            self._context.show(f"  {cause} Repeating the round.")
            cause = yield from self._try(trials)
        self._disturbed_rounds = self._disturbed_rounds + 1 if cause else 0
        if self._disturbed_rounds == MOST_DISTURBED_ROUNDS and monitor and monitor.repeats:
            machine = trials[0].series.machine
            self._context.show(f"  {cause} No round is repeated until {machine} is quiet, and the report will say so.")

    def _try(self, trials: Sequence[Trial]) -> Steps[str | None]:
        """Run a round once. Return the first thing that disturbed it, or None."""
        first = trials[0]
        repeat = self._history.tries(first.series).next_repeat(first.round)
        possible = [trial for trial in trials if not self._health.is_abandoned(trial.series)]
        outcomes: list[Outcome] = []
        if possible and first.series.takes_turns and first.series.workload not in self._without_turns:
            try:
                outcomes = yield from self._in_turns(possible, repeat)
            except CannotTakeTurnsError as error:
                self._without_turns.add(first.series.workload)
                self._context.show(f"'{first.series.workload}' runs as whole trials, since {error}.")
        if not outcomes:
            outcomes = yield from self._whole(possible, repeat)
        return next((cause for outcome in outcomes for cause in outcome.disturbed), None)

    def _in_turns(self, trials: Sequence[Trial], repeat: int) -> Steps[list[Outcome]]:
        """Run the trials in turns. Raises CannotTakeTurnsError before anything is in the journal."""
        if reason := lack_of_room(self._context, [trial.series for trial in trials]):
            raise CannotTakeTurnsError(reason)
        with self._reserved(trials):
            self._context.show(self._progress.begin(trials))
            outcomes = yield from self._retrier.in_turns(trials)
            self._record(outcomes, repeat)
        return outcomes

    def _whole(self, trials: Sequence[Trial], repeat: int) -> Steps[list[Outcome]]:
        """Run the trials one after the other."""
        outcomes = []
        for trial in trials:
            if self._health.is_abandoned(trial.series):
                continue
            with self._reserved([trial]):
                self._context.show(self._progress.begin([trial]))
                outcome = yield from self._retrier.whole(trial)
                self._record([outcome], repeat)
            outcomes.append(outcome)
        return outcomes

    def _record(self, outcomes: Sequence[Outcome], repeat: int) -> None:
        entries = [outcome.entry(self._context.manifest["resumes"], repeat) for outcome in outcomes]
        for outcome, entry in zip(outcomes, entries, strict=True):
            self._history.record(entry)
            self._progress.end(outcome.trial, outcome.seconds - outcome.load_seconds)
        if line := self._progress.values(outcomes[0].trial.series, entries):
            self._context.show(line)

    def _reserved(self, trials: Sequence[Trial]) -> AbstractContextManager[object]:
        """Return the context in which no other worker of the run uses the trials' machines."""
        hosts = (host for trial in trials for host in self._context.plan.hosts_of(trial.series))
        return reserved(self._context.run, {host.machine for host in hosts})
