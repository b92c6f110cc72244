"""What report.prom and report.tex have in common: the headlines that they show."""

from __future__ import annotations

from typing import NamedTuple

from ...stats.overhead import Row
from ...stats.verdicts import is_withheld
from ..build import Report

# What can become of a stack that is not a baseline. `withheld` and `missing` are no verdicts of report.json: the first
# is `inconclusive` there, and the second has no row.
OUTCOMES = ("worse", "better", "equivalent", "inconclusive", "withheld", "missing")


class Headline(NamedTuple):
    """One headline metric of one workload on one stack. `row` is None if the stack was planned and has no samples."""

    workload: str
    metric: str
    stack: str
    baseline: str
    row: Row | None

    @property
    def outcome(self) -> str:
        """One of OUTCOMES, or `baseline`."""
        if self.row is None:
            return "missing"
        if is_withheld(self.row):
            return "withheld"
        return self.row["verdict"] or "inconclusive"

    @property
    def compared_row(self) -> Row | None:
        """The row if it has an overhead to pass on. A withheld figure is no cost of a layer, so it has none."""
        if self.row is None or self.row["overhead_pct"] is None or self.outcome in ("baseline", "withheld"):
            return None
        return self.row


def headlines(report: Report) -> list[Headline]:
    """Return the headlines of all planned stacks, with the second headlines, workload by workload."""
    results = report.results
    metrics: dict[str, dict[str, None]] = {name: {metric: None} for name, metric in results.headlines.items()}
    for row in report.headline_rows:
        metrics.setdefault(row["workload"], {})[row["metric"]] = None
    for workload, metric in results.second_headlines.items():
        metrics[workload][metric] = None
    stacks: dict[str, dict[str, str]] = {}
    for (workload, stack), baseline in results.baselines.items():
        stacks.setdefault(workload, {})[stack] = baseline
    return [
        Headline(workload, metric, stack, baseline, report.rows.get((workload, metric, stack)))
        for workload, names in metrics.items()
        for metric in names
        for stack, baseline in stacks.get(workload, {}).items()
    ]
