"""The words and the cells of a run's causes, for the terminal and the pages alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...common.number_format import readable_percent
from ..analysis.causes import UNEXPLAINED, ExplainedHeadline, ExplanationSummary, Tried
from ..analysis.wording import joined
from ..build import Report
from ..names import capitalized
from .remarks import failure_remarks, flag_remarks

CAUSES_NOTE = (
    "Each cost was measured again with one mechanism removed at a time. A share is the part of the cost that then went "
    "away, with its 95% interval. More rounds (layercost_rounds) can settle what is not sure."
)
# A mechanism causes little or none of a cost if its share is at most this, with the whole interval.
LITTLE_PCT = 20
_OUTCOMES = {
    "no_cause_found": "No cause is sure",
    "not_confirmed": "The cost was too small to show again in these rounds",
    "no_mechanism": "No mechanism that sets it apart can be removed",
    "not_measured": "It could not be measured again",
}


class CauseLine(NamedTuple):
    """One cost, such as "System calls, Docker (+19%):", and the sentences on its causes."""

    cost: str
    text: str


def cause_lines(report: Report) -> Iterator[CauseLine]:
    """Yield a line for each headline that was explained, with those that have a cause first."""
    if not report.explanation:
        return
    for headline in sorted(report.explanation["headlines"], key=lambda one: one["outcome"] != "explained"):
        workload = headline["workload"]
        row = report.rows[workload, report.results.headlines[workload], headline["stack"]]
        stack = report.names.stack_in_sentence(workload, headline["stack"])
        cost = f"{report.names.workload(workload)}, {stack} ({readable_percent(row['overhead_pct'] or 0)}):"
        yield CauseLine(cost, " ".join(_sentences(report, headline)))


def explanation_warnings(explanation: ExplanationSummary) -> Iterator[str]:
    """Yield the reasons to distrust an explanation, with the cause of each trial that failed in it."""
    if changed := explanation["changed"]:
        yield f"These have changed since the run, so the causes are those of today's system: {joined(changed)}."
    trials = explanation["trials"]
    if trials and trials["ok"] < trials["planned"]:
        yield f"Only {trials['ok']} of the explanation's {trials['planned']} trials succeeded."
    for name, rest in flag_remarks(explanation["flags"]):
        yield f"{name} {rest}"
    for series, cause, __ in failure_remarks(explanation["failures"]):
        yield f"{series} {cause}"


def _sentences(report: Report, headline: ExplainedHeadline) -> Iterator[str]:
    key = headline["workload"], headline["stack"]
    causes = [cause for cause in report.causes if (cause["workload"], cause["stack"]) == key]
    shares = []
    for cause in causes:
        share = _share(cause["share_pct"], cause["ci_low_pct"], cause["ci_high_pct"])
        is_rest = cause["mechanism"] == UNEXPLAINED.name
        shares.append(f"{share} is unexplained" if is_rest else f"{cause['title']} causes {share}")
    yield f"{capitalized('; '.join(shares))}." if shares else f"{_OUTCOMES[headline['outcome']]}."
    for cause in causes:
        if cause["remedy"]:
            weakens = ", but weakens isolation" if cause["weakens_isolation"] else ""
            part = "that part" if len(causes) <= 2 else f"the part of {cause['title']}"
            yield f"{cause['remedy']} avoids {part}{weakens}."
    for tried in headline["tried"]:
        if tried["verdict"] == "helps":
            growth = _share(*(-(pct or 0) for pct in (tried["share_pct"], tried["ci_high_pct"], tried["ci_low_pct"])))
            yield f"Without {tried['title']}, the overhead grows by {growth}."
    if headline["outcome"] in ("explained", "no_cause_found"):
        yield from _other_removals(headline["tried"])


def _other_removals(removals: list[Tried]) -> Iterator[str]:
    """Yield the sentences on the mechanisms that are no proven cause. One that may be a cause keeps its figures."""
    groups: dict[str, list[str]] = {"Not sure": [], "Little or none": [], "Not measured": []}
    for tried in removals:
        pct, low, high = tried["share_pct"], tried["ci_low_pct"], tried["ci_high_pct"]
        if tried["verdict"] in ("cause", "helps"):
            continue
        if pct is None or low is None or high is None:
            groups["Not measured" if tried["verdict"] == "not_measured" else "Not sure"].append(tried["title"])
        elif high <= LITTLE_PCT:
            groups["Little or none"].append(tried["title"])
        else:
            groups["Not sure"].append(f"{tried['title']} {_share(pct, low, high)}")
    for start, words in groups.items():
        if words:
            yield f"{start}: {', '.join(words)}."


def _share(pct: float, low: float, high: float) -> str:
    return f"{round(pct)}% ({round(low)} to {round(high)})"
