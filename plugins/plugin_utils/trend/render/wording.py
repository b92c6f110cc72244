"""The sentences and the cells that the terminal and the page share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...common.number_format import readable_interval, readable_percent
from ...common.prose import counted
from ...report.analysis.wording import joined
from ...report.names import capitalized
from ...report.render.verdict_text import reason_text
from ..model import Change, Conclusion, Event, Pool, Trend, TrendSeries
from ..pooling import LEAST_DAYS, LEAST_RUNS
from ..runs import Point
from ..setups import ChangedFact

POOL_HEADER = ("runs", "overhead", "95% interval", "verdict")
_REASONS = {
    "few_runs": "too few runs",
    "runs_left_out": "runs left out",
    "chance": "may be chance",
    "few_rounds": "too few rounds",
}
_EXCLUSIONS = {
    "failed_trials": "trials failed",
    "unfinished": "the run is unfinished",
    "no_overhead": "its overhead is unknown",
    "withheld": "its verdict is withheld",
}
# A fact whose name has one of these words is the likeliest cause of a change, and is named first.
_LIKELY_CAUSES = {"scale", "imported", "kernel", "cpu", "version", "hypervisor"}
_LONGEST_VALUE = 60
_HASH = re.compile(r"[0-9a-f]{12}")


def when(time: str) -> str:
    """Return a run's time to the minute, such as "2026-03-01 09:15"."""
    return time[:16].replace("T", " ")


def span(trend: Trend) -> str:
    """Return how many runs a trend has, and from when."""
    first, last = when(trend.runs[0].stamp.created), when(trend.runs[-1].stamp.created)
    times = f"on {first}" if first == last else f"from {first} to {last}"
    return f"{counted(len(trend.runs), 'run')} {times} UTC"


def stack_name(series: TrendSeries) -> str:
    """Return the name of a series' stack. Its baseline follows, unless that goes without saying."""
    labels = series.labels
    return f"{labels.stack}, against {labels.baseline}" if labels.baseline else labels.stack


def series_name(series: TrendSeries) -> str:
    return f"{series.labels.workload}: {stack_name(series)}"


def answer(trend: Trend) -> str:
    """Return the sentence that says whether any overhead has changed."""
    if len(trend.runs) == 1:
        return f"One run shows no trend. A pooled verdict needs {LEAST_RUNS} runs of one setup."
    moved = {series for event in trend.events for series, __ in event.moved}
    if moved:
        return f"{len(moved)} of {counted(len(trend.series), 'overhead')} changed."
    if trend.events:
        return f"The setup changed in {counted(len(trend.events), 'run')}. No overhead is shown to have changed."
    if all(len(series.points) == 1 for series in trend.series):
        return "No two runs have an overhead in common."
    return "The setup stayed the same, and no overhead is shown to have changed."


def main_events(trend: Trend, most: int) -> list[Event]:
    """Return at most so many events, in the order of time: the newest, and those that moved an overhead or may have."""

    def importance(event: Event) -> tuple[bool, bool, bool, int]:
        return event is trend.events[-1], bool(event.moved), bool(_largest_unproven(event)), event.number

    ranked = sorted(trend.events, key=importance)
    return sorted(ranked[-most:], key=lambda event: event.number)


def event_lead(event: Event) -> str:
    return f"({event.number}) {when(event.run.created)}"


def event_causes(event: Event, most: int | None = None) -> str:
    """Return what changed in the setups with an event's run. With `most`, only so many facts are named."""
    phrases = _difference_phrases([one for __, change in event.changes for one in change.differences], bool(most))
    if not phrases:
        return "Nothing that the runs record changed."
    if most and len(phrases) > most:
        phrases[most:] = [f"and {len(phrases) - most} more"]
    return capitalized("; ".join(phrases)) + "."


def event_effects(event: Event, most: int) -> Iterator[str]:
    """Yield a sentence for each of the `most` largest moves of an event, and one for its other overheads."""
    for series, change in event.moved[:most]:
        yield _moved_sentence(event, series, change)
    if len(event.moved) > most:
        yield f"{len(event.moved) - most} more moved by less."
    if others := _others_sentence(event):
        yield others


def _moved_sentence(event: Event, series: TrendSeries, change: Change) -> str:
    """Return how an overhead moved. Its own causes follow if they are only some of the event's."""
    text = f"{series_name(series)} {'rose' if change.conclusion.verdict == 'worse' else 'fell'} {_from_to(change)}"
    own = {one.what for one in change.differences}
    if own == {one.what for __, other in event.changes for one in other.differences}:
        return f"{text}."
    if not own:
        return f"{text}, with no recorded change of its setup."
    names = sorted(own, key=_likeliest_first)
    if len(names) > 3:
        names[3:] = [f"{len(names) - 3} more"]
    return f"{text}, with the change of {joined(names)}."


def _others_sentence(event: Event) -> str | None:
    """Return what is known of an event's overheads that are not shown to have moved, or None if there are none."""
    others = [(series, change) for series, change in event.changes if not change.conclusion.shows_difference]
    counts = Counter(_unmoved_words(change.conclusion) for __, change in others)
    if not counts:
        return None
    parts = "; ".join(f"{count} {words}" for words, count in counts.most_common())
    text = f"{'Other overheads' if event.moved else 'Overheads'}: {parts}."
    if unproven := _largest_unproven(event):
        series, change = unproven
        text += f" The largest unproven move is of {series_name(series)}, {_from_to(change)}."
    return text


