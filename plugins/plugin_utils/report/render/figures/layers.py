"""Plots that show each stack's overhead as a row of bars, one for each of its layers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....model.chain import LAYERS
from ...analysis.layers import CostBreakdown, layer_order
from ...build import Report
from ...names import Names
from ..page.colours import FAINT, INK, SERIES
from ..page.document import Figure
from .canvas import MAX_ROWS, is_drawable, legend_below, row_axes, slowdown_axis, to_svg_figure

with suppress(ImportError):
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

_COLOURS = dict(zip(LAYERS, SERIES, strict=False))


def layer_plots(report: Report) -> Iterator[Figure]:
    """Yield a plot for each workload that has a stack with more than one layer."""
    workloads: dict[str, list[CostBreakdown]] = {}
    for breakdown in report.layers:
        if len(breakdown["factors"]) > 1 and all(is_drawable(factor["slowdown"]) for factor in breakdown["factors"]):
            workloads.setdefault(breakdown["workload"], []).append(breakdown)
    for workload, breakdowns in workloads.items():
        yield _plot(report.names, workload, breakdowns[:MAX_ROWS])


def _plot(names: Names, workload: str, breakdowns: list[CostBreakdown]) -> Figure:
    stacks = [names.stack(workload, breakdown["stack"]) for breakdown in breakdowns]
    figure, axes = row_axes(stacks, extra=1.0, row_height=0.36)
    shown = [1.0]
    layers: dict[str, None] = {}
    for y, breakdown in enumerate(breakdowns):
        start = 1.0
        count = max(len(breakdown["factors"]), 3)
        step = 0.78 / count
        for index, factor in enumerate(breakdown["factors"]):
            end = start * factor["slowdown"]
            is_inconclusive = factor["verdict"] == "inconclusive"
            middle = y + step * (index - (count - 1) / 2)
            axes.barh(middle, end - start, 0.85 * step, start, **_bar_style(factor["layer"], is_inconclusive))
            start = end
            layers[factor["layer"]] = None
            shown.append(end)
        axes.plot([start, start], [y - 0.42, y + 0.42], color=INK, linewidth=1.4)
    slowdown_axis(axes, shown)
    axes.set_xlabel("overhead so far")
    ordered = sorted(layers, key=layer_order)
    keys: list[Any] = [Patch(**_bar_style(layer, False)) for layer in ordered]
    keys += [Patch(facecolor="none", edgecolor=INK), Line2D([], [], color=INK, marker="|", linestyle="", markersize=10)]
    legend_below(figure, keys, [*ordered, "inconclusive", "total"])
    return to_svg_figure(
        figure, workload, f"{names.workload(workload)}: from the top, each layer starts where the one before has ended."
    )


def _bar_style(layer: str, is_inconclusive: bool) -> dict[str, Any]:
    colour = _COLOURS.get(layer, FAINT)
    return {"facecolor": "none" if is_inconclusive else colour, "edgecolor": colour, "linewidth": 1}
