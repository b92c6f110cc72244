"""Adaptive rounds: how many more rounds each workload gets, on one machine in its present stage.

The pilot is the first rounds, whose number the plan fixes. Their spread shows how many the wanted precision needs.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...model.plan import Adaptive, Series
from ...model.round_counts import RoundCounts
from ...model.samples import Sample
from ...model.tries import GroupKey
from ...plan.needs import estimated_seconds
from ...stats.overhead import overhead_rows
from ...stats.precision import rounds_after_pilot, rounds_for_pairs, without_stacks_beyond_doubt
from ..context import Context
from .history import History


class Cost(NamedTuple):
    """The seconds that more rounds of a workload take: once to load its data sets again, and for each round."""

    loading: float
    each_round: float

    def of(self, rounds: float) -> float:
        return self.loading + rounds * self.each_round if rounds > 0 else 0

    def rounds_within(self, seconds: float) -> int:
        # The small addition keeps rounding from taking a round from a workload that got all that it asked for.
        return max(math.floor((seconds - self.loading) / self.each_round + 1e-9), 0)


class Rounds:
    """Chooses and remembers the number of rounds of each workload on one machine."""

    def __init__(self, context: Context, machine: str, history: History) -> None:
        self._context = context
        self._machine = machine
        self._history = history
        self._counts = RoundCounts(context.manifest)

    def of(self, series: Series) -> int:
        """Return the number of rounds that a series has so far."""
        return self._counts.of(series.machine, series.stage, series.workload)

    def choose(self, groups: Sequence[Sequence[Series]]) -> None:
        """Choose the number of rounds of each group, whose rounds so far have all run, and store that in run.json.

        A resume chooses again, but never fewer.
        """
        adaptive, resumes = self._context.plan.adaptive, self._context.manifest["resumes"]
        firsts = [group[0] for group in groups if not self._is_chosen(group[0])]
        if not adaptive or not firsts:
            return
        limits = {one: {"precision": self._needed(one, adaptive.precision_pct), "max": adaptive.most} for one in firsts}
        for first, affordable in self._affordable(adaptive, {one: min(limits[one].values()) for one in firsts}).items():
            limits[first]["time_budget"] = affordable
        choices = {}
        for first, by_limit in limits.items():
            limit = min(by_limit, key=by_limit.__getitem__)
            rounds = max(int(by_limit[limit]), self.of(first))
            if rounds > self.of(first):
                why = "for its precision" if limit == "precision" else f"which is all that {limit} allows"
                self._context.show(f"'{first.workload}' gets {rounds} rounds, {why}.")
            key = GroupKey(first.machine, first.stage, first.workload)
            choices[key] = key._asdict() | {"rounds": rounds, "limit": limit, "resumes": resumes}
        with self._context.run.editing() as stored:
            self._counts = RoundCounts(stored)
            self._counts.chosen.update(choices.items())
            stored["rounds"] = list(self._counts.chosen.values())

    def _is_chosen(self, series: Series) -> bool:
        """Whether the number of rounds of a series has been chosen since the last resume."""
        choice = self._counts.chosen.get((series.machine, series.stage, series.workload), {})
        return bool(choice.get("resumes") == self._context.manifest["resumes"])

    def _needed(self, first: Series, precision_pct: float, only_in_doubt: bool = False) -> float:
        """Return how many rounds in all the workload of the series `first` needs to reach the precision.

        With `only_in_doubt`, the stacks whose verdict is already beyond doubt need none.
        """
        plan = self._context.whole_plan
        headline = plan.workload(first).headline
        all_series = [series for series in plan.series if series.workload == first.workload]
        machine_and_stage: dict[str, tuple[str, str]] = {}
        for series in all_series:
            machine_and_stage.setdefault(series.stack, (series.machine, series.stage))
        samples = [
            Sample(
                entry["stack"],
                entry["workload"],
                headline,
                metric["unit"],
                metric["better"],
                metric["value"],
                entry["round"],
            )
            for entry in self._history.tries(first).kept(headline)
            for metric in entry["metrics"]
            if metric["metric"] == headline
        ]
        baselines = {(series.workload, series.stack): series.baseline for series in all_series}
        if only_in_doubt:
            samples = without_stacks_beyond_doubt(samples, baselines, plan.margin_pct)
        # A stack and a baseline on different machines, or in different stages, share no rounds.
        unpaired: set[str] = set()
        for series in all_series:
            if machine_and_stage[series.stack] != machine_and_stage[series.baseline]:
                unpaired |= {series.stack, series.baseline}
        pilot = [sample for sample in samples if (sample.round or 0) <= plan.rounds]
        # Before a resume, the later rounds may have shown that the pilot missed something.
        by_all_rounds = rounds_for_pairs(overhead_rows(samples, baselines, 0, plan.rounds), precision_pct)
        return max(rounds_after_pilot(pilot, baselines, unpaired, precision_pct), by_all_rounds)

    def _affordable(self, adaptive: Adaptive, wanted: Mapping[Series, float]) -> dict[Series, int]:
        """Return how many rounds in all the time budget allows each group, or nothing if there is no budget.

        `wanted` has the rounds that each would get without a budget, by its first series. Comparisons in doubt get
        their time first, and what is left goes to making the others precise.
        """
        if not adaptive.time_budget:
            return {}
        costs = {first: self._cost(first) for first in wanted}
        asked = {first: costs[first].of(rounds - self.of(first)) for first, rounds in wanted.items()}
        asked_for_doubt = {}
        for first in wanted:
            rounds = self._needed(first, adaptive.precision_pct, only_in_doubt=True)
            asked_for_doubt[first] = min(asked[first], costs[first].of(rounds - self.of(first)))
        seconds = self._seconds_left(adaptive.time_budget, len(wanted))
        for_doubt = share_fairly(seconds, asked_for_doubt)
        further = share_fairly(seconds - sum(for_doubt.values()), {one: asked[one] - for_doubt[one] for one in asked})
        return {one: self.of(one) + costs[one].rounds_within(for_doubt[one] + further[one]) for one in wanted}

    def _cost(self, first: Series) -> Cost:
        """Return what more rounds of a group would cost, judged by its rounds so far, with their repeats."""
        entries = self._history.tries(first).entries()
        loading = sum(entry.get("phases", {}).get("load", 0) for entry in entries)
        each_round = (sum(entry["seconds"] for entry in entries) - loading) / self.of(first)
        is_still_loaded = self._context.plan.keeps_data_set and not self._context.plan.reset
        # The journal has whole milliseconds.
        return Cost(0 if is_still_loaded else loading, max(each_round, 0.001))

    def _seconds_left(self, budget: float, group_count: int) -> float:
        """Return the part of the machine's budget that is left for so many groups of the present stage.

        The groups of stages that have yet to run keep the time of their pilots, and an equal share of the rest.
        """
        plan = self._context.whole_plan
        spent = sum(entry["seconds"] for tries in self._history.groups.values() for entry in tries.entries())
        begun = {key.stage for key, tries in self._history.groups.items() if tries.entries()}
        later = [group for group in plan.groups if group[0].machine == self._machine and group[0].stage not in begun]
        pilots = plan.rounds * sum(estimated_seconds(plan, series) for group in later for series in group)
        return max(budget - spent - pilots, 0) * group_count / (group_count + len(later))


def share_fairly(seconds: float, asked: Mapping[Series, float]) -> dict[Series, float]:
    """Share out the seconds equally, but give none more than it has asked for. The others get what it leaves."""
    shares: dict[Series, float] = {}
    for first in sorted(asked, key=asked.__getitem__):
        shares[first] = min(asked[first], seconds / (len(asked) - len(shares)))
        seconds -= shares[first]
    return shares
