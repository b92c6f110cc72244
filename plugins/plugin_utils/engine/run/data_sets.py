"""Deletes a machine's data sets once no workload needs them. An attempt loads one when it finds it missing."""

from __future__ import annotations

from collections.abc import Iterable

from ...model.plan import Series, Trial
from ...remote.steps import Steps
from ..context import Context
from ..leases import reserved
from ..trial.attempt import Attempt
from .host_health import HostHealth


class DataSets:
    """Keeps track of the data sets that one worker's rounds have used."""

    def __init__(self, context: Context, health: HostHealth) -> None:
        self._context = context
        self._health = health
        # Maps a target and the key of a data set that it may hold to a trial that used it.
        self._used: dict[tuple[str, str], Trial] = {}

    def note(self, trials: Iterable[Trial]) -> None:
        """Remember the data sets of trials that run."""
        self._used |= {use: trial for trial in trials for use in self._uses(trial.series)}

    def drop_all_but(self, coming: Iterable[Series]) -> Steps[None]:
        """Delete the data sets that none of the coming series needs. A failure is only shown."""
        if not self._used:
            return
        needed = {use for series in coming for use in self._uses(series)}
        for target, key in [use for use in self._used if use not in needed]:
            trial = self._used.pop((target, key))
            if not self._health.was_reachable(trial.series):
                continue
            attempt = Attempt(self._context, trial)
            with reserved(self._context.run, {host.machine for host in self._context.plan.hosts_of(trial.series)}):
                yield from attempt.drop_data([target])
            if errors := attempt.transcript.errors:
                self._context.show(f"  The data set stays until a reset or teardown. {errors[0]}")

    def _uses(self, series: Series) -> list[tuple[str, str]]:
        """Return the target and the data set's key for each instance of a series, if its workload has a data set."""
        data = self._context.plan.workload(series).data
        return [(target, data.key) for target in series.fields.instance_targets] if data else []
