"""The terminal's short table, which has one line for each headline comparison."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ...common.number_format import readable_interval, readable_percent, readable_quantities
from ...common.printable import printable
from ...stats.overhead import Row
from ..build import Report
from .tables import WIDTH, aligned, fit_to_width
from .verdict_text import verdict_text

MOST_ROWS = 80
_ALIGNMENTS = "<<>><"


def headline_lines(report: Report) -> Iterator[str]:
    """Yield a table for each baseline, and one of the means of the workloads in which no stack was compared."""
    compared = [row for row in report.headline_rows if row["stack"] != row["baseline"]]
    by_baseline: dict[str, list[Row]] = {}
    for row in compared[:MOST_ROWS]:
        by_baseline.setdefault(report.names.stack_in_sentence(row["workload"], row["baseline"]), []).append(row)
    for baseline, rows in by_baseline.items():
        yield ""
        yield printable(f"Overheads against {baseline}, with 95% intervals")
        yield from _table(report, rows)
    if len(compared) > MOST_ROWS:
        yield f"  {len(compared) - MOST_ROWS} more are in report.csv."
    yield from _means(report, {row["workload"] for row in compared})


def _means(report: Report, compared_workloads: set[str]) -> Iterator[str]:
    rows = [
        row
        for row in report.overheads
        if row["workload"] not in compared_workloads and report.results.is_headline(row["workload"], row["metric"])
    ]
    cells = [
        [
            report.names.workload(row["workload"], row["metric"]),
            report.names.stack(row["workload"], row["stack"]),
            row["metric"],
            *readable_quantities([row["mean"]], row["unit"]),
        ]
        for row in rows[:MOST_ROWS]
    ]
    if cells:
        yield from ("", "Means, where there is nothing to compare", *aligned(cells, "<<<>"))
    if len(rows) > MOST_ROWS:
        yield f"  {len(rows) - MOST_ROWS} more are in report.csv."


def _table(report: Report, rows: list[Row]) -> list[str]:
    """Return the rows' lines. If they would be too wide, each workload's name gets a line of its own."""
    groups = [
        (report.names.workload(*key), [_cells(report, row) for row in of_workload])
        for key, of_workload in itertools.groupby(rows, lambda row: (row["workload"], row["metric"]))
    ]
    named = [[title if index == 0 else "", *cells] for title, group in groups for index, cells in enumerate(group)]
    # A verdict's reason moves to a line of its own if need be, so it does not count towards the width.
    without_reasons = [[*cells[:-1], cells[-1].partition(" ")[0]] for cells in named]
    if max(map(len, aligned(without_reasons, _ALIGNMENTS))) <= WIDTH:
        return [part for line in aligned(named, _ALIGNMENTS) for part in fit_to_width(line)]
    narrow = iter(aligned([cells[1:] for cells in named], _ALIGNMENTS[1:]))
    lines = []
    for title, group in groups:
        lines += [f" {printable(title)}", *itertools.islice(narrow, len(group))]
    return [part for line in lines for part in fit_to_width(line)]


def _cells(report: Report, row: Row) -> list[str]:
    return [
        report.names.stack(row["workload"], row["stack"]),
        "-" if row["overhead_pct"] is None else readable_percent(row["overhead_pct"]),
        readable_interval(row["ci_low_pct"], row["ci_high_pct"]) or "-",
        verdict_text(row),
    ]
