"""The overhead tables of one workload, as lines for a terminal."""

from __future__ import annotations

import itertools
import os
from collections.abc import Collection, Iterator, Mapping, Sequence

from ...common.number_format import readable_interval, readable_percent, readable_quantities
from ...common.printable import printable
from ...monitor.metrics import POWER_SOURCES, is_monitored
from ...stats.overhead import Row
from ...stats.totals import FAIRNESS, is_of_one_instance
from .verdict_text import verdict_mark, verdict_text

WIDTH = 100
_GAP = "  "
_ENERGIES = [name for source in POWER_SOURCES for name in (f"host_energy_{source}_per_op", f"host_energy_{source}")]


def workload_tables(
    workload: str, baselines: Mapping[str, str], rows: list[Row], headline: str | None, second_headline: str | None
) -> list[str]:
    """The lines of a full table for each main metric, and of a brief table for all other metrics.

    `baselines` has the baseline of every planned stack, so that a stack without samples is shown as missing.
    """
    metrics: dict[str, dict[str, Row]] = {}
    for row in rows:
        if row["better"] != "none" or row["metric"] == headline:
            metrics.setdefault(row["metric"], {})[row["stack"]] = row
    if not metrics:
        return ["", f"{printable(workload)}: {'context only, see report.csv' if rows else 'no samples'}"]
    lines = []
    for metric in main_metrics(metrics, headline, second_headline):
        lines += ["", *_full_table(workload, baselines, metrics.pop(metric))]
    return [*lines, *_brief_tables(baselines, metrics), *_instance_table(rows, headline)]


def main_metrics(metrics: Collection[str], headline: str | None, second_headline: str | None) -> list[str]:
    """Choose the metrics that get a full table: the headlines, and one metric of energy.

    The energy is from the source that covers most of the machine. A workload whose headline is one of the monitor's
    measures an idle machine, and gets the power in its place. Any other workload without a headline gets all metrics.
    """
    is_idle = bool(headline and is_monitored(headline))
    if headline not in metrics and not is_idle:
        return list(metrics)
    chosen = [name for name in (headline, second_headline) if name and name in metrics]
    energies = [f"host_power_{source}" for source in POWER_SOURCES] if is_idle else _ENERGIES
    energy = next((name for name in energies if name in metrics), None)
    if energy and energy != headline:
        chosen.append(energy)
    return chosen


def _instance_table(rows: list[Row], headline: str | None) -> Iterator[str]:
    """The lines of a table of the stacks with several instances: their fairness, and the range of their means.

    report.csv has the mean of each instance.
    """
    instances_of: dict[str, list[Row]] = {}
    for row in rows:
        if headline and is_of_one_instance(row["metric"], headline):
            instances_of.setdefault(row["stack"], []).append(row)
    lines = [["instances of", "fairness", "least", "most"]]
    for row in rows:
        if row["metric"] != FAIRNESS or row["stack"] not in instances_of:
            continue
        means = [instance["mean"] for instance in instances_of[row["stack"]]]
        extremes = readable_quantities([min(means), max(means)], instances_of[row["stack"]][0]["unit"])
        lines.append([row["stack"], f"{row['mean']:.3f}", *extremes])
    if len(lines) > 1:
        yield ""
        yield from aligned(lines, "<>>>")


def _full_table(workload: str, baselines: Mapping[str, str], rows: dict[str, Row]) -> Iterator[str]:
    """The lines of one metric's table, with a row for each stack, grouped by baseline."""
    first, *__ = rows.values()
    direction = "context" if first["better"] == "none" else f"{first['better']} is better"
    yield printable(f"{workload}: {first['metric']} ({direction})")

    means = dict(zip(rows, readable_quantities([row["mean"] for row in rows.values()], first["unit"]), strict=True))
    by_baseline: dict[str, list[str]] = {}
    for stack, baseline in baselines.items():
        by_baseline.setdefault(baseline, []).append(stack)
    cells = [
        [stack, *(overhead_cells(rows[stack], means[stack]) if stack in rows else ["0", "-", "", "", "no samples"])]
        for stacks in by_baseline.values()
        for stack in stacks
    ]
    header, *body = aligned([["stack", "n", "mean", "overhead", "95% interval", "verdict"], *cells], "<>>>><")
    yield header
    lines = iter(body)
    for baseline, stacks in by_baseline.items():
        if len(by_baseline) > 1 or baseline not in stacks:
            yield f" against {printable(baseline)}:"
        for line in itertools.islice(lines, len(stacks)):
            yield from fit_to_width(line)


def fit_to_width(line: str) -> list[str]:
    """The line of a row. If it is too wide, the reason for its verdict moves to a second line."""
    start, verdict, reason = line.rpartition("inconclusive: ")
    if len(line) <= WIDTH or not verdict:
        return [line]
    return [start + verdict.rstrip(), " " * len(start) + reason]


def overhead_cells(row: Row, mean: str) -> list[str]:
    """The cells of a row after the stack's name: n, mean, overhead, interval and verdict."""
    if row["verdict"] in ("baseline", None):
        return [str(row["n"]), mean, "", "", row["verdict"] or ""]
    overhead = row["overhead_pct"]
    return [
        f"{row['n_pairs']} of {row['n']}" if 0 < row["n_pairs"] < row["n"] else str(row["n"]),
        mean,
        "-" if overhead is None else readable_percent(overhead),
        readable_interval(row["ci_low_pct"], row["ci_high_pct"]) or "-",
        verdict_text(row),
    ]


def _brief_tables(baselines: Mapping[str, str], metrics: dict[str, dict[str, Row]]) -> Iterator[str]:
    """The lines of a table with a row for each metric and a column for each stack, split into blocks that fit WIDTH."""
    stacks = [stack for stack, baseline in baselines.items() if stack != baseline]
    # A metric of the monitor's that is zero on the baseline, such as the disk traffic, has no overhead to show.
    metrics = {name: rows for name, rows in metrics.items() if _has_overhead(rows) or not is_monitored(name)}
    if not metrics or not stacks:
        return
    shared = os.path.commonprefix(stacks).rpartition("/")[0] if len(stacks) > 1 else ""  # noqa: RUF071
    labels = [f"overhead of {shared}/" if shared else "overhead of", *metrics]
    blocks: list[list[list[str]]] = []
    for stack in stacks:
        name = stack.removeprefix(f"{shared}/") if shared else stack
        column = [f"{name}  ", *(_brief_cell(rows.get(stack)) for rows in metrics.values())]
        if not blocks or sum(len(_GAP) + max(map(len, cells)) for cells in [*blocks[-1], column]) > WIDTH:
            blocks.append([labels])
        blocks[-1].append(column)
    for block in blocks:
        yield ""
        yield from aligned(list(zip(*block, strict=True)), "<" + ">" * (len(block) - 1))


def _has_overhead(rows: Mapping[str, Row]) -> bool:
    return any(row["overhead_pct"] is not None and row["verdict"] != "baseline" for row in rows.values())


def _brief_cell(row: Row | None) -> str:
    if row is None or row["overhead_pct"] is None:
        return "-  "
    return f"{readable_percent(row['overhead_pct'])} {verdict_mark(row)}"


def aligned(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Pad the cells so that the columns line up. `alignments` has a < or a > for each column."""
    safe = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*safe, strict=True)]
    return [
        "".join(
            f"{_GAP}{cell:{alignment}{width}}" for cell, alignment, width in zip(row, alignments, widths, strict=True)
        ).rstrip()
        for row in safe
    ]
