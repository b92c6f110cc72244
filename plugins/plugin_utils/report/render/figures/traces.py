"""Plots of the machine's power and CPU use over time, during the first trial of each stack."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterator
from pathlib import Path

from ....monitor.metrics import POWER_SOURCES, SERIES_FILE
from ...build import Report
from ..page.colours import FAINT
from ..page.document import Figure
from .canvas import canvas, legend_below, line_style, to_svg_figure

MAX_STACKS = 6
MAX_POINTS = 300
# A shorter trial has too few readings for a curve.
MIN_SECONDS = 1.5
# Maps a quantity, such as host_cpu, to the start, the end and the mean of each span between two readings.
Trace = dict[str, list[tuple[float, float, float]]]


def trace_plots(report: Report) -> Iterator[Figure]:
    """Yield a plot for each workload whose trials were monitored for long enough."""
    workloads: dict[str, dict[str, Path]] = {}
    for (workload, stack), directory in report.results.first_trials.items():
        if report.results.seconds.get((workload, stack), 0) >= MIN_SECONDS:
            workloads.setdefault(workload, {})[stack] = directory
    for workload, stacks in workloads.items():
        # The stacks are picked evenly from the whole plan, so that guests are among them.
        names = list(stacks)[:: math.ceil(len(stacks) / MAX_STACKS)]
        traces = {report.names.stack(workload, name): trace for name in names if (trace := _read(stacks[name]))}
        if quantities := _quantities_to_plot(traces):
            yield _plot(workload, report.names.workload(workload), traces, quantities, len(stacks))


def _quantities_to_plot(traces: dict[str, Trace]) -> list[str]:
    """The power from the best source that was measured, and the CPU use, as far as any trace has them."""
    measured = {quantity for trace in traces.values() for quantity in trace}
    quantities = []
    for source in POWER_SOURCES:
        if f"host_power_{source}" in measured:
            quantities.append(f"host_power_{source}")
            break
    if "host_cpu" in measured:
        quantities.append("host_cpu")
    return quantities


def _read(directory: Path) -> Trace:
    """Read the monitor's series of a trial's last attempt.

    The trace is empty if the file is missing or damaged, since a run may have been copied without its raw output.
    """
    trace: Trace = {}
    try:
        path = max(directory.glob(f"*/{SERIES_FILE}"), key=lambda path: int(path.parent.name))
        with path.open(newline="") as stream:
            for row in csv.DictReader(stream):
                trace.setdefault(row["quantity"], []).append(
                    (float(row["start"]), float(row["end"]), float(row["mean"]))
                )
    except (OSError, ValueError, KeyError, TypeError, csv.Error):
        return {}
    return trace


def _plot(workload: str, title: str, traces: dict[str, Trace], quantities: list[str], planned: int) -> Figure:
    figure = canvas(1 + 1.5 * len(quantities))
    handles = {}
    panels = figure.subplots(len(quantities), sharex=True, squeeze=False)[:, 0]
    for axes, quantity in zip(panels, quantities, strict=True):
        for index, (name, trace) in enumerate(traces.items()):
            spans = trace.get(quantity, [])
            size = math.ceil(len(spans) / MAX_POINTS) or 1
            groups = [spans[first : first + size] for first in range(0, len(spans), size)]
            times = [(group[0][0] + group[-1][1]) / 2 for group in groups]
            means = [sum(mean for __, __, mean in group) / len(group) for group in groups]
            (handles[name],) = axes.plot(times, means, **line_style(index))
        axes.axvline(0, color=FAINT, linewidth=0.8)
        axes.set_ylabel("CPU, %" if quantity == "host_cpu" else f"{quantity.removeprefix('host_power_')} power, W")
        axes.set_ylim(bottom=0)
        axes.grid(axis="y", linewidth=0.5)
    panels[-1].set_xlabel("seconds from the start of measuring")
    legend_below(figure, list(handles.values()), list(handles))
    which = "each stack" if len(traces) == planned else f"{len(traces)} of its {planned} stacks"
    return to_svg_figure(figure, workload, f"{title}: the machine during the first trial of {which}.")
