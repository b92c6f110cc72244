"""What the user allows a stack to cost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from ..errors import suggestion
from ..plan.place import Given
from ..report.build import Report
from .checks import Claim
from .estimates import lack_of_rounds, overhead_estimate, rate_error

_WORST = "worst_"


def budget_claims(budgets: Given, report: Report) -> Iterator[Claim]:
    """A budget that fits nothing is refused, since it could never fail."""
    results = report.results
    for budget in budgets.each() if budgets.value else ():
        fields = budget.fields(("stack", "workload", "metric", "max_pct"), required=("stack", "max_pct"))
        limit = fields["max_pct"].number(-99, 1e9)
        series = [key for key, baseline in results.baselines.items() if key[1] != baseline]
        for position, field in enumerate(("workload", "stack")):
            if field in fields:
                names = list(dict.fromkeys(key[position] for key in series))
                chosen = _chosen(fields[field], names, f"no {field} with an overhead")
                series = [key for key in series if key[position] in chosen]
        metrics = _metrics(fields.get("metric"), report, {workload for workload, __ in series})
        claims = [(workload, metric, stack) for workload, stack in series for metric in metrics.get(workload, ())]
        yield from (_claim(report, *key, limit) for key in claims)
        if not claims:
            budget.refuse("it fits no metric that has an overhead.")


def _claim(report: Report, workload: str, metric: str, stack: str, limit: float) -> Claim:
    # Several instances have the percentile of their worst.
    row = report.rows.get((workload, metric, stack)) or report.rows.get((workload, _WORST + metric, stack))
    if row is None or row["overhead_pct"] is None:
        return Claim("budget", (workload, metric, stack), limit, lack=("missing", "The run has no overhead for it."))
    claim = Claim("budget", (workload, row["metric"], stack), limit, overhead_estimate(report, row))
    return replace(claim, after=row["overhead_pct"], lack=lack_of_rounds(report, row), rate_error=rate_error(row))


def _metrics(given: Given | None, report: Report, workloads: set[str]) -> dict[str, list[str]]:
    """By workload. Without `given`, the headlines, also of a workload whose trials all failed."""
    found: dict[str, dict[str, None]] = {}
    for row in report.overheads if given else report.leading:
        if row["workload"] in workloads and row["better"] != "none":
            found.setdefault(row["workload"], {})[row["metric"]] = None
    if not given:
        return {name: list(own) for name, own in found.items()} | {n: [m] for n, m in report.results.headlines.items()}
    names = dict.fromkeys(each for own in found.values() for name in own for each in (name, name.removeprefix(_WORST)))
    chosen = _chosen(given, list(names), "no metric")
    # `_claim` finds the worst instance's percentile by the plain name too.
    chosen -= {_WORST + name for name in chosen}
    # Nothing says that a workload without samples lacks the metric.
    failed = workloads - {row["workload"] for row in report.overheads}
    return dict.fromkeys(failed, sorted(chosen)) | {
        workload: [name for name in names if name in chosen and (name in own or _WORST + name in own)]
        for workload, own in found.items()
    }


def _chosen(given: Given, names: list[str], nothing: str) -> set[str]:
    """A name, its first words, or a pattern."""
    text = given.text()
    chosen = {name for name in names if f"{name} ".startswith(f"{text} ") or fnmatchcase(name, text)}
    if not chosen:
        given.refuse(f"'{text}' fits {nothing}. {suggestion(text, names)}")
    return chosen
