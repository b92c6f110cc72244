"""The heat map, with a row for each stack and a column for each workload. Only a definite verdict gets a colour."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....stats.overhead import Row
from ...build import Report
from ...number_format import readable_percent
from ..page.colours import BETTER, EQUIVALENT, FAINT, GRID, INK, ON_DARK, ON_LIGHT, WORSE
from ..page.document import Figure
from .canvas import MAX_ROWS, finished, legend_below, row_axes, wrapped

with suppress(ImportError):
    from matplotlib.patches import Patch, Rectangle

COLUMNS = 7
# A cell gets the next darker shade from each of these slowdowns on. For a gain, the inverse slowdown counts.
_STEPS = (1.05, 1.2, 2)
_INCONCLUSIVE: dict[str, Any] = {"facecolor": "none", "edgecolor": GRID, "hatch": "////", "linewidth": 0}


def heat_maps(report: Report) -> Iterator[Figure]:
    """Yield as many heat maps as it takes to keep each within COLUMNS and MAX_ROWS."""
    columns: dict[tuple[str, str], dict[str, Row]] = {}
    for row in report.headline_rows:
        columns.setdefault((row["workload"], row["metric"]), {})[row["stack"]] = row
    keys = [key for key, rows in columns.items() if any(row["stack"] != row["baseline"] for row in rows.values())]
    size = math.ceil(len(keys) / math.ceil(len(keys) / COLUMNS)) if keys else 1
    for first in range(0, len(keys), size):
        part = {key: columns[key] for key in keys[first : first + size]}
        stacks = list(dict.fromkeys(stack for rows in part.values() for stack in rows))
        for top in range(0, len(stacks), MAX_ROWS):
            yield _heat_map(report, part, stacks[top : top + MAX_ROWS])


def _heat_map(report: Report, columns: dict[tuple[str, str], dict[str, Row]], stacks: list[str]) -> Figure:
    width = 14 if len(columns) > 4 else 18
    titles = [wrapped(report.results.short_title(*key), width, 4) for key in columns]
    lines = max(title.count("\n") + 1 for title in titles)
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
    keys = [Patch(facecolor=colour) for colour in (WORSE[1], BETTER[1], EQUIVALENT)] + [Patch(**_INCONCLUSIVE)]
    legend_below(figure, keys, ["worse", "better", f"= within {report.results.margin_pct:g}%", "? inconclusive"])
    return finished(
        figure, "", "The overhead of each stack against its baseline. Positive is worse, and darker is more."
    )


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
    slowdown = row["slowdown"] or 1e-9
    shade = bisect.bisect(_STEPS, max(slowdown, 1 / slowdown))
    colour = (WORSE if row["verdict"] == "worse" else BETTER)[shade]
    return {"facecolor": colour, "linewidth": 0}, text, ON_DARK if shade == len(_STEPS) else ON_LIGHT
