"""The tables of a rising load, for the terminal and the pages alike."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ...common.number_format import readable_number, readable_quantity
from ..analysis.scaling import Scaling
from ..analysis.scaling_findings import mean_text
from ..build import Report
from ..names import replica_words

SCALING_NOTE = (
    "Means over the trials, with any 95% interval in parentheses. "
    "All ten requests of a visit are lost unless the last is answered in time. "
    "The latency is that of a whole visit, or the timeout if it was lost. "
    "The time to scale up runs from the rise of the load until an added replica first answers."
)
# The table over time divides the load into at most this many periods.
_PERIODS = 9


class ScalingTable(NamedTuple):
    """A table with a header row. `alignments` has a < or a > for each column."""

    header: list[str]
    rows: list[list[str]]
    alignments: str


def by_workload(report: Report) -> Iterator[tuple[str, list[Scaling]]]:
    """Yield each workload that has a rising load, with the entries of its stacks."""
    for workload, entries in itertools.groupby(report.scaling, lambda entry: entry["workload"]):
        yield workload, list(entries)


def short_names(report: Report, entries: Sequence[Scaling]) -> list[str]:
    """Return the names of one workload's stacks. If they differ only in their replicas, those are their names."""
    stacks = [report.results.stacks[entry["workload"], entry["stack"]] for entry in entries]
    is_alike = len({(stack.unreplicated, stack.targets) for stack in stacks}) == 1
    if is_alike and all(stack.replicas for stack in stacks):
        return [replica_words(stack) for stack in stacks]
    return [report.names.stack(entry["workload"], entry["stack"]) for entry in entries]


def totals_table(report: Report, entries: Sequence[Scaling]) -> ScalingTable:
    """Return the table of what each of one workload's stacks achieved over the whole load."""
    rows = [
        [
            name,
            readable_quantity(entry["throughput"], "ops/s", 3),
            readable_quantity(entry["latency_mean"], "s"),
            f"{readable_number(entry['lost_pct'])}%",
            _optional(entry["most_replicas"]),
            _optional(entry["cpus"]),
        ]
        for name, entry in zip(short_names(report, entries), entries, strict=True)
    ]
    return ScalingTable(["stack", "throughput", "latency", "lost", "most replicas", "CPUs used"], rows, "<>>>>>")


def autoscaler_table(report: Report, entries: Sequence[Scaling]) -> ScalingTable:
    """Return the table of how each autoscaler among one workload's stacks reacted. It has no rows if there is none."""
    rows = []
    for name, entry in zip(short_names(report, entries), entries, strict=True):
        if entry["has_autoscaler"]:
            seconds, lost = entry["scale_up_seconds"], entry["lost_while_scaling"]
            cells = [mean_text(seconds, " s"), mean_text(lost)] if seconds and lost else ["not measured", "-"]
            rows.append([name, f"{len(entry['scale_ups'])} of {entry['trials']}", *cells])
    return ScalingTable(["autoscaler", "scaled in", "time to scale up", "lost meanwhile"], rows, "<>>>")


def course_table(entry: Scaling) -> ScalingTable:
    """Return the table of one stack over time, with a column for each period. It stands in for the figure."""
    curves = entry["over_time"]
    count = len(curves["offered"])
    edges = sorted({round(count * period / _PERIODS) for period in range(_PERIODS + 1)})
    lines = {
        "offered, ops/s": curves["offered"],
        "answered, ops/s": curves["throughput"],
        "latency, ms": [1000 * seconds for seconds in curves["latency_mean"]],
        "replicas": curves["replicas"],
        "CPUs used": curves["cpus"],
    }
    rows = [
        [title, *(_optional(fmean(values[first:end])) for first, end in itertools.pairwise(edges))]
        for title, values in lines.items()
        if values
    ]
    header = ["until", *(f"{end * curves['interval']:g} s" for end in edges[1:])]
    return ScalingTable(header, rows, "<" + ">" * (len(edges) - 1))


def _optional(value: float | None) -> str:
    return "-" if value is None else readable_number(value)
