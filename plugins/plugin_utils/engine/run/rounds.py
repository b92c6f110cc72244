"""The rounds that a workload gets after its pilot, on one machine in its present stage."""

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
    def __init__(self, context: Context, machine: str) -> None:
        self._context = context
        self._machine = machine
        self._counts = RoundCounts(context.manifest)

    def of(self, series: Series) -> int:
        return self._counts.of(series.machine, series.stage, series.workload)

    def note(self, entry: Entry) -> None:
        """Call it before the entry is in the journal."""
        if self._context.plan.adaptive:
            self._entries.setdefault((entry["stage"], entry["workload"]), []).append(entry)

    def more(self, group: list[Series]) -> list[Trial]:
        """For the series of one workload, whose trials so far are settled. A resume chooses anew, but never fewer."""
        adaptive, manifest, first = self._context.plan.adaptive, self._context.manifest, group[0]
        key = (first.machine, first.stage, first.workload)
        if not adaptive or self._counts.chosen.get(key, {}).get("resumes") == manifest["resumes"]:
            return []
        had, needed = self.of(first), self._needed(first, adaptive.precision_pct)
        limits = {"precision": needed, "max": adaptive.most}
        if adaptive.time_budget:
            limits["time_budget"] = had + self._affordable(first, adaptive.time_budget)
        limit = min(limits, key=limits.__getitem__)
        rounds = max(int(limits[limit]), had)
        choice = dict(zip(("machine", "stage", "workload"), key, strict=True))
        with self._context.run.editing() as stored:
            self._counts = RoundCounts(stored)
            self._counts.chosen[key] = choice | {"rounds": rounds, "limit": limit, "resumes": manifest["resumes"]}
            stored["rounds"] = list(self._counts.chosen.values())
        if rounds > had:
            why = "for its precision" if limit == "precision" else f"which is all that {limit} allows"
            self._context.show(f"'{first.workload}' gets {rounds} rounds, {why}.")
        return list(shuffled_trials(group, manifest["seed"], range(had + 1, rounds + 1)))

    @cached_property
    def _entries(self) -> dict[tuple[str, str], list[Entry]]:
        entries: dict[tuple[str, str], list[Entry]] = {}
        for entry in (entry for entry in self._context.run.journal if entry["machine"] == self._machine):
            entries.setdefault((entry["stage"], entry["workload"]), []).append(entry)
        return entries

    def _needed(self, first: Series, precision_pct: float) -> float:
        plan = self._context.whole_plan
        headline, everywhere = plan.workload(first).headline, [s for s in plan.series if s.workload == first.workload]
        places: dict[str, tuple[str, str]] = {}
        for series in everywhere:
            places.setdefault(series.stack, (series.machine, series.stage))
        apart = (series for series in everywhere if places[series.stack] != places[series.baseline])
        samples = [
            Sample(e["stack"], e["workload"], headline, m["unit"], m["better"], m["value"], e["round"])
            for e in self._entries.get((first.stage, first.workload), ())
            for m in e["metrics"]
            if m["metric"] == headline
        ]
        baselines = {(series.workload, series.stack): series.baseline for series in everywhere}
        unpaired = {name for series in apart for name in (series.stack, series.baseline)}
        pilot = [sample for sample in samples if (sample.round or 0) <= plan.rounds]
        # Before a resume, the later rounds may have shown that the pilot missed something.
        by_all = rounds_for_pairs(overhead_rows(samples, baselines, 0, plan.rounds), precision_pct)
        return max(rounds_after_pilot(pilot, baselines, unpaired, precision_pct), by_all)

    def _affordable(self, first: Series, budget: float) -> float:
        """What the pilots leave is shared among the workloads that have yet to choose, or the first would take all."""
        plan, own = self._context.whole_plan, (first.stage, first.workload)
        pilots: Counter[tuple[str, str]] = Counter()
        for series in (series for series in plan.series if series.machine == self._machine):
            pilots[series.stage, series.workload] += math.ceil(plan.rounds * estimated_seconds(plan, series))
        spent = sum(entry["seconds"] for entries in self._entries.values() for entry in entries)
        left = budget - spent - sum(seconds for key, seconds in pilots.items() if key not in self._entries)
        resumes = self._context.manifest["resumes"]
        waiting = [k for k in pilots if self._counts.chosen.get((self._machine, *k), {}).get("resumes") != resumes]
        taken = sum(entry["seconds"] - entry["phases"].get("load", 0) for entry in self._entries.get(own, ()))
        return max(left, 0) / len(waiting) // (taken / self.of(first)) if taken else 0
