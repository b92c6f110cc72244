"""What the user allows a stack to cost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from ..common.errors import suggestion
from ..config.value import ConfigValue
from ..report.build import Report
from ..report.model import Results
from .checks import Claim
from .estimates import doubt_of_failures, lack_of_rounds, overhead_estimate, rate_error

_WORST = "worst_"
# What divides each kind of name into its parts.
_SEPARATORS = {"workload": " ", "stack": "[/ ]", "metric": " "}


def budget_claims(budgets: ConfigValue, report: Report) -> Iterator[Claim]:
    """A budget that fits nothing is refused, since it could never fail."""
    for budget in budgets.each() if budgets.value else ():
        fields = budget.fields(("stack", "workload", "metric", "max_pct"), required=("stack", "max_pct"))
        limit = fields["max_pct"].number(-99, 1e9)
        series = _series_with_a_cost(report.results)
        for position, field in enumerate(("workload", "stack")):
            if field in fields:
                names = list(dict.fromkeys(key[position] for key in series))
                chosen = _chosen(fields[field], names, field)
                series = [key for key in series if key[position] in chosen]
        metrics = _metrics(fields.get("metric"), report, {workload for workload, __ in series})
        claims = [(workload, metric, stack) for workload, stack in series for metric in metrics.get(workload, ())]
        yield from (_claim(report, *key, limit) for key in claims)
        if not claims:
            budget.fail("it fits no metric that has an overhead.")


def without_budget(claims: Iterable[Claim], report: Report) -> list[tuple[str, str]]:
    """The workloads and stacks that no budget is about. Empty if there is no budget at all."""
    covered = {(claim.key[0], claim.key[2]) for claim in claims if claim.kind == "budget"}
    return [key for key in _series_with_a_cost(report.results) if key not in covered] if covered else []


def _series_with_a_cost(results: Results) -> list[tuple[str, str]]:
    """All workloads and stacks but the baselines. A container or guest that is compared with nothing is no baseline."""
    in_use = {(workload, baseline) for (workload, stack), baseline in results.baselines.items() if stack != baseline}

    def is_virtualized(key: tuple[str, str]) -> bool:
        stack = results.stacks.get(key)
        return stack is not None and (stack.runtime != "native" or results.hosts[stack.target].is_guest)

    return [
        key
        for key, baseline in results.baselines.items()
        if key[1] != baseline or (key not in in_use and is_virtualized(key))
    ]


def _claim(report: Report, workload: str, metric: str, stack: str, limit: float) -> Claim:
    claim = Claim("budget", (workload, metric, stack), limit)
    if report.results.baselines[workload, stack] == stack:
        return replace(claim, lack=("missing", "The run compares it with nothing, so its cost is unknown."))
    # Several instances have the percentile of their worst.
    row = report.rows.get((workload, metric, stack)) or report.rows.get((workload, _WORST + metric, stack))
    if row is None or row["overhead_pct"] is None:
        return replace(claim, lack=("missing", "The run has no overhead for it."))
    return replace(
        claim,
        key=(workload, row["metric"], stack),
        estimate=overhead_estimate(report, row),
        after=row["overhead_pct"],
        lack=lack_of_rounds(report, row),
        doubt=doubt_of_failures(report, row),
        rate_error=rate_error(row),
    )


def _metrics(given: ConfigValue | None, report: Report, workloads: set[str]) -> dict[str, list[str]]:
    """By workload. Without `given`, the headlines, also of a workload whose trials all failed."""
    found: dict[str, dict[str, None]] = {}
    for row in report.overheads if given else report.headline_rows:
        if row["workload"] in workloads and row["better"] != "none":
            found.setdefault(row["workload"], {})[row["metric"]] = None
    if not given:
        return {name: list(own) for name, own in found.items()} | {n: [m] for n, m in report.results.headlines.items()}
    names = dict.fromkeys(each for own in found.values() for name in own for each in (name, name.removeprefix(_WORST)))
    chosen = _chosen(given, list(names), "metric")
    # `_claim` finds the worst instance's percentile by the plain name too.
    chosen -= {_WORST + name for name in chosen}
    # Nothing says that a workload lacks the metric, if it has no samples or the report left out one of its metrics.
    unknown = workloads - {row["workload"] for row in report.overheads}
    unknown |= {flag["subject"] for flag in report.results.flags if flag["flag"] == "mixed_units"}
    return {
        workload: [name for name in names if name in chosen and (name in own or _WORST + name in own)]
        for workload, own in found.items()
    } | dict.fromkeys(unknown, sorted(chosen))


def _chosen(given: ConfigValue, names: list[str], field: str) -> set[str]:
    """The names that one field of a budget is about."""
    text = given.text()
    chosen = {name for name in names if fnmatchcase(name, text) or _has_parts(name, text, _SEPARATORS[field])}
    if not chosen:
        given.fail(f"'{text}' fits no {field} with an overhead. {suggestion(text, names)}")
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
