"""Chooses which of a choice's costs its finding names. The largest is never left out."""

from __future__ import annotations

from typing import NamedTuple

from ..model import Results
from .choices import Case, Choice
from .wording import distance_from_zero_pct

# A finding names this many costs, or one workload's cost under this many runtimes or on this many targets.
_USUAL_COSTS = 3
_MOST_CONTEXTS = 5
# The suites that run whole programs.
_APPLICATION_SUITES = ("database", "application", "java")


class NamedCosts(NamedTuple):
    """`leads` are one workload's cost under each runtime or on each target, and `others` are further costs."""

    leads: list[Case]
    others: list[Case]


def size_pct(results: Results, case: Case) -> float:
    """Return the overhead that a case's whole interval supports. A start has 0, since its percentage says little."""
    return 0 if results.times_start(case.workload) else distance_from_zero_pct(case.comparison)


def named_costs(results: Results, choice: Choice) -> NamedCosts:
    """Return the costs to name, of a choice that has some. Those of the choice alone come before those with more."""
    by_size = sorted(choice.with_verdict("worse"), key=lambda case: size_pct(results, case), reverse=True)
    plain_first = sorted(by_size, key=lambda case: bool(case.addition))
    leads = _leads(choice, plain_first)
    # Small operations have the largest percentages, and would crowd out a whole program and a start.
    wanted = [
        by_size[0],
        next((case for case in plain_first if _suite(results, case) in _APPLICATION_SUITES), None),
        next((case for case in plain_first if results.times_start(case.workload)), None),
    ]
    others: list[Case] = []
    for case in wanted:
        if case and case not in leads and case not in others:
            others.append(case)
    for case in plain_first:
        is_new = all(case.workload != named.workload for named in (*leads, *others))
        if is_new and len(leads) + len(others) < _USUAL_COSTS:
            others.append(case)
    return NamedCosts(leads, [case for case in plain_first if case in others])


def _leads(choice: Choice, worse: list[Case]) -> list[Case]:
    """Return the first of these costs, and that workload's in other contexts, in the plan's order."""
    first = worse[0]
    by_context: dict[str, Case] = {}
    for case in worse:
        if (case.workload, case.row["metric"], case.addition) == (first.workload, first.row["metric"], first.addition):
            by_context.setdefault(case.context, case)
    largest = list(by_context.values())[:_MOST_CONTEXTS]
    return [case for case in choice.cases if case in largest]


def _suite(results: Results, case: Case) -> str | None:
    suite: str | None = results.workloads.get(case.workload, {}).get("suite")
    return suite
