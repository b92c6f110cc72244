"""The line that announces each trial: its number, what it runs, and the time left."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection

from ...common.units import approximate_duration
from ...model.plan import Plan, Series, Trial
from ...plan.needs import estimated_seconds


class Progress:
    """Counts one machine's trials, and estimates the time left.

    A series is one workload on one stack. `total` counts all trials, and `pending` are those that have yet to run.
    """

    def __init__(self, plan: Plan, machine: str, total: int, pending: Collection[Trial]) -> None:
        self._prefix = f"{machine}: " if len(plan.machines) > 1 else ""
        self._plan = plan
        self._left: Counter[Series] = Counter()
        # The seconds of one trial of each series: the plan's estimate at first, then the mean of its finished trials.
        self._seconds: dict[Series, float] = {}
        self._finished: Counter[Series] = Counter()
        # For each target, the number of pending trials whose series has not finished any yet.
        self._untried: Counter[str] = Counter()
        # For each target, the least by which the first trial of a series has exceeded its estimate. The same delay is
        # expected of each untried trial.
        self._delays: dict[str, float] = {}
        self._seconds_left = 0.0
        self._started = 0.0
        self._number = total - len(pending)
        self._total = self._number
        self.add(pending)

    def add(self, trials: Collection[Trial]) -> None:
        """Count further trials that have yet to run."""
        self._total += len(trials)
        for series, count in Counter(trial.series for trial in trials).items():
            self._left[series] += count
            if not self._finished[series]:
                self._untried[series.fields.target] += count
            self._seconds_left += count * self._seconds.setdefault(series, estimated_seconds(self._plan, series))

    def begin(self, trial: Trial) -> str:
        """Start timing a trial, and return the line that announces it."""
        self._number += 1
        self._started = time.monotonic()
        count = f"trial {self._number:{len(str(self._total))}} of {self._total}"
        delay = sum(max(seconds, 0) * self._untried[target] for target, seconds in self._delays.items())
        left = approximate_duration(max(self._seconds_left + delay, 0))
        what = f"{trial.series.workload} on {trial.series.stack}, round {trial.round}"
        return f"{self._prefix}{count}, {left} left: {what}"

    def end(self, trial: Trial, load_seconds: float) -> None:
        """Correct the estimate by the time that a trial took, without the seconds spent loading its data set."""
        series, target = trial.series, trial.series.fields.target
        taken = time.monotonic() - self._started - load_seconds
        if not self._finished[series]:
            delay = taken - self._seconds[series]
            self._delays[target] = min(self._delays.get(target, delay), delay)
            self._untried[target] -= self._left[series]
        self._seconds_left -= self._seconds[series] * self._left[series]
        self._left[series] -= 1
        self._finished[series] += 1
        self._seconds[series] += (taken - self._seconds[series]) / self._finished[series]
        self._seconds_left += self._seconds[series] * self._left[series]
