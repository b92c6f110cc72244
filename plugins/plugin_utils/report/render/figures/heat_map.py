"""The heat maps, one for each suite, with a row for each stack and a column for each workload's headline metric.

A cell is coloured if its verdict is worse, better or equivalent. Each cell shows one `Row` of the report's overheads.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ....common.number_format import readable_percent, readable_quantity
from ....stats.overhead import Row
from ...analysis.wording import joined
from ...build import Report
from ...names import capitalized, suite_name
from ..page.colours import BETTER, EQUIVALENT, FAINT, GRID, INK, ON_DARK, ON_LIGHT, WORSE
from ..page.document import Figure
from .canvas import MAX_ROWS, label, row_axes, to_svg_figure, wrapped

# Without matplotlib, `draw` in __init__.py raises ImportError before any figure is drawn.
with suppress(ImportError):
    from matplotlib.patches import Rectangle

MAX_COLUMNS = 7
# A cell gets darker where its stack is 1.05, 1.2 and 2 times slower, or faster, than the baseline.
_SHADE_THRESHOLDS = (1.05, 1.2, 2)
_INCONCLUSIVE: dict[str, Any] = {"facecolor": "none", "edgecolor": GRID, "hatch": "////", "linewidth": 0}
_LONGEST_TITLE = 100

# Maps a workload and its metric, and then a stack, to the row of that cell.
Columns = dict[tuple[str, str], dict[str, Row]]


def heat_maps(report: Report) -> Iterator[Figure]:
    """Yield the heat maps of each suite, as many as it takes to keep each within MAX_COLUMNS and MAX_ROWS."""
    for suites, columns in _by_suite(report):
        keys = list(columns)
        columns_per_figure = math.ceil(len(keys) / math.ceil(len(keys) / MAX_COLUMNS))
        for first in range(0, len(keys), columns_per_figure):
            part = {key: columns[key] for key in keys[first : first + columns_per_figure]}
            stacks = _stacks_of(part)
            for top in range(0, len(stacks), MAX_ROWS):
                yield _heat_map(report, suites, part, stacks[top : top + MAX_ROWS])


def _by_suite(report: Report) -> list[tuple[list[str], Columns]]:
    """Return the columns of each suite, without the baselines. Suites that have the same stacks are put together."""
    suite_of = {sample.workload: sample.suite or "" for sample in report.results.headline_samples}
    by_suite: dict[str, Columns] = {}
    for row in report.headline_rows:
        if row["stack"] != row["baseline"]:
            columns = by_suite.setdefault(suite_of[row["workload"]], {})
            columns.setdefault((row["workload"], row["metric"]), {})[row["stack"]] = row
    by_stacks: dict[tuple[str, ...], tuple[list[str], Columns]] = {}
    for suite, columns in by_suite.items():
        suites, joined = by_stacks.setdefault(tuple(_stacks_of(columns)), ([], {}))
        suites.append(suite)
        joined |= columns
    return list(by_stacks.values())


def _stacks_of(columns: Columns) -> list[str]:
    return list(dict.fromkeys(stack for rows in columns.values() for stack in rows))


def _title(report: Report, suites: list[str], rows: list[Row]) -> str:
    """Return words such as "Disk, against native"."""
    baselines = {report.names.stack_in_sentence(row["workload"], row["baseline"]) for row in rows}
    against = baselines.pop() if len(baselines) == 1 else "each stack's baseline"
    named = [suite_name(suite) for suite in suites if suite]
    return f"{capitalized(joined(named)) if named else 'Overheads'}, against {against}"


def _heat_map(report: Report, suites: list[str], columns: Columns, stacks: list[str]) -> Figure:
    title_width = 14 if len(columns) > 4 else 20
    titles = [wrapped(report.names.workload(*key), title_width, max_lines=4) for key in columns]
    lines = max(title.count("\n") + 1 for title in titles)
    shown = [row for rows in columns.values() for row in rows.values() if row["stack"] in stacks]
    names = {row["stack"]: report.names.stack(row["workload"], row["stack"]) for row in shown}
    # In inches.
    figure, axes = row_axes([names[stack] for stack in stacks], extra=0.42 + 0.14 * lines, row_height=0.27)
    title = _title(report, suites, shown)
    figure.suptitle(label(title, _LONGEST_TITLE), x=0.005, ha="left", fontsize=10, weight="bold")
    axes.set_xticks(range(len(columns)), titles, fontsize=8)
    axes.set_xlim(-0.5, max(len(columns), 4) - 0.5)
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    for x, rows in enumerate(columns.values()):
        for y, stack in enumerate(stacks):
            if stack not in rows:
                continue
            row = rows[stack]
            style, text, colour = _cell(row, report.results.times_start(row["workload"]))
            axes.add_artist(Rectangle((x - 0.48, y - 0.45), 0.96, 0.9, in_layout=False, **style))
            weight = "bold" if row["verdict"] in ("worse", "better") else "normal"
            axes.text(x, y, text, ha="center", va="center", color=colour, weight=weight, in_layout=False)
    return to_svg_figure(figure, workload="", caption=f"{title}. Positive is worse, and darker is more.")


def _cell(row: Row, is_start: bool) -> tuple[dict[str, Any], str, str]:
    """The style of a cell's rectangle, the cell's text, and the colour of that text.

    A start shows the time that the stack adds, since a percentage of a native start says little.
    """
    plain = {"facecolor": "none", "edgecolor": GRID, "linewidth": 0.6}
    if row["overhead_pct"] is None:
        return plain, "-", FAINT
    text = readable_percent(row["overhead_pct"])
    if is_start and row["compared_mean"] is not None and row["baseline_mean"] is not None:
        added = row["compared_mean"] - row["baseline_mean"]
        text = f"{'+' if added > 0 else ''}{readable_quantity(added, row['unit'], 3)}"
    if row["verdict"] == "inconclusive":
        return _INCONCLUSIVE, f"{text} ?", FAINT
    if row["verdict"] == "equivalent":
        return {"facecolor": EQUIVALENT, "linewidth": 0}, f"{text} =", INK
    # A slowdown of 0 would have no inverse.
    slowdown = row["slowdown"] or 1e-9
    shade = bisect.bisect(_SHADE_THRESHOLDS, max(slowdown, 1 / slowdown))
    colour = (WORSE if row["verdict"] == "worse" else BETTER)[shade]
    return {"facecolor": colour, "linewidth": 0}, text, ON_DARK if shade == len(_SHADE_THRESHOLDS) else ON_LIGHT
