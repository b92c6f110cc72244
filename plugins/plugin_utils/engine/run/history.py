"""What the journal says of one machine's rounds, and which of them are due to run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ...model.journal import Entry
from ...model.plan import Series, Trial
from ...model.tries import GroupKey, Tries, tries_by_group
from ..context import Context


class History:
    """The journal's entries of one machine. New ones go through `record`, so that the file is read only once."""

    def __init__(self, context: Context, machine: str) -> None:
        self._context = context
        self._resumes: int = context.manifest["resumes"]
        entries = [entry for entry in context.run.journal if entry["machine"] == machine]
        self.groups: dict[GroupKey, Tries] = defaultdict(Tries, tries_by_group(entries))
        self.last_entry: Entry | None = None
        # For each workload and stack with a trial since the last resume, whether any of those has succeeded.
        self._has_succeeded: dict[tuple[str, str], bool] = {}
        # For those, the errors of each failed trial.
        self._errors: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
        for entry in entries:
            self._note(entry)

    def record(self, entry: Entry) -> None:
        """Write an entry to the journal, and remember it."""
        self._context.run.journal.append(entry)
        self.groups[GroupKey(entry["machine"], entry["stage"], entry["workload"])].add(entry)
        self._note(entry)

    def tries(self, series: Series) -> Tries:
        """Return the tries of the group that a series belongs to."""
        return self.groups[GroupKey(series.machine, series.stage, series.workload)]

    def first_errors(self, series: Series) -> list[list[str]]:
        """Return the errors of each of a series' trials since the last resume, unless one of those has succeeded."""
        key = series.workload, series.stack
        return [] if self._has_succeeded.get(key) else self._errors[key]

    def is_due(self, trials: Sequence[Trial]) -> bool:
        """Whether a round must run. `trials` are those of its trials that can.

        A round that lacks a result runs again whole: once after each resume, since the cause may have been mended, and
        once after a failure. But the others' time is not spent on a stack that only ever fails.
        """
        if not trials:
            return False
        tries, number = self.tries(trials[0].series), trials[0].round
        succeeded = {name for name, entry in tries.best(number).items() if entry["status"] == "ok"}
        lacking = [(one.series.workload, one.series.stack) for one in trials if one.id not in succeeded]
        recent = [one for one in tries.of(number) if next(iter(one.values()))["resumes"] == self._resumes]
        if not succeeded:
            return not recent
        if not recent:
            return any(self._has_succeeded.get(series, True) for series in lacking)
        failed_tries = sum(any(entry["status"] != "ok" for entry in one.values()) for one in recent)
        can_succeed = any(self._has_succeeded.get(series, False) for series in lacking)
        return failed_tries == 1 and can_succeed and self._context.plan.retries > 0

    def _note(self, entry: Entry) -> None:
        self.last_entry = entry
        if entry["resumes"] == self._resumes:
            series = (entry["workload"], entry["stack"])
            self._has_succeeded[series] = self._has_succeeded.get(series, False) or entry["status"] == "ok"
            if entry["status"] != "ok":
                self._errors[series].append(entry["errors"])
