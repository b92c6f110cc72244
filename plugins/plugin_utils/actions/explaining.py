"""The run that the playbook explain was asked about, for the action plugins `explain` and `plan`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property

from ..engine.run import lifecycle
from ..model.explanation import EXPLANATIONS_DIR, Question
from ..model.plan import Plan, Stack
from ..model.run_directory import RunDirectory
from ..plan.explanation import explanation_plan, questions_about, with_rounds
from ..plan.guest_copies import COPIES_GROUP, GuestCopy, guest_copies
from ..plan.inventory.hosts import Inventory
from ..report.build import build_report, read_results
from ..report.read.explanation import explained_run, worse_headlines


class RunToExplain:
    """A measured run, and its headlines that are `worse`. An explanation stands for the run that it explains."""

    def __init__(self, run: RunDirectory) -> None:
        self.run = explained_run(run) or run
        self.manifest = lifecycle.resumable_manifest(self.run, "explain")
        report = build_report(*read_results(self.run))
        self.worse = worse_headlines(self.run, report.results, report.headline_rows)
        self.results_dir = self.run.path / EXPLANATIONS_DIR

    @cached_property
    def stored_plan(self) -> Plan:
        return Plan.from_json(self.manifest["plan"])

    def copies(self, own_inventory: Inventory) -> list[GuestCopy]:
        """Return the copies of guests that the explanation needs."""
        return guest_copies(self.stored_plan, self.worse, own_inventory)

    def questions(self, own_inventory: Inventory) -> dict[Question, list[Stack]]:
        """Return a question for each headline that is `worse`, with the stacks of its removals."""
        return questions_about(self.stored_plan, self.worse, self.copies(own_inventory), own_inventory)

    def plan(self, run_plan: Plan, own_inventory: Inventory, inventory: Inventory, rounds: int | None) -> Plan:
        """Return the explanation's plan. `run_plan` is the run's, made anew, and `inventory` has the copies too."""
        copies = [copy.as_host(run_plan, inventory) for copy in self.copies(own_inventory)]
        plan = explanation_plan(run_plan, self.worse, self.questions(own_inventory), copies)
        run_seconds = math.fsum(entry["seconds"] for __, entry in self.run.journal.numbered())
        return with_rounds(plan, self.worse, run_seconds, rounds)


def without_copies(groups: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """Return an inventory's groups as the user wrote them, without the copies that the playbook explain has added."""
    copies = set(groups.get(COPIES_GROUP, ()))
    return {name: [host for host in hosts if host not in copies] for name, hosts in groups.items()}