def _largest_unproven(event: Event) -> tuple[TrendSeries, Change] | None:
    """Return the largest of an event's inconclusive changes that are beyond the margin, or None if there is none."""
    unproven = [
        (series, change)
        for series, change in event.changes
        if change.conclusion.verdict == "inconclusive" and abs(change.conclusion.pct or 0) > series.margin_pct
    ]
    return max(unproven, key=lambda pair: abs(pair[1].conclusion.pct or 0), default=None)


def pool_cells(pool: Pool | None) -> list[str]:
    """Return the cells under POOL_HEADER. A pool of one run shows that run's own interval and verdict."""
    if pool is None:
        return ["0", "-", "-", "overhead unknown"]
    runs = str(len(pool.counted)) if pool.counted == pool.points else f"{len(pool.counted)} of {len(pool.points)}"
    if not pool.counted:
        return [runs, "-", "-", exclusion_text(pool.points[-1])]
    conclusion = pool.conclusion
    low, high, verdict = conclusion.low_pct, conclusion.high_pct, verdict_text(conclusion)
    row = pool.counted[0].row
    if row and len(pool.counted) == 1 and conclusion.reason == "few_runs":
        low, high, verdict = row["ci_low_pct"], row["ci_high_pct"], f"{row['verdict']} in one run"
    if pool.is_indicative:
        verdict += " (indicative)"
    return [runs, percent(conclusion.pct), readable_interval(low, high) or "-", verdict]


def verdict_text(conclusion: Conclusion) -> str:
    if conclusion.verdict == "not_compared":
        return "not compared: other work"
    reason = _REASONS.get(conclusion.reason or "")
    return f"{conclusion.verdict}: {reason}" if reason else conclusion.verdict


def exclusion_text(point: Point) -> str:
    """Return why a point is in no pooled figure."""
    if point.exclusion == "withheld" and point.row:
        return f"withheld: {reason_text(point.row)}"
    return _EXCLUSIONS[point.exclusion or "no_overhead"]


def percent(value: float | None) -> str:
    return "-" if value is None else readable_percent(value)


def cautions(trend: Trend) -> Iterator[str]:
    """Yield a sentence for each reason to distrust the trend's figures."""
    for series in trend.series:
        newest = series.points[-1]
        if series.is_newest_unusual and newest.row:
            yield (
                f"{series_name(series)} was {percent(newest.row['overhead_pct'])} in its newest run, which is far "
                f"from the earlier runs of that setup. If it stays so for {LEAST_DAYS} days, it counts as a change."
            )
    warnings = Counter(words for run in trend.runs for words in run.warnings)
    for words, count in warnings.items():
        yield f"In {counted(count, 'run')}, {words}."
    if imported := sum(run.source == "imported" for run in trend.runs):
        yield (
            f"In {counted(imported, 'run')}, the samples were imported, so a change of their environment goes unseen."
        )
    excluded: dict[str, list[Point]] = {}
    for point in (point for run in trend.runs for point in run.points if point.exclusion):
        excluded.setdefault(_EXCLUSIONS[point.exclusion or ""], []).append(point)
    for words, points in excluded.items():
        runs = list(dict.fromkeys(point.run.id for point in points))
        where = runs[0] if len(runs) == 1 else f"{len(runs)} runs, most recently {runs[-1]}"
        yield f"Not pooled, because {words}: {counted(len(points), 'figure')} of {where}."
    current = [pool for series in trend.series if (pool := series.current)]
    if any(pool.is_indicative for pool in current):
        yield "An indicative figure is from runs that are too small to publish."
    if few_days := sum(len(pool.counted) > 1 and pool.days < LEAST_DAYS for pool in current):
        yield (
            f"The runs of {counted(few_days, 'pooled overhead')} are from fewer than {LEAST_DAYS} days, "
            "so the intervals do not cover the differences between days."
        )


def _from_to(change: Change) -> str:
    return f"from {percent(change.before.overhead_pct)} to {percent(change.after.overhead_pct)}"


def _unmoved_words(conclusion: Conclusion) -> str:
    if conclusion.verdict == "equivalent":
        return "unchanged, to within the margin"
    if conclusion.verdict == "not_compared":
        return "cannot be compared, since the work differs"
    if conclusion.reason == "few_runs":
        return "with too few runs or days to tell"
    return "with too many runs left out to tell" if conclusion.reason == "runs_left_out" else "too noisy to tell"


def _difference_phrases(differences: Sequence[ChangedFact], is_short: bool) -> list[str]:
    """Return a phrase for each fact that changed. Hosts on which it changed alike share one."""
    hosts: dict[tuple[str, str], dict[str, None]] = {}
    for one in sorted(set(differences), key=lambda one: (_likeliest_first(one.what), str(one))):
        hosts.setdefault((one.what, _values_text(one, is_short)), {})[one.host] = None
    phrases = []
    for (what, values), names in hosts.items():
        subject = f"{what} of {joined(list(names))}" if any(names) else what
        phrases.append(f"{subject} changed{values}")
    return phrases


def _likeliest_first(what: str) -> tuple[bool, bool, str]:
    return not _LIKELY_CAUSES & set(what.split()), what.startswith("mitigation "), what


def _values_text(difference: ChangedFact, is_short: bool) -> str:
    """Return " from OLD to NEW". A short text leaves out values that are long, or that are hashes."""
    old, new = (value or "none" for value in (difference.before, difference.after))
    if is_short and any(len(value) > _LONGEST_VALUE or _HASH.search(value) for value in (old, new)):
        return ""
    return f" from {old} to {new}"
