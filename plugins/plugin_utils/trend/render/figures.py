"""Draws a panel for each series: its overhead in each run, its pools, and its changes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...report.read.origin import RunStamp
from ...report.render.figures import canvas as drawing
from ...report.render.figures.canvas import IMPORT_ERROR, canvas, label, styled, to_svg_figure, wrapped
from ...report.render.page.colours import FAINT, GAIN, GRID, INK, LOSS
from ...report.render.page.document import Figure
from ..model import Event, TrendSeries
from ..runs import Point
from . import wording

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS_PER_FIGURE = 12
# In inches.
_PANEL_HEIGHT = 1.7
# With more runs than this, a panel takes the whole width of the page.
_MOST_RUNS_SIDE_BY_SIDE = 30
# About how many characters of a label fit across the whole page.
_CHARACTERS = 104
_COLOURS = {"worse": LOSS, "better": GAIN}


def draw(all_series: Sequence[TrendSeries], events: Sequence[Event], caption: str) -> list[Figure]:
    """Return the figures with the panels of series that have pools. Raises ImportError if matplotlib is missing."""
    if IMPORT_ERROR:
        raise IMPORT_ERROR
    numbers = {event.run: event.number for event in events}
    columns = 1 if max(len(series.points) for series in all_series) > _MOST_RUNS_SIDE_BY_SIDE else 2
    figures: list[Figure] = []
    with styled():
        for start in range(0, len(all_series), _PANELS_PER_FIGURE):
            shown = all_series[start : start + _PANELS_PER_FIGURE]
            rows = math.ceil(len(shown) / columns)
            figure = canvas(_PANEL_HEIGHT * rows)
            figure.set_layout_engine("constrained", h_pad=0.08)
            for index, series in enumerate(shown, start=1):
                _panel(figure.add_subplot(rows, columns, index), series, numbers, _CHARACTERS // columns)
            figures.append(to_svg_figure(figure, "", caption))
    return figures


def _panel(axes: Axes, series: TrendSeries, numbers: Mapping[RunStamp, int], characters: int) -> None:
    """Draw one series. The y axis has the logarithms of its slowdowns, and `characters` fit across the x axis."""
    title = wording.series_name(series)
    if len(title) > characters:
        title = f"{label(series.labels.workload, characters)}\n{wrapped(wording.stack_name(series), characters, 2)}"
    else:
        title = label(title, characters)
    axes.set_title(title, loc="left", fontsize=9, pad=13)
    axes.set_xlim(-0.5, len(series.points) - 0.5)
    _overhead_axis(axes, series)
    _time_axis(axes, series.points, characters)
    _draw_pools(axes, series)
    _draw_points(axes, series.points, characters)
    _draw_changes(axes, series, numbers, characters)


def _overhead_axis(axes: Axes, series: TrendSeries) -> None:
    """Make room for zero, the margin and every run. A very wide interval is cut off, or it would flatten the rest."""
    margin = _log(max(series.margin_pct, 0.5))
    logs = [-margin, margin, *(point.estimate.log for point in series.points if point.estimate)]
    least, most = min(logs), max(logs)
    ends = [end for point in series.points for end in _interval(point) or ()]
    for conclusion in (pool.conclusion for pool in series.pools if pool.conclusion.reason != "few_runs"):
        ends += [_log(bound) for bound in (conclusion.low_pct, conclusion.high_pct) if bound is not None]
    reach = (most - least) / 2
    low, high = max(min([least, *ends]), least - reach), min(max([most, *ends]), most + reach)
    low, high = low - (high - low) * 0.06, high + (high - low) * 0.06
    if high - low < math.log(4):
        locator = drawing.MaxNLocator(4, steps=[1, 2, 5, 10])
        percents = list(locator.tick_values(100 * math.expm1(low), 100 * math.expm1(high)))
    else:
        percents = [0, *(step * 10.0**power for power in range(2, 13) for step in (1, 3)), -50, -90, -99, -99.9]
    ticks: dict[float, str] = {}
    for pct in sorted(percents, key=abs):
        is_clear = all(abs(_log(pct) - tick) > (high - low) / 6 for tick in ticks)
        if pct > -100 and low <= _log(pct) <= high and is_clear:
            ticks[_log(pct)] = f"{pct:+g}%" if pct else "0"
    axes.set_yticks(list(ticks), list(ticks.values()), fontsize=8)
    axes.set_ylim(low, high)
    axes.grid(axis="y", linewidth=0.4)
    axes.set_axisbelow(True)
    axes.axhline(0, color=FAINT, linewidth=0.8)


def _time_axis(axes: Axes, points: Sequence[Point], characters: int) -> None:
    """Label as many runs as fit. The labels have the time of day too if two of them would be the same day."""
    for length in (len("2026-03-01"), len("2026-03-01 09:15")):
        stride = math.ceil(len(points) / max(characters // (length + 4), 1))
        places = range(stride // 2, len(points), stride)
        texts = [wording.when(points[place].run.created)[:length] for place in places]
        if len(set(texts)) == len(texts):
            break
    axes.set_xticks(places, texts, fontsize=8)


def _draw_pools(axes: Axes, series: TrendSeries) -> None:
    """Draw a pool's overhead and interval behind each stretch of its runs."""
    start = -0.5
    for pool, stretch in itertools.groupby(series.points, key=series.pool_of.__getitem__):
        ends = [start, start + len(list(stretch))]
        start = ends[1]
        conclusion = pool.conclusion
        if conclusion.pct is None or conclusion.low_pct is None or conclusion.high_pct is None:
            continue
        # The interval of two runs is so wide that its band would fill the panel.
        if conclusion.reason != "few_runs":
            axes.fill_between(
                ends, _log(conclusion.low_pct), _log(conclusion.high_pct), color=GRID, alpha=0.6, linewidth=0
            )
        axes.plot(
            ends, [_log(conclusion.pct)] * 2, color=_COLOURS.get(conclusion.verdict, FAINT), linewidth=1.5, zorder=2.5
        )


