"""A trend as a short answer for a terminal. The page and the files have all that it leaves out."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...common.printable import printable
from ...common.prose import counted
from ...report.analysis.wording import joined
from ...report.render.tables import WIDTH, aligned
from ..model import Event, Trend, TrendSeries
from . import wording

_MOST_EVENTS = 5
_MOST_CAUSES = 3
_MOST_MOVES = 6
# With more overheads than this, those that are equivalent to their baselines are only counted.
_FEW_ROWS = 12
_MOST_ROWS = 24
_MOST_CAUTIONS = 8


def terminal_text(trend: Trend, directory: Path | None, file_names: Sequence[str]) -> str:
    """Return the text. `directory` is where the files were written, or None in check mode."""
    lines = [f"Trend of {wording.span(trend)}", "", *_wrapped(wording.answer(trend), 0)]
    shown = wording.main_events(trend, _MOST_EVENTS)
    for event in shown:
        lines += ["", *_event_lines(event)]
    if hidden := len(trend.events) - len(shown):
        lines += ["", f"  trend.html has {counted(hidden, 'more change')}."]
    lines += ["", "Overheads in the latest setup, pooled over its runs", *_table(trend)]
    if cautions := list(wording.cautions(trend)):
        if len(cautions) > _MOST_CAUTIONS:
            cautions[_MOST_CAUTIONS:] = [f"trend.html has {len(cautions) - _MOST_CAUTIONS} more."]
        lines += ["", "What to distrust", *(line for text in cautions for line in _wrapped(text, 2))]
    if left_out := list(_left_out(trend)):
        lines += ["", "Left out", *left_out]
    files = joined(file_names)
    lines += ["", printable(f"Wrote {files} in {directory}") if directory else f"Check mode: {files} are not written."]
    return "\n".join(lines)


def _event_lines(event: Event) -> Iterator[str]:
    yield from _wrapped(f"{wording.event_lead(event)}: {wording.event_causes(event, _MOST_CAUSES)}", 2)
    for text in wording.event_effects(event, _MOST_MOVES):
        yield from _wrapped(text, 6)


def _table(trend: Trend) -> Iterator[str]:
    """Yield the lines of a table with a row for each series, under the name of its workload."""
    notable = trend.series
    if len(notable) > _FEW_ROWS:
        notable = [series for series in notable if not _is_equivalent(series)]
    shown = notable[:_MOST_ROWS]
    rows = [[wording.stack_name(series), *wording.pool_cells(series.current)] for series in shown]
    header, *lines = aligned([["", *wording.POOL_HEADER], *rows], "<>>><")
    if shown:
        yield f"  {header}"
    heading = None
    for series, line in zip(shown, lines, strict=True):
        own = series.labels.workload
        newest = (series.current or series).points[-1].run
        if newest.created < trend.runs[-1].stamp.created:
            own += f" (as of {wording.when(newest.created)})"
        if own != heading:
            heading = own
            yield f"  {printable(heading)}"
        yield f"  {line}"
    if equivalent := len(trend.series) - len(notable):
        yield f"  Not joined, because they are equivalent to their baselines: {counted(equivalent, 'overhead')}."
    if len(notable) > len(shown):
        yield f"  trend.html has {len(notable) - len(shown)} more."


def _is_equivalent(series: TrendSeries) -> bool:
    """Whether a series' present verdict is `equivalent`, pooled or in its only run."""
    return wording.pool_cells(series.current)[-1].startswith("equivalent")


def _left_out(trend: Trend) -> Iterator[str]:
    for one in trend.damaged:
        yield from _wrapped(f"{one.path} is damaged. {one.detail}", 2)
    for cause, words in (("duplicate", "Already counted"), ("empty", "With no stack that has a baseline")):
        if names := list(dict.fromkeys(one.path.name for one in trend.left_out if one.cause == cause)):
            if len(names) > _MOST_CAUSES:
                names[_MOST_CAUSES:] = [f"{len(names) - _MOST_CAUSES} more"]
            yield from _wrapped(f"{words}: {joined(names)}.", 2)


def _wrapped(text: str, indent: int) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 2),
        break_long_words=False,
        break_on_hyphens=False,
    )
