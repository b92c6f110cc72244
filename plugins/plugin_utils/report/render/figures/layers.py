"""Each stack's overhead as the product of its layers'."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....model.chain import LAYERS
from ...analysis.layers import Split, layer_order
from ...build import Report
from ..page.colours import FAINT, INK, SERIES
from ..page.document import Figure
from .canvas import MOST_ROWS, finished, is_drawable, legend_below, row_axes, slowdown_axis

with suppress(ImportError):
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

_COLOURS = dict(zip(LAYERS, SERIES, strict=False))


def layer_plots(report: Report) -> Iterator[Figure]:
    workloads: dict[str, list[Split]] = {}
    for split in report.layers:
        if len(split["factors"]) > 1 and all(is_drawable(factor["slowdown"]) for factor in split["factors"]):
            workloads.setdefault(split["workload"], []).append(split)
    for workload, splits in workloads.items():
        yield _plot(workload, splits[:MOST_ROWS])


def _plot(workload: str, splits: list[Split]) -> Figure:
    figure, axes = row_axes([split["stack"] for split in splits], extra=1.0, row_height=0.36)
    shown, layers = [1.0], dict[str, None]()
    for y, split in enumerate(splits):
        start, count = 1.0, max(len(split["factors"]), 3)
        step = 0.78 / count
        for index, factor in enumerate(split["factors"]):
            end, is_open = start * factor["slowdown"], factor["verdict"] == "inconclusive"
            middle = y + step * (index - (count - 1) / 2)
            axes.barh(middle, end - start, 0.85 * step, start, **_look(factor["layer"], is_open))
            start, layers[factor["layer"]] = end, None
            shown.append(end)
        axes.plot([start, start], [y - 0.42, y + 0.42], color=INK, linewidth=1.4)
    slowdown_axis(axes, shown)
    axes.set_xlabel("overhead so far")
    names = sorted(layers, key=layer_order)
    keys: list[Any] = [Patch(**_look(layer, False)) for layer in names]
    keys += [Patch(facecolor="none", edgecolor=INK), Line2D([], [], color=INK, marker="|", linestyle="", markersize=10)]
    legend_below(figure, keys, [*names, "inconclusive", "total"])
    return finished(figure, workload, f"{workload}: from the top, each layer starts where the one before has ended.")


def _look(layer: str, is_open: bool) -> dict[str, Any]:
    colour = _COLOURS.get(layer, FAINT)
    return {"facecolor": "none" if is_open else colour, "edgecolor": colour, "linewidth": 1}
