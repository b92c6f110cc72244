"""Trial k of n, what is running, and the time left."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection

from ...common.units import approximate_duration
from ...model.plan import Plan, Series, Trial
from ...plan.needs import estimated_seconds


class Progress:
    def __init__(self, plan: Plan, machine: str, total: int, pending: Collection[Trial]) -> None:
        self._prefix = f"{machine}: " if len(plan.machines) > 1 else ""
        self._plan = plan
        self._left: Counter[Series] = Counter()
        # For each series, the plan's estimate until its first trial has shown better.
        self._seconds: dict[Series, float] = {}
        self._finished: Counter[Series] = Counter()
        # By target: the trials of series that have yet to run, and the least that any other took beyond its estimate.
        self._untried: Counter[str] = Counter()
        self._delays: dict[str, float] = {}
        self._seconds_left = self._started = 0.0
        self._total = self._number = total - len(pending)
        self.add(pending)

    def add(self, trials: Collection[Trial]) -> None:
        self._total += len(trials)
        for series, count in Counter(trial.series for trial in trials).items():
            self._left[series] += count
            self._untried[series.fields.target] += 0 if self._finished[series] else count
            self._seconds_left += count * self._seconds.setdefault(series, estimated_seconds(self._plan, series))

    def begin(self, trial: Trial) -> str:
        self._number += 1
        self._started = time.monotonic()
        count = f"trial {self._number:{len(str(self._total))}} of {self._total}"
        delay = sum(max(seconds, 0) * self._untried[target] for target, seconds in self._delays.items())
        left = approximate_duration(max(self._seconds_left + delay, 0))
        what = f"{trial.series.workload} on {trial.series.stack}, round {trial.round}"
        return f"{self._prefix}{count}, {left} left: {what}"

    def end(self, trial: Trial, loading: float) -> None:
        series, target = trial.series, trial.series.fields.target
        taken = time.monotonic() - self._started - loading
        if not self._finished[series]:
            delay = taken - self._seconds[series]
            self._delays[target] = min(self._delays.get(target, delay), delay)
            self._untried[target] -= self._left[series]
        self._seconds_left -= self._seconds[series] * self._left[series]
        self._left[series] -= 1
        self._finished[series] += 1
        self._seconds[series] += (taken - self._seconds[series]) / self._finished[series]
        self._seconds_left += self._seconds[series] * self._left[series]
