"""Adaptive rounds: how many more rounds each workload gets, on one machine.

The pilot is the first rounds, whose number the plan fixes. Their spread shows how many the wanted precision needs.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...model.plan import Adaptive, Series
from ...model.round_counts import RoundCounts
from ...model.samples import Sample
from ...model.tries import GroupKey, Tries
from ...plan.needs import estimated_boot_seconds, estimated_seconds
from ...stats.overhead import uncorrected_rows
from ...stats.precision import is_beyond_doubt, rounds_for_rows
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


class Demand(NamedTuple):
    """The rounds that a workload has, and those that it needs in all: for every comparison, and for those in doubt."""

    rounds: int
    needed: float
    needed_for_doubt: float
    cost: Cost

    def seconds_for(self, total_rounds: float) -> float:
        """Return the seconds that it would take to get to so many rounds."""
        return self.cost.of(total_rounds - self.rounds)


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

        The groups of one workload, which are those of several stages, get the same number. A resume chooses again, but
        never fewer.
        """
        adaptive, resumes = self._context.plan.adaptive, self._context.manifest["resumes"]
        firsts: dict[str, list[Series]] = {}
        for group in groups:
            if not self._is_chosen(group[0]):
                firsts.setdefault(group[0].workload, []).append(group[0])
        if not adaptive or not firsts:
            return
        demands = {workload: self._demand(of_stages, adaptive) for workload, of_stages in firsts.items()}
        affordable = self._affordable(adaptive, demands)
        choices = {}
        for workload, demand in demands.items():
            limits = {
                "precision": demand.needed,
                "max": adaptive.most,
                "time_budget": affordable.get(workload, math.inf),
            }
            limit = min(limits, key=limits.__getitem__)
            rounds = max(int(limits[limit]), demand.rounds)
            if rounds > demand.rounds:
                why = "for its precision" if limit == "precision" else f"which is all that {limit} allows"
                self._context.show(f"'{workload}' gets {rounds} rounds, {why}.")
            for first in firsts[workload]:
                key = GroupKey(first.machine, first.stage, workload)
                choices[key] = key._asdict() | {"rounds": rounds, "limit": limit, "resumes": resumes}
        with self._context.run.editing() as stored:
            self._counts = RoundCounts(stored)
            self._counts.chosen.update(choices.items())
            stored["rounds"] = list(self._counts.chosen.values())

    def _is_chosen(self, series: Series) -> bool:
        """Whether the number of rounds of a series has been chosen since the last resume."""
        choice = self._counts.chosen.get((series.machine, series.stage, series.workload), {})
        return bool(choice.get("resumes") == self._context.manifest["resumes"])

    def _demand(self, firsts: Sequence[Series], adaptive: Adaptive) -> Demand:
        """Return what one workload asks for. `firsts` has the first series of its group in each stage."""
        plan = self._context.whole_plan
        workload = plan.workload(firsts[0])
        samples = [sample for first in firsts for sample in _samples(self._history.tries(first), workload.headline)]
        baselines = {(one.workload, one.stack): one.baseline for one in plan.series if one.workload == workload.name}
        # After a resume, the rounds beyond the pilot may have shown that it missed something.
        rows = uncorrected_rows(samples, baselines, plan.margin_pct, plan.rounds)
        in_doubt = [row for row in rows if not is_beyond_doubt(row, plan.margin_pct)]
        return Demand(
            rounds=max(map(self.of, firsts)),
            needed=rounds_for_rows(rows, adaptive.precision_pct),
            needed_for_doubt=rounds_for_rows(in_doubt, adaptive.precision_pct),
            cost=self._cost(firsts),
        )

    def _affordable(self, adaptive: Adaptive, demands: Mapping[str, Demand]) -> dict[str, int]:
        """Return how many rounds in all the time budget allows each workload, or nothing if there is no budget.

        Comparisons in doubt get their time first, and what is left goes to making the others precise.
        """
        if not adaptive.time_budget:
            return {}
        asked = {name: one.seconds_for(min(one.needed, adaptive.most)) for name, one in demands.items()}
        in_doubt = {name: one.seconds_for(min(one.needed_for_doubt, adaptive.most)) for name, one in demands.items()}
        seconds = self._seconds_left(adaptive.time_budget, len(demands))
        for_doubt = share_fairly(seconds, in_doubt)
        further = share_fairly(seconds - sum(for_doubt.values()), {one: asked[one] - for_doubt[one] for one in asked})
        return {
            name: one.rounds + one.cost.rounds_within(for_doubt[name] + further[name]) for name, one in demands.items()
        }

    def _cost(self, firsts: Sequence[Series]) -> Cost:
        """Return what more rounds of a workload would cost, judged by its rounds so far, with their repeats."""
        plan = self._context.whole_plan
        entries = [entry for first in firsts for entry in self._history.tries(first).entries()]
        rounds = max(map(self.of, firsts))
        loading = sum(entry.get("phases", {}).get("load", 0) for entry in entries)
        # The journal has whole milliseconds.
        each_round = max((sum(entry["seconds"] for entry in entries) - loading) / rounds, 0.001)
        if self._context.plan.keeps_data_set and not plan.reset:
            loading = 0
        boots = plan.boots_on(self._machine)
        if boots == 1:
            return Cost(loading, each_round)
        # Further rounds need further boots, and each of those loads the data sets again.
        restarts = estimated_boot_seconds(plan, self._machine) * boots / plan.rounds
        return Cost(0, each_round + loading / rounds + restarts)

    def _seconds_left(self, budget: float, workload_count: int) -> float:
        """Return the part of the machine's budget that is left for so many workloads.

        The groups of stages that have yet to run keep the time of their pilots, and an equal share of the rest.
        """
        plan = self._context.whole_plan
        spent = sum(entry["seconds"] for tries in self._history.groups.values() for entry in tries.entries())
        spent += (plan.boots_on(self._machine) - 1) * estimated_boot_seconds(plan, self._machine)
        begun = {key.stage for key, tries in self._history.groups.items() if tries.entries()}
        later = [group for group in plan.groups if group[0].machine == self._machine and group[0].stage not in begun]
        pilots = plan.rounds * sum(estimated_seconds(plan, series) for group in later for series in group)
        return max(budget - spent - pilots, 0) * workload_count / (workload_count + len(later))


def _samples(tries: Tries, headline: str) -> Iterator[Sample]:
    """Yield the headline's sample of each trial that counts."""
    for entry in tries.kept(headline):
        for metric in entry["metrics"]:
            if metric["metric"] == headline:
                yield Sample(
                    stack=entry["stack"],
                    workload=entry["workload"],
                    metric=headline,
                    unit=metric["unit"],
                    better=metric["better"],
                    value=metric["value"],
                    round=entry["round"],
                    stage=entry["stage"],
                    boot=entry.get("boot"),
                    guest_boot=entry.get("guest_boot"),
                )


def share_fairly(seconds: float, asked: Mapping[str, float]) -> dict[str, float]:
    """Share out the seconds equally, but give none more than it has asked for. The others get what it leaves."""
    shares: dict[str, float] = {}
    for name in sorted(asked, key=asked.__getitem__):
        shares[name] = min(asked[name], seconds / (len(asked) - len(shares)))
        seconds -= shares[name]
    return shares
