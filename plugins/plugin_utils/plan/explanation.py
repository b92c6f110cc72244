"""Makes the plan of an explanation from the plan of the run that it explains. docs/explain.md has the method."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace

from ..common.errors import LabError
from ..config.value import ConfigValue
from ..model.explanation import Mechanism, Question, Removal, WorseHeadline
from ..model.plan import NATIVE, Host, Plan, Series, Stack
from ..runtimes import runtime_specs
from .feasibility import check_stack
from .guest_copies import GuestCopy, compared_guest
from .inventory.hosts import Inventory
from .turns import with_turns

# An explanation's trials may take this share of the time that the run's trials took, and at least so many seconds.
SHARE_OF_RUN = 0.7
LEAST_SECONDS = 60
# It has at least so many rounds however long they take, since fewer would seldom show a cause.
LEAST_ROUNDS = 6
MOST_ROUNDS = 30

# The series of a plan, by workload and stack.
SeriesTable = dict[tuple[str, str], Series]


def questions_about(
    plan: Plan, worse: Sequence[WorseHeadline], copies: Sequence[GuestCopy], inventory: Inventory
) -> dict[Question, list[Stack]]:
    """Return a question for each of these headlines of a plan, with the stack of each of its removals."""
    planned = {(series.workload, series.stack): series for series in plan.series}
    questions = {}
    for headline in worse:
        series = planned[headline.workload, headline.stack]
        baseline = planned[series.workload, series.baseline].fields
        found = [
            (mechanism, stack)
            for mechanism, stack in _runtime_removals(plan, series, headline, inventory)
            if _baseline_lacks(headline, series.fields, stack, baseline)
        ]
        found += _guest_removals(plan, series, copies)
        removals = [Removal(mechanism, stack.name) for mechanism, stack in found]
        questions[Question(series.workload, series.stack, series.baseline, removals)] = [one for __, one in found]
    return questions


def explanation_plan(
    plan: Plan,
    worse: Sequence[WorseHeadline],
    questions: Mapping[Question, Sequence[Stack]],
    copies: Sequence[Host],
) -> Plan:
    """Return the plan that measures each question's stack, its baseline and its removals. `with_rounds` must follow.

    `copies` are the copies of guests that some removals run in.
    """
    series = _series(plan, questions)
    workloads = [workload for workload in plan.workloads if any(key[0] == workload.name for key in series)]
    whole = replace(
        plan,
        name=f"explain {plan.name}",
        workloads=workloads,
        series=[replace(one, takes_turns=False) for one in series.values()],
        hosts=plan.hosts | {copy.name: copy for copy in copies},
        scripts={workload.benchmark: plan.scripts[workload.benchmark] for workload in workloads},
        questions=list(questions),
        adaptive=None,
        notes=[f"{copy.name} is a copy of a guest, made for this run and removed at its end." for copy in copies],
        flags=[],
    )
    # A cost is explained by the method that found it.
    in_turns = {headline.workload for headline in worse if headline.took_turns}
    chosen = [one if one.workload in in_turns else replace(one, takes_turns=False) for one in with_turns(whole).series]
    return _without_unused_hosts(replace(whole, series=chosen))


def with_rounds(plan: Plan, worse: Sequence[WorseHeadline], run_seconds: float, rounds: int | None) -> Plan:
    """Return an explanation's plan with the user's `rounds`, or else with as many as its share of the time allows."""
    if rounds is None:
        trial_seconds = {headline.workload: headline.trial_seconds for headline in worse}
        round_seconds = math.fsum(trial_seconds[series.workload] for series in plan.series)
        affordable = max(SHARE_OF_RUN * run_seconds, LEAST_SECONDS) / max(round_seconds, 0.001)
        rounds = max(min(math.floor(affordable), MOST_ROUNDS), LEAST_ROUNDS, plan.boots)
    return replace(plan, rounds=rounds, boots=min(plan.boots, rounds))


def _runtime_removals(
    plan: Plan, series: Series, headline: WorseHeadline, inventory: Inventory
) -> Iterator[tuple[Mechanism, Stack]]:
    """Yield the removals of a series' runtime, except those that leave a stack which the planner would refuse."""
    workload, runtime = plan.workload(series), runtime_specs()[series.fields.runtime]
    for mechanism, stack in runtime.removals(series.fields, workload, headline.observed, headline.environment):
        try:
            check_stack(plan.hosts, inventory, workload, stack, ConfigValue(None, "explain"))
        except LabError:
            continue
        yield mechanism, stack


def _baseline_lacks(headline: WorseHeadline, stack: Stack, removed: Stack, baseline: Stack) -> bool:
    """Whether the baseline lacks the mechanism in which a stack and `removed` differ.

    If both have it, removing it from one would save time, although it is no cause of the difference between them.
    """
    if baseline.runtime == NATIVE:
        return True
    if removed.without:
        # Every container has a cgroup, which is therefore not among the observations.
        return bool(headline.observed.get(removed.without)) and not headline.baseline_observed.get(removed.without)
    changed = [name for name, value in asdict(removed).items() if value != getattr(stack, name)]
    if changed == ["storage"]:
        return baseline.storage != stack.storage
    return all(getattr(baseline, name) == getattr(removed, name) for name in changed)


def _guest_removals(plan: Plan, series: Series, copies: Sequence[GuestCopy]) -> Iterator[tuple[Mechanism, Stack]]:
    """Yield the series' stack in each copy of its guest, unless its baseline is in a guest like that too."""
    for copy in copies:
        if copy.original == compared_guest(plan, series.workload, series.stack):
            yield copy.mechanism, replace(series.fields, target=copy.name)


def _series(plan: Plan, questions: Mapping[Question, Sequence[Stack]]) -> SeriesTable:
    """Return the series that the questions need. A stack that several of them share is measured once."""
    planned = {(series.workload, series.stack): series for series in plan.series}
    asked = {question: stacks for question, stacks in questions.items() if stacks}
    table: SeriesTable = {}
    for question in asked:
        baseline = planned[question.workload, question.baseline]
        table[question.workload, question.baseline] = replace(baseline, baseline=baseline.stack)
    for question, stacks in asked.items():
        own = table[question.workload, question.stack] = planned[question.workload, question.stack]
        for stack in stacks:
            table.setdefault((question.workload, stack.name), replace(own, stack=stack.name, fields=stack))
    return table


def _without_unused_hosts(plan: Plan) -> Plan:
    """Return the plan with only the hosts and the stages that its series need."""
    used = {host.name for series in plan.series for host in plan.hosts_of(series)}
    used |= {series.cpus_like for series in plan.series if series.cpus_like}
    hosts: dict[str, Host] = {name: host for name, host in plan.hosts.items() if name in used}
    alternating = {
        machine: [stage for stage in stages if plan.has_stage(machine, stage)]
        for machine, stages in plan.alternating.items()
    }
    uses_cluster = any(runtime_specs()[name].uses_cluster for name in plan.runtimes)
    return replace(
        plan,
        hosts=hosts,
        monitors={name: monitor for name, monitor in plan.monitors.items() if name in hosts},
        alternating={machine: stages for machine, stages in alternating.items() if len(stages) > 1},
        may_reboot=[name for name in plan.may_reboot if name in hosts],
        cluster=plan.cluster if uses_cluster else None,
    )
