"""Makes checks from budgets. A budget is the largest overhead that the user allows a stack to have."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from ..common.errors import suggestion
from ..config.value import ConfigValue
from ..model.flags import MIXED_UNITS
from ..report.build import Report
from ..report.model import Results
from .checks import PendingCheck
from .estimates import failed_trials_caveat, overhead_estimate, rate_error, too_few_rounds

# With several instances, a percentile is that of the worst instance, and its name has this prefix.
_WORST = "worst_"
# What divides each kind of name into its parts.
_SEPARATORS = {"workload": " ", "stack": "[/ ]", "metric": " "}


def budget_checks(budgets: ConfigValue, report: Report) -> Iterator[PendingCheck]:
    """Yield a pending check for each workload, metric and stack that a budget matches.

    A budget that matches nothing is refused, since it could never fail.
    """
    if not budgets.value:
        return
    for budget in budgets.each():
        fields = budget.fields(("stack", "workload", "metric", "max_pct"), required=("stack", "max_pct"))
        limit = fields["max_pct"].number(-99, 1e9)
        series = _series_with_a_cost(report.results)
        for position, field in enumerate(("workload", "stack")):
            if field in fields:
                names = list(dict.fromkeys(key[position] for key in series))
                chosen = _matching_names(fields[field], names, field)
                series = [key for key in series if key[position] in chosen]
        metrics = _metrics(fields.get("metric"), report, {workload for workload, __ in series})
        keys = [(workload, metric, stack) for workload, stack in series for metric in metrics.get(workload, ())]
        yield from (_budget_check(report, *key, limit) for key in keys)
        if not keys:
            budget.fail("it fits no metric that has an overhead.")


def without_budget(pending: Iterable[PendingCheck], report: Report) -> list[tuple[str, str]]:
    """The (workload, stack) pairs that no budget matches. The list is empty if there is no budget at all."""
    covered = {(check.key[0], check.key[2]) for check in pending if check.kind == "budget"}
    if not covered:
        return []
    return [key for key in _series_with_a_cost(report.results) if key not in covered]


def _series_with_a_cost(results: Results) -> list[tuple[str, str]]:
    """All (workload, stack) pairs except for the baselines.

    A container or guest that is its own baseline, and that of no other stack, is included: it has an unknown cost.
    """
    in_use = {(workload, baseline) for (workload, stack), baseline in results.baselines.items() if stack != baseline}

    def is_virtualized(key: tuple[str, str]) -> bool:
        stack = results.stacks.get(key)
        return stack is not None and (stack.runtime != "native" or results.hosts[stack.target].is_guest)

    return [
        key
        for key, baseline in results.baselines.items()
        if key[1] != baseline or (key not in in_use and is_virtualized(key))
    ]


def _budget_check(report: Report, workload: str, metric: str, stack: str, limit: float) -> PendingCheck:
    """The check that one overhead is at most `limit` percent."""
    check = PendingCheck("budget", (workload, metric, stack), limit)
    if report.results.baselines[workload, stack] == stack:
        return replace(check, unjudged=("missing", "The run compares it with nothing, so its cost is unknown."))
    # With several instances, a percentile has the prefix of the worst instance.
    row = report.rows.get((workload, metric, stack)) or report.rows.get((workload, _WORST + metric, stack))
    if row is None or row["overhead_pct"] is None:
        return replace(check, unjudged=("missing", "The run has no figure for its overhead."))
    return replace(
        check,
        key=(workload, row["metric"], stack),
        estimate=overhead_estimate(report, row),
        after=row["overhead_pct"],
        unjudged=too_few_rounds(report, row),
        caveat=failed_trials_caveat(report, row),
        rate_error=rate_error(row),
    )


def _metrics(pattern: ConfigValue | None, report: Report, workloads: set[str]) -> dict[str, list[str]]:
    """The names of the metrics that a budget is about, by workload. `pattern` is its field `metric`.

    Without that field they are the headlines, even for a workload whose trials all failed.
    """
    found: dict[str, dict[str, None]] = {}
    rows = report.overheads if pattern else report.headline_rows
    for row in rows:
        if row["workload"] in workloads and row["better"] != "none":
            found.setdefault(row["workload"], {})[row["metric"]] = None
    if not pattern:
        measured = {workload: list(metrics) for workload, metrics in found.items()}
        planned = {workload: [headline] for workload, headline in report.results.headlines.items()}
        return measured | planned
    names = dict.fromkeys(
        each for metrics in found.values() for name in metrics for each in (name, name.removeprefix(_WORST))
    )
    chosen = _matching_names(pattern, list(names), "metric")
    # `_budget_check` finds the worst instance's percentile by the plain name too.
    chosen -= {_WORST + name for name in chosen}
    # A workload that has no samples, or of which the report left out a metric, may well have the wanted one. It gets a
    # check, which then fails as missing.
    unknown = workloads - {row["workload"] for row in report.overheads}
    unknown |= {flag["subject"] for flag in report.results.flags if flag["flag"] == MIXED_UNITS.name}
    return {
        workload: [name for name in names if name in chosen and (name in metrics or _WORST + name in metrics)]
        for workload, metrics in found.items()
    } | dict.fromkeys(unknown, sorted(chosen))


def _matching_names(pattern: ConfigValue, names: list[str], field: str) -> set[str]:
    """The names that one field of a budget matches. Raises LabError if there are none."""
    text = pattern.text()
    chosen = {name for name in names if fnmatchcase(name, text) or _has_parts(name, text, _SEPARATORS[field])}
    if not chosen:
        pattern.fail(f"'{text}' fits no {field} with an overhead. {suggestion(text, names)}")
    return chosen


def _has_parts(name: str, text: str, separator: str) -> bool:
    """Whether a name starts with the first part of `text`, and has its other parts in their order.

    A stack's name has only the axes that its workload uses, so lab1/docker/nat must fit lab1/docker/bind/nat.
    """
    first, *wanted = re.split(separator, text)
    start, *rest = re.split(separator, name)
    for part in rest:
        if wanted and _fits(part, wanted[0]):
            wanted.pop(0)
    return _fits(start, first) and not wanted


def _fits(part: str, pattern: str) -> bool:
    return part == pattern or fnmatchcase(part, pattern)
