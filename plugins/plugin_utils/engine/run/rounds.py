"""Adaptive rounds: how many more rounds a workload gets, on one machine in its present stage.

The pilot is the first rounds, whose number the plan fixes. Their spread shows how many the wanted precision needs.
"""

from __future__ import annotations

import math
from collections import Counter
from functools import cached_property

from ...model.journal import Entry
from ...model.plan import Series, Trial, shuffled_trials
from ...model.round_counts import RoundCounts
from ...model.samples import Sample
from ...plan.needs import estimated_seconds
from ...stats.overhead import overhead_rows
from ...stats.precision import rounds_after_pilot, rounds_for_pairs
from ..context import Context


class Rounds:
    """Chooses and remembers the number of rounds of each workload on one machine."""

    def __init__(self, context: Context, machine: str) -> None:
        self._context = context
        self._machine = machine
        self._counts = RoundCounts(context.manifest)

    def of(self, series: Series) -> int:
        """Return the number of rounds that a series has so far."""
        return self._counts.of(series.machine, series.stage, series.workload)

    def note(self, entry: Entry) -> None:
        """Remember a trial's entry. Call it before the entry is in the journal, or it could be counted twice."""
        if self._context.plan.adaptive:
            self._entries.setdefault((entry["stage"], entry["workload"]), []).append(entry)

    def more(self, group: list[Series]) -> list[Trial]:
        """Choose a workload's number of rounds, store it in run.json, and return the trials that this adds.

        `group` is the workload's series, whose trials so far have all been run. A resume chooses again, but never
        fewer.
        """
        adaptive = self._context.plan.adaptive
        manifest = self._context.manifest
        first = group[0]
        key = (first.machine, first.stage, first.workload)
        if not adaptive or self._counts.chosen.get(key, {}).get("resumes") == manifest["resumes"]:
            return []
        rounds_so_far = self.of(first)
        limits = {"precision": self._needed(first, adaptive.precision_pct), "max": adaptive.most}
        if adaptive.time_budget:
            limits["time_budget"] = rounds_so_far + self._affordable(first, adaptive.time_budget)
        limit = min(limits, key=limits.__getitem__)
        rounds = max(int(limits[limit]), rounds_so_far)
        choice = dict(zip(("machine", "stage", "workload"), key, strict=True))
        with self._context.run.editing() as stored:
            self._counts = RoundCounts(stored)
            self._counts.chosen[key] = choice | {"rounds": rounds, "limit": limit, "resumes": manifest["resumes"]}
            stored["rounds"] = list(self._counts.chosen.values())
        if rounds > rounds_so_far:
            why = "for its precision" if limit == "precision" else f"which is all that {limit} allows"
            self._context.show(f"'{first.workload}' gets {rounds} rounds, {why}.")
        return list(shuffled_trials(group, manifest["seed"], range(rounds_so_far + 1, rounds + 1)))

    @cached_property
    def _entries(self) -> dict[tuple[str, str], list[Entry]]:
        """The machine's entries in the journal, by stage and workload."""
        entries: dict[tuple[str, str], list[Entry]] = {}
        for entry in self._context.run.journal:
            if entry["machine"] == self._machine:
                entries.setdefault((entry["stage"], entry["workload"]), []).append(entry)
        return entries

    def _needed(self, first: Series, precision_pct: float) -> float:
        """Return how many rounds in all the workload of the series `first` needs to reach the precision."""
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
            for entry in self._entries.get((first.stage, first.workload), ())
            for metric in entry["metrics"]
            if metric["metric"] == headline
        ]
        baselines = {(series.workload, series.stack): series.baseline for series in all_series}
        # A stack and a baseline on different machines, or in different stages, share no rounds.
        unpaired: set[str] = set()
        for series in all_series:
            if machine_and_stage[series.stack] != machine_and_stage[series.baseline]:
                unpaired |= {series.stack, series.baseline}
        pilot = [sample for sample in samples if (sample.round or 0) <= plan.rounds]
        # Before a resume, the later rounds may have shown that the pilot missed something.
        by_all_rounds = rounds_for_pairs(overhead_rows(samples, baselines, 0, plan.rounds), precision_pct)
        return max(rounds_after_pilot(pilot, baselines, unpaired, precision_pct), by_all_rounds)

    def _affordable(self, first: Series, budget: float) -> float:
        """Return how many more rounds the time budget allows the workload of the series `first`.

        The time that the pilots leave is shared equally among the workloads that have yet to choose. Otherwise the
        first would take all of it.
        """
        plan = self._context.whole_plan
        pilot_seconds: Counter[tuple[str, str]] = Counter()
        for series in plan.series:
            if series.machine == self._machine:
                pilot_seconds[series.stage, series.workload] += math.ceil(plan.rounds * estimated_seconds(plan, series))
        spent = sum(entry["seconds"] for entries in self._entries.values() for entry in entries)
        left = budget - spent - sum(seconds for key, seconds in pilot_seconds.items() if key not in self._entries)
        resumes = self._context.manifest["resumes"]
        undecided = [
            key for key in pilot_seconds if self._counts.chosen.get((self._machine, *key), {}).get("resumes") != resumes
        ]
        workload_entries = self._entries.get((first.stage, first.workload), ())
        taken = sum(entry["seconds"] - entry["phases"].get("load", 0) for entry in workload_entries)
        if not taken:
            return 0
        seconds_per_round = taken / self.of(first)
        return max(left, 0) / len(undecided) // seconds_per_round
