"""The text of trend.html. It is made of the report's blocks, and so has its looks and its escaping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...common.number_format import readable_interval
from ...report.render.page.as_html import html_text
from ...report.render.page.document import Block, Bullets, Document, Heading, Paragraph, Section, Table
from ..model import Event, Trend, TrendSeries
from ..pooling import LEAST_DAYS, LEAST_RUNS
from . import wording

_FOLDED = ("Every change", "Runs")
_MOST_PANELS = 96
_MOST_ROWS = 300
_EVENTS_AT_TOP = 5
_MOVES_AT_TOP = 4
_CAUSES_AT_TOP = 4


def page_text(trend: Trend) -> str:
    """Return the whole page, without the sections that are empty."""
    sections = {
        "What changed": _summary(trend),
        "Overheads now": _current(trend),
        "What to distrust": _cautions(trend),
        "Run by run": _figures(trend),
        "Every change": _changes(trend),
        "Runs": _runs(trend),
    }
    filled = [Section(title, blocks, title in _FOLDED) for title, found in sections.items() if (blocks := list(found))]
    return html_text(Document("Trend of the overheads", wording.span(trend), filled))


def _summary(trend: Trend) -> Iterator[Block]:
    """Yield the answer, the main events from the newest, and the figures of the overheads that moved last."""
    yield Paragraph(wording.answer(trend))
    for one in trend.damaged:
        yield Paragraph(f"{one.path} is damaged, and is left out. {one.detail}", "warning")
    shown = wording.main_events(trend, _EVENTS_AT_TOP)
    items = []
    for event in reversed(shown):
        sentences = [wording.event_causes(event, _CAUSES_AT_TOP), *wording.event_effects(event, _MOVES_AT_TOP)]
        items.append((wording.event_lead(event), " ".join(sentences)))
    if items:
        yield Bullets(items)
    if len(shown) < len(trend.events):
        yield Paragraph(f"{len(trend.events) - len(shown)} more are under Every change.", "note")
    if moved := _moved(trend):
        yield from _drawn(trend, moved[:_MOVES_AT_TOP], "moved", "The overheads that changed last, run by run.")


def _current(trend: Trend) -> Iterator[Block]:
    rows = []
    for series in trend.series:
        last_day = (series.current or series).points[-1].run.created[:10]
        cells = wording.pool_cells(series.current)
        rows.append([series.labels.workload, wording.stack_name(series), *cells, last_day])
    yield from _table(["workload", "stack", *wording.POOL_HEADER, "last run"], rows, "<<>>><>")
    yield Paragraph(
        "Each overhead is pooled over the runs that have its latest setup: the same environment, work and method. "
        f"A verdict needs {LEAST_RUNS} runs. With runs on {LEAST_DAYS} days or more, the interval covers the "
        "differences between days.",
        "note",
    )


def _cautions(trend: Trend) -> Iterator[Block]:
    if cautions := list(wording.cautions(trend)):
        yield Bullets([("", text) for text in cautions])


def _figures(trend: Trend) -> Iterator[Block]:
    drawable = list(dict.fromkeys([*_moved(trend), *(series for series in trend.series if series.pools)]))
    if not drawable:
        return
    yield Paragraph(
        "A dot is one run, with its own 95% interval, and a hollow dot is not pooled. A cross is a run without an "
        "overhead. The runs are evenly spaced, in the order of time. A level line is a pooled overhead, and its band "
        "the 95% interval. An upright line marks a change and has its number; it is solid where the overhead is shown "
        "to have moved. Those overheads come first.",
        "legend",
    )
    yield from _drawn(trend, drawable[:_MOST_PANELS], "runs", "Each overhead, run by run.")
    if len(drawable) > _MOST_PANELS:
        yield Paragraph(f"trend.csv has {len(drawable) - _MOST_PANELS} more overheads.", "note")


def _moved(trend: Trend) -> list[TrendSeries]:
    """Return the series whose overheads are shown to have changed, from the one that changed last."""
    return list(dict.fromkeys(series for event in reversed(trend.events) for series, __ in event.moved))


def _drawn(trend: Trend, shown: list[TrendSeries], name: str, caption: str) -> Iterator[Block]:
    """Yield the figures of some series, or a warning if they cannot be drawn. `name` starts the figures' names."""
    try:
        # Imported only here, because matplotlib is optional and takes a second to load.
        from .figures import draw

        figures = draw(shown, trend.events, f"{caption} Higher is worse.")
    except ImportError as error:
        yield Paragraph(f"The figures need matplotlib 3.7 or later ({error}).", "warning")
        return
    for number, figure in enumerate(figures, start=1):
        yield figure._replace(name=f"{name}-{number}")


def _changes(trend: Trend) -> Iterator[Block]:
    """Yield each event in full, from the newest. The tables stop when they have _MOST_ROWS rows together."""
    rows_left = _MOST_ROWS
    for event in reversed(trend.events):
        yield Heading(f"{wording.event_lead(event)}, run {event.run.id}")
        yield Paragraph(wording.event_causes(event))
        if rows_left > 0:
            yield from _change_table(event)
            rows_left -= len(event.changes)
        else:
            yield Bullets([("", text) for text in wording.event_effects(event, _MOVES_AT_TOP)])
    if trend.events:
        yield Paragraph(
            "The growth is that of the cost of the same work: from +10% to +21% it is +10%. A change of the setup came "
            "with it, and need not be its cause.",
            "note",
        )


def _change_table(event: Event) -> Iterator[Block]:
    rows = [
        [
            series.labels.workload,
            wording.stack_name(series),
            wording.percent(change.before.conclusion.pct),
            wording.percent(change.after.conclusion.pct),
            wording.percent(change.conclusion.pct),
            readable_interval(change.conclusion.low_pct, change.conclusion.high_pct) or "-",
            wording.verdict_text(change.conclusion),
        ]
        for series, change in sorted(event.changes, key=lambda pair: not pair[1].conclusion.shows_difference)
    ]
    yield from _table(["workload", "stack", "before", "after", "growth", "95% interval", "verdict"], rows, "<<>>>><")


def _runs(trend: Trend) -> Iterator[Block]:
    numbers = {event.run: f"({event.number})" for event in trend.events}
    rows = [
        [
            wording.when(run.stamp.created),
            run.stamp.id,
            run.source,
            f"{sum(not point.exclusion for point in run.points)} of {len(run.points)}",
            numbers.get(run.stamp, ""),
        ]
        for run in reversed(trend.runs)
    ]
    yield from _table(["time (UTC)", "run", "source", "overheads pooled", "change"], rows, "<<<>>")
    if trend.left_out:
        yield Heading("Left out")
        yield Bullets([(str(one.path), one.detail) for one in trend.left_out])


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], alignments: str) -> Iterator[Block]:
    yield Table(header, rows[:_MOST_ROWS], alignments)
    if len(rows) > _MOST_ROWS:
        yield Paragraph(f"trend.json has {len(rows) - _MOST_ROWS} more.", "note")
