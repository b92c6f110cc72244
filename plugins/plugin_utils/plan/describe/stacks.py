"""The plan's tables of stacks and their baselines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...common.prose import listed
from ...model.plan import Plan, Series

# From this many guests on, those with the same stack and the same baseline share a row.
LEAST_SHARING = 4
ANY_GUEST = "GUEST"

Row = tuple[str, str]


def stack_tables(plan: Plan) -> Iterator[str]:
    """Yield the tables of stacks with their baselines. Workloads in which both are the same share one table."""
    by_workload: dict[str, list[Series]] = {}
    for series in plan.series:
        by_workload.setdefault(series.workload, []).append(series)
    tables: dict[tuple[Row, ...], list[str]] = {}
    for workload, group in by_workload.items():
        tables.setdefault(tuple(_rows(plan, group)), []).append(workload)
    width = max(len(stack) for rows in tables for stack, __ in rows)
    for rows, workloads in tables.items():
        yield from workloads
        yield from (f"    {stack:<{width}}  {comparison}" for stack, comparison in rows)
        yield ""


def _rows(plan: Plan, group: list[Series]) -> Iterator[Row]:
    """Yield the name of each stack of one workload, with the words that say what it is compared with."""
    by_stack = {series.stack: series for series in group}
    in_use = {series.baseline for series in group if series.baseline != series.stack}
    alike: dict[tuple[str, str, bool], list[Series]] = {}
    for series in group:
        names = series.stack, series.baseline
        if plan.hosts[series.fields.target].guest:
            names = _for_any_guest(series.stack, series), _for_any_guest(series.baseline, series)
        alike.setdefault((*names, series.stack in in_use), []).append(series)
    shared = {members[0].stack: (key, members) for key, members in alike.items() if len(members) >= LEAST_SHARING}
    sharing = {series.stack for __, members in shared.values() for series in members}
    for series in group:
        if series.stack in shared:
            (stack, baseline, is_used), members = shared[series.stack]
            remarks = Counter(remark for one in members for remark in _remarks(one, by_stack[one.baseline]))
            counts = [remark if count == len(members) else f"{count} {remark}" for remark, count in remarks.items()]
            yield stack, ", ".join([_comparison(stack, baseline, is_used), _for_guests(plan, members), *counts])
        elif series.stack not in sharing:
            comparison = _comparison(series.stack, series.baseline, series.stack in in_use)
            yield series.stack, ", ".join([comparison, *_remarks(series, by_stack[series.baseline])])


def _for_any_guest(stack: str, series: Series) -> str:
    """Return a stack's name with ANY_GUEST in place of the series' target, if the stack is on that target."""
    target, slash, rest = stack.partition("/")
    return f"{ANY_GUEST}{slash}{rest}" if target == series.fields.target else stack


def _for_guests(plan: Plan, members: list[Series]) -> str:
    """Return the words that say which guests ANY_GUEST stands for in one row."""
    names = [series.fields.target for series in members]
    if len(names) == sum(bool(host.guest) and host.is_target for host in plan.hosts.values()):
        return f"for all {len(names)} guests"
    return f"for {listed(names, most=len(names))}"


def _comparison(stack: str, baseline: str, is_used: bool) -> str:
    """Return what a stack is compared with. `is_used` says that it is another stack's baseline."""
    if stack != baseline:
        return f"against {baseline}"
    return "baseline" if is_used else "compared with nothing"


def _remarks(series: Series, baseline: Series) -> Iterator[str]:
    """Yield the ways in which a baseline is less like its stack than a reader would expect."""
    if baseline.machine != series.machine:
        yield "on another machine"
    elif baseline.stage != series.stage:
        yield "in another stage"
    if not series.fields.placement and baseline.fields.client != series.fields.client:
        yield "with another client"
    if baseline.fields.instances != series.fields.instances:
        yield "with other instances"
