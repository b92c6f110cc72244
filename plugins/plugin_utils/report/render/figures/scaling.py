"""Plots of throughput, latency, replicas and CPU over time, under a rising load."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...analysis.scaling import Curves
from ...build import Report
from ..page.colours import FAINT
from ..page.document import Figure
from ..scaling import by_workload, short_names
from .canvas import canvas, legend_below, line_style, to_svg_figure

MAX_STACKS = 8
_LATENCY = "latency, ms"


def scaling_plots(report: Report) -> Iterator[Figure]:
    """Yield a plot for each workload that has a rising load, and further ones if it has many stacks."""
    for workload, entries in by_workload(report):
        named = list(zip(short_names(report, entries), (entry["over_time"] for entry in entries), strict=True))
        for first in range(0, len(named), MAX_STACKS):
            yield _plot(workload, report.names.workload(workload), named[first : first + MAX_STACKS])


def _panels(curves: Curves) -> dict[str, list[float]]:
    """Return the values of each panel that a stack has any for, by the label of its axis."""
    panels = {
        "requests/s": curves["throughput"],
        _LATENCY: [1000 * seconds for seconds in curves["latency_mean"]],
        "serving replicas": curves["replicas"],
        "CPUs used": curves["cpus"],
    }
    return {title: values for title, values in panels.items() if values}


def _edges(curves: Curves) -> list[float]:
    return [index * curves["interval"] for index in range(len(curves["offered"]) + 1)]


def _plot(workload: str, title: str, stacks: Sequence[tuple[str, Curves]]) -> Figure:
    titles = list(dict.fromkeys(panel for __, curves in stacks for panel in _panels(curves)))
    figure = canvas(1 + 1.4 * len(titles))
    panels = dict(zip(titles, figure.subplots(len(titles), sharex=True), strict=True))
    first = stacks[0][1]
    handles = [panels[titles[0]].stairs(first["offered"], _edges(first), fill=True, color=FAINT, alpha=0.18)]
    for index, (__, curves) in enumerate(stacks):
        for panel, values in _panels(curves).items():
            line = panels[panel].stairs(values, _edges(curves), baseline=None, **line_style(index))
        handles.append(line)
    for panel, axes in panels.items():
        axes.set_ylabel(panel)
        axes.grid(axis="y", linewidth=0.5)
        if panel == _LATENCY:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter("")
        else:
            axes.set_ylim(bottom=0)
            axes.locator_params(axis="y", nbins=5, integer=panel == "serving replicas")
    panels[titles[-1]].set_xlim(0, _edges(first)[-1])
    panels[titles[-1]].set_xlabel("seconds from the start of the load")
    legend_below(figure, handles, ["offered load", *(name for name, __ in stacks)])
    caption = f"{title} over time, as the mean of each stack's trials. What lies between a line and the load is lost."
    return to_svg_figure(figure, workload, caption)
