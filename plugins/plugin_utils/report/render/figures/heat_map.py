"""The heat map, with a row for each stack and a column for each workload's headline metric.

A cell is coloured if its verdict is worse, better or equivalent. Each cell shows one `Row` of the report's overheads.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....common.number_format import readable_percent
from ....stats.overhead import Row
from ...build import Report
from ..page.colours import BETTER, EQUIVALENT, FAINT, GRID, INK, ON_DARK, ON_LIGHT, WORSE
from ..page.document import Figure
from .canvas import MAX_ROWS, legend_below, row_axes, to_svg_figure, wrapped

# Without matplotlib, `draw` in __init__.py raises ImportError before any figure is drawn.
with suppress(ImportError):
    from matplotlib.patches import Patch, Rectangle

MAX_COLUMNS = 7
# A cell gets darker where its stack is 1.05, 1.2 and 2 times slower, or faster, than the baseline.
_SHADE_THRESHOLDS = (1.05, 1.2, 2)
_INCONCLUSIVE: dict[str, Any] = {"facecolor": "none", "edgecolor": GRID, "hatch": "////", "linewidth": 0}


def heat_maps(report: Report) -> Iterator[Figure]:
    """Yield as many heat maps as it takes to keep each within MAX_COLUMNS and MAX_ROWS."""
    columns: dict[tuple[str, str], dict[str, Row]] = {}
    for row in report.headline_rows:
        columns.setdefault((row["workload"], row["metric"]), {})[row["stack"]] = row
    compared = [key for key, rows in columns.items() if any(row["stack"] != row["baseline"] for row in rows.values())]
    if not compared:
        return
    figure_count = math.ceil(len(compared) / MAX_COLUMNS)
    columns_per_figure = math.ceil(len(compared) / figure_count)
    for first in range(0, len(compared), columns_per_figure):
        part = {key: columns[key] for key in compared[first : first + columns_per_figure]}
        stacks = list(dict.fromkeys(stack for rows in part.values() for stack in rows))
        for top in range(0, len(stacks), MAX_ROWS):
            yield _heat_map(report, part, stacks[top : top + MAX_ROWS])


def _heat_map(report: Report, columns: dict[tuple[str, str], dict[str, Row]], stacks: list[str]) -> Figure:
    title_width = 14 if len(columns) > 4 else 18
    titles = [wrapped(report.results.short_title(*key), title_width, max_lines=4) for key in columns]
    lines = max(title.count("\n") + 1 for title in titles)
    # In inches.
    figure, axes = row_axes(stacks, extra=0.55 + 0.15 * lines, row_height=0.27)
    axes.set_xticks(range(len(columns)), titles, fontsize=8)
    axes.set_xlim(-0.5, max(len(columns), 4) - 0.5)
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    for x, rows in enumerate(columns.values()):
        for y, stack in enumerate(stacks):
            if stack not in rows:
                continue
            row = rows[stack]
            style, text, colour = _cell(row)
            axes.add_artist(Rectangle((x - 0.48, y - 0.45), 0.96, 0.9, in_layout=False, **style))
            weight = "bold" if row["verdict"] in ("worse", "better") else "normal"
            axes.text(x, y, text, ha="center", va="center", color=colour, weight=weight, in_layout=False)
    patches = [Patch(facecolor=colour) for colour in (WORSE[1], BETTER[1], EQUIVALENT)] + [Patch(**_INCONCLUSIVE)]
    legend_below(figure, patches, ["worse", "better", f"= within {report.results.margin_pct:g}%", "? inconclusive"])
    caption = "The overhead of each stack against its baseline. Positive is worse, and darker is more."
    return to_svg_figure(figure, workload="", caption=caption)


def _cell(row: Row) -> tuple[dict[str, Any], str, str]:
    """The style of a cell's rectangle, the cell's text, and the colour of that text."""
    plain = {"facecolor": "none", "edgecolor": GRID, "linewidth": 0.6}
    if row["stack"] == row["baseline"]:
        return plain, "baseline", FAINT
    if row["overhead_pct"] is None:
        return plain, "-", FAINT
    text = readable_percent(row["overhead_pct"])
    if row["verdict"] == "inconclusive":
        return _INCONCLUSIVE, f"{text} ?", FAINT
    if row["verdict"] == "equivalent":
        return {"facecolor": EQUIVALENT, "linewidth": 0}, f"{text} =", INK
    # A slowdown of 0 would have no inverse.
    slowdown = row["slowdown"] or 1e-9
    shade = bisect.bisect(_SHADE_THRESHOLDS, max(slowdown, 1 / slowdown))
    colour = (WORSE if row["verdict"] == "worse" else BETTER)[shade]
    return {"facecolor": colour, "linewidth": 0}, text, ON_DARK if shade == len(_SHADE_THRESHOLDS) else ON_LIGHT