def _draw_points(axes: Axes, points: Sequence[Point], characters: int) -> None:
    size = 4.5 if len(points) < characters / 3 else 2.5
    # One line with gaps takes far fewer bytes than a line for each interval.
    xs: list[float] = []
    ys: list[float] = []
    for place, point in enumerate(points):
        if interval := _interval(point):
            xs += [place, place, math.nan]
            ys += [*interval, math.nan]
    axes.plot(xs, ys, color=FAINT, linewidth=size / 5)
    for is_pooled in (True, False):
        logs = {
            place: point.estimate.log
            for place, point in enumerate(points)
            if point.estimate and is_pooled == (point.exclusion is None)
        }
        fill, own_size = (INK, size) if is_pooled else ("none", size + 2)
        axes.plot(list(logs), list(logs.values()), "o", color=INK, markerfacecolor=fill, markersize=own_size, zorder=3)
    empty = [place for place, point in enumerate(points) if not point.estimate]
    axes.plot(empty, [0.07] * len(empty), "x", color=INK, markersize=5, transform=axes.get_xaxis_transform())


def _draw_changes(axes: Axes, series: TrendSeries, numbers: Mapping[RunStamp, int], characters: int) -> None:
    """Draw a line before each run that has a change, with the change's number above it where there is room."""
    places = {point.run: place - 0.5 for place, point in enumerate(series.points)}
    least_gap = 4 * len(series.points) / characters
    numbered: list[float] = []
    for change in sorted(series.changes, key=lambda change: not change.conclusion.shows_difference):
        place = places[change.run]
        colour = _COLOURS.get(change.conclusion.verdict, FAINT)
        axes.axvline(place, color=colour, linewidth=0.9, linestyle="-" if change.conclusion.shows_difference else ":")
        if all(abs(place - other) >= least_gap for other in numbered):
            numbered.append(place)
            text = f"({numbers[change.run]})"
            axes.text(place, 1.03, text, ha="center", fontsize=8, color=colour, transform=axes.get_xaxis_transform())


def _interval(point: Point) -> tuple[float, float] | None:
    if point.row is None or point.row["ci_low_pct"] is None or point.row["ci_high_pct"] is None:
        return None
    return _log(point.row["ci_low_pct"]), _log(point.row["ci_high_pct"])


def _log(overhead_pct: float) -> float:
    """Return the logarithm of an overhead's slowdown. An interval can reach below -100%, which has none."""
    return math.log(max(1 + overhead_pct / 100, 1e-9))
