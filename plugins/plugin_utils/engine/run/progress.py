"""The lines about each trial, or each round in turns: its number, what it runs, the time left, and its value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from ...common.number_format import readable_quantities
from ...common.printable import printable
from ...common.units import approximate_duration
from ...model.journal import Entry
from ...model.plan import Plan, Series, Trial
from ...plan.needs import estimated_seconds


class Progress:
    """Counts one machine's trials, and estimates the time left.

    A series is one workload on one stack. A pending trial is one that has yet to run. A repeat is not counted.
    """

    def __init__(self, plan: Plan, machine: str) -> None:
        self._prefix = f"{machine}: " if len(plan.machines) > 1 else ""
        self._plan = plan
        self._pending: set[Trial] = set()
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
        self._total = 0

    def expect(self, total: int, pending: Collection[Trial]) -> None:
        """Set the number of all trials, and those of them that are pending."""
        self._total = total
        self._pending = set(pending)
        self._left = Counter(trial.series for trial in pending)
        self._untried.clear()
        self._seconds_left = 0
        for series, count in self._left.items():
            if not self._finished[series]:
                self._untried[series.fields.target] += count
            self._seconds_left += count * self._seconds.setdefault(series, estimated_seconds(self._plan, series))

    def begin(self, trials: Sequence[Trial]) -> str:
        """Return the line that announces one trial, or several that take turns."""
        first = trials[0]
        done = self._total - len(self._pending)
        number = done + 1 if first in self._pending else done
        count = f"trial {number:{len(str(self._total))}} of {self._total}"
        delay = sum(max(seconds, 0) * self._untried[target] for target, seconds in self._delays.items())
        left = approximate_duration(max(self._seconds_left + delay, 0))
        where = first.series.stack if len(trials) == 1 else f"{len(trials)} stacks in turns"
        again = "" if first in self._pending else " again"
        return f"{self._prefix}{count}, {left} left: {first.series.workload} on {where}, round {first.round}{again}"

    def values(self, series: Series, entries: Sequence[Entry]) -> str:
        """Return the line with the headline's value of one trial of a series' workload, or of several that took turns.

        It is empty if none has that value.
        """
        headline = self._plan.workload(series).headline
        metrics = {entry["stack"]: one for entry in entries for one in entry["metrics"] if one["metric"] == headline}
        if not metrics:
            return ""
        stacks = sorted(metrics)
        texts = readable_quantities([metrics[stack]["value"] for stack in stacks], metrics[stacks[0]]["unit"])
        if len(entries) > 1:
            texts = [f"{text} on {stack}" for stack, text in zip(stacks, texts, strict=True)]
        return printable(f"{self._prefix}  {headline}: {', '.join(texts)}")

    def end(self, trial: Trial, taken: float) -> None:
        """Correct the estimate by the seconds that a trial took, without those spent loading its data set."""
        if trial not in self._pending:
            return
        self._pending.remove(trial)
        series, target = trial.series, trial.series.fields.target
        if not self._finished[series]:
            delay = taken - self._seconds[series]
            self._delays[target] = min(self._delays.get(target, delay), delay)
            self._untried[target] -= self._left[series]
        self._seconds_left -= self._seconds[series] * self._left[series]
        self._left[series] -= 1
        self._finished[series] += 1
        self._seconds[series] += (taken - self._seconds[series]) / self._finished[series]
        self._seconds_left += self._seconds[series] * self._left[series]
