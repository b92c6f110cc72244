"""Plots of each stack's overhead with its 95% interval, drawn over a dot for each trial."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ....stats.overhead import Row
from ...build import Report
from ...model import Results
from ..page.colours import EQUIVALENT, FAINT, GAIN, INK, LOSS
from ..page.document import Figure
from .canvas import MAX_ROWS, is_drawable, row_axes, slowdown_axis, to_svg_figure

MAX_TRIALS = 60
_MARKER_STYLES: dict[str | None, dict[str, Any]] = {
    "worse": {"marker": ">", "color": LOSS},
    "better": {"marker": "<", "color": GAIN},
    "equivalent": {"marker": "s", "color": INK},
}
_INCONCLUSIVE_STYLE: dict[str, Any] = {"marker": "o", "color": INK, "markerfacecolor": "none"}


def interval_plots(report: Report) -> Iterator[Figure]:
    """Yield a plot for each headline metric in which some stack is compared with a baseline."""
    metrics: dict[tuple[str, str], list[Row]] = {}
    for row in report.headline_rows:
        if is_drawable(row["slowdown"]):
            metrics.setdefault((row["workload"], row["metric"]), []).append(row)
    for rows in metrics.values():
        if any(row["stack"] != row["baseline"] for row in rows):
            yield _plot(report, rows[:MAX_ROWS])


def _plot(report: Report, rows: list[Row]) -> Figure:
    results, names = report.results, report.names
    figure, axes = row_axes([names.stack(row["workload"], row["stack"]) for row in rows])
    margin = min(results.margin_pct / 100, 0.9)
    dots = [(x, y + offset) for y, row in enumerate(rows) for x, offset in _trial_dots(results, row)]
    shown = [1 - margin, 1 + margin, *(x for x, __ in dots), *(row["slowdown"] or 1 for row in rows)]
    # A very wide interval runs off the edge of the plot, so that it does not squeeze everything else together.
    least, most = min(shown), max(shown)
    reach = math.sqrt(most / least)
    axes.axvspan(1 - margin, 1 + margin, color=EQUIVALENT, linewidth=0, zorder=0)
    axes.plot([x for x, __ in dots], [y for __, y in dots], ".", color=FAINT, markersize=3.5, markeredgewidth=0)
    for y, row in enumerate(rows):
        if row["stack"] == row["baseline"]:
            continue
        style = _MARKER_STYLES.get(row["verdict"], _INCONCLUSIVE_STYLE)
        if row["ci_low_pct"] is not None and row["ci_high_pct"] is not None:
            ends = [max(1 + pct / 100, 1e-13) for pct in (row["ci_low_pct"], row["ci_high_pct"])]
            axes.plot(ends, [y, y], color=style["color"], linewidth=1.6, solid_capstyle="butt")
            shown += [max(ends[0], least / reach), min(ends[1], most * reach)]
        axes.plot([row["slowdown"] or 1], [y], markersize=6.5, **style)
    slowdown_axis(axes, shown)
    axes.set_xlabel("overhead")
    caption = f"{names.workload(rows[0]['workload'], rows[0]['metric'])}: overheads, 95% intervals and single trials."
    return to_svg_figure(figure, rows[0]["workload"], caption)


def _trial_dots(results: Results, row: Row) -> Iterator[tuple[float, float]]:
    """Yield each trial's slowdown against the baseline's mean, and its vertical offset from the middle of its row."""
    samples = results.headline_samples_by_series[row["workload"], row["metric"], row["stack"]]
    samples = samples[:: math.ceil(len(samples) / MAX_TRIALS)]
    mean = row["baseline_mean"] or 1
    for index, sample in enumerate(samples):
        ratio = sample.value / mean
        if is_drawable(ratio):
            slowdown = ratio if row["better"] == "lower" else 1 / ratio
            yield slowdown, 0.6 * ((index + 0.5) / len(samples) - 0.5)
