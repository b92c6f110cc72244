"""Curves of a headline metric over a parameter that was swept, or over the number of instances."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....stats.intervals import SampleSummary, mean_half_width
from ....stats.overhead import Row
from ...build import Report
from ..page.document import Figure
from .canvas import MARKERS, canvas, label, legend_below, line_style, readable_scale, to_svg_figure, wrapped

with suppress(ImportError):
    from matplotlib.ticker import NullLocator

# Maps a curve's name, and then an x value, to the label of that x value, and the row to plot there.
Curves = dict[str, dict[float, tuple[str, Row]]]


def sweep_curves(report: Report) -> Iterator[Figure]:
    """Yield a figure for each sweep, with a curve for each stack that has more than one point."""
    for (title, axis), curves in (_over_parameters(report) | _over_instances(report)).items():
        lines = [(name, points) for name, points in curves.items() if len(points) > 1]
        for first in range(0, len(lines), len(MARKERS)):
            yield _plot(title, axis, dict(lines[first : first + len(MARKERS)]))


def _over_parameters(report: Report) -> dict[tuple[str, str], Curves]:
    """The curves over numeric parameters, by the figure's title and the parameter's name.

    A workload's name holds name=value for each parameter that the experiment sweeps. If it has several, the workload is
    plotted over the one with the most values.
    """
    points: list[tuple[Row, str, float, str, str]] = []
    values: dict[tuple[str, str], set[float]] = {}
    for row in report.headline_rows:
        parameters = report.results.workloads.get(row["workload"], {}).get("parameters", {})
        words = row["workload"].split(" ")
        for word in words[1:]:
            name, __, spelled = word.partition("=")
            if type(value := parameters.get(name)) in (int, float):
                title = " ".join(other for other in words if other != word)
                points.append((row, name, value, spelled, title))
                values.setdefault((title, name), set()).add(value)
    widest: dict[str, tuple[str, str]] = {}
    for row, name, *_position, title in points:
        if len(values[title, name]) > len(values.get(widest.get(row["workload"], ("", "")), ())):
            widest[row["workload"]] = title, name
    found: dict[tuple[str, str], Curves] = {}
    for row, name, value, spelled, title in points:
        if widest[row["workload"]] == (title, name):
            curves = found.setdefault((f"{title}: {row['metric']}", name), {})
            curves.setdefault(report.names.stack(row["workload"], row["stack"]), {})[value] = spelled, row
    return found


def _over_instances(report: Report) -> dict[tuple[str, str], Curves]:
    """The curves over the number of instances, keyed as in `_over_parameters`."""
    found: dict[tuple[str, str], Curves] = {}
    if not report.results.stacks:
        return found
    for row in report.headline_rows:
        stack = report.results.stacks[row["workload"], row["stack"]]
        curves = found.setdefault((f"{report.names.workload(row['workload'])}: {row['metric']}", "instances"), {})
        name = report.names.stack(row["workload"], replace(stack, instances=1).name)
        curves.setdefault(name, {})[stack.instances] = str(stack.instances), row
    return found


def _plot(title: str, axis: str, curves: Curves) -> Figure:
    rows = [row for points in curves.values() for __, row in points.values()]
    ticks = dict(sorted((x, spelled) for points in curves.values() for x, (spelled, __) in points.items()))
    divisor, unit = readable_scale([row["mean"] for row in rows], rows[0]["unit"])
    figure = canvas(3 + 0.1 * len(curves))
    handles = []
    axes = figure.add_subplot()
    for index, points in enumerate(curves.values()):
        xs = sorted(points)
        curve_rows = [points[x][1] for x in xs]
        errors = [(mean_half_width(SampleSummary(row["n"], 0, 0, row["stdev"])) or 0) / divisor for row in curve_rows]
        means = [row["mean"] / divisor for row in curve_rows]
        handles.append(axes.errorbar(xs, means, errors, marker=MARKERS[index], elinewidth=0.8, **line_style(index)))
    if min(ticks) > 0 and max(ticks) / min(ticks) >= 20:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xticks(list(ticks), [label(text) for text in ticks.values()])
    axes.set_xlabel(label(axis))
    axes.set_ylabel(wrapped(f"{rows[0]['metric']}, {unit}", 36, 2))
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", linewidth=0.5)
    legend_below(figure, handles, list(curves))
    return to_svg_figure(
        figure, "", f"{title} over {axis}, with each mean's 95% interval. {rows[0]['better'].title()} is better."
    )
