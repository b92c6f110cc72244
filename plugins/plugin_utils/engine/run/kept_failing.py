"""Leaves the rest of a stack's trials for a resume once its first ones have failed in the same way."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...common.prose import listed
from ...model import flags
from ...model.plan import LINUX, Series
from ..context import Context
from .history import History
from .host_health import HostHealth

# So many trials with the same error, and none that succeeded, show that it is no accident.
LEAST_FAILURES = 2


class KeptFailing:
    """The series that one worker has given up."""

    def __init__(self, context: Context, history: History, health: HostHealth) -> None:
        self._context = context
        self._history = history
        self._health = health
        self._given_up: set[Series] = set()

    def __contains__(self, series: Series) -> bool:
        return series in self._given_up

    def review(self, group: Sequence[Series]) -> bool:
        """Give up those of one workload's series that keep failing, and return whether there are any new ones.

        That is a series whose first trials have one error. It is also all of them if each has failed with that error,
        even only once. A host that does not answer is left to HostHealth.
        """
        errors = {series: self._history.first_errors(series) for series in group}
        candidates = [series for series in group if errors[series] and self._health.was_reachable(series)]
        hopeless = {series for series in candidates if _is_one_error(errors[series])}
        if len(candidates) == len(group) and _is_one_error([trial for series in group for trial in errors[series]]):
            hopeless = set(group)
        if hopeless <= self._given_up:
            return False
        self._given_up |= hopeless
        self._record([series for series in group if series in self._given_up], len(group))
        return True

    def _record(self, given_up: Sequence[Series], group_size: int) -> None:
        """Tell the user, and the report, which series of a group are left."""
        first = given_up[0]
        subject = f"{first.workload} on {first.machine}" + ("" if first.stage == LINUX else f" in {first.stage}")
        where = "every stack" if len(given_up) == group_size > 1 else listed([series.stack for series in given_up])
        detail = f"'{first.workload}' keeps failing on {where}, so the rest of those trials is left for a resume."
        flag = flags.KEPT_FAILING.about(subject, detail)
        with self._context.run.editing() as manifest:
            if flag not in manifest["flags"]:
                self._context.show(detail)
                manifest["flags"] = [*flags.KEPT_FAILING.removed_from(manifest["flags"], [subject]), flag]


def _is_one_error(trials: Sequence[Sequence[str]]) -> bool:
    """Whether there are enough trials, and all of their attempts had the same error, apart from numbers and ids."""
    kinds = {re.sub(r"[0-9a-f]*[0-9][0-9a-f]*|\b[0-9a-f]{6,}\b", "N", error) for errors in trials for error in errors}
    return len(trials) >= LEAST_FAILURES and len(kinds) == 1
