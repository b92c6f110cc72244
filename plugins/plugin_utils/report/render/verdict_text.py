"""Verdicts as the tables spell them, with the reason where the interval alone would suggest another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...stats.verdicts import EQUIVALENT_MIN_ROUNDS, SIGNIFICANCE, Judged

_REASONS = {"chance": "may be chance", "few_rounds": "too few rounds", "outlier": "has an outlier"}
_MARKS = {"worse": "*", "better": "*", "equivalent": "="}


def verdict_text(comparison: Judged) -> str:
    """As in "worse" and "inconclusive: may be chance". Context has no verdict, and so no text."""
    if reason := reason_text(comparison):
        return f"{comparison['verdict']}: {reason}"
    return comparison["verdict"] or ""


def reason_text(comparison: Judged) -> str | None:
    """Why a comparison is inconclusive, unless its interval shows that."""
    return _REASONS.get(comparison["reason"] or "")


def verdict_mark(comparison: Judged) -> str:
    """One character, for a table that has no room for words."""
    if comparison["reason"] == "chance":
        return "~"
    return _MARKS.get(comparison["verdict"] or "", "?")


def reason_notes(comparisons: Iterable[Judged], significance: float) -> Iterator[str]:
    """A sentence for each reason that occurs. `significance` is that of the metrics other than the headlines."""
    reasons = {one["reason"] for one in comparisons}
    if "chance" in reasons:
        text = "May be chance (~): the interval excludes zero, but among this many comparisons some do so by chance."
        if significance < SIGNIFICANCE:
            text += f" Since no headline differs, the other metrics need an adjusted p-value below {significance}."
        yield text
    if "few_rounds" in reasons:
        yield (
            f"Too few rounds: the interval is narrow, but fewer than {EQUIVALENT_MIN_ROUNDS} rounds "
            "can miss a cost that comes as rare stalls."
        )
    if "outlier" in reasons:
        yield "Has an outlier: the interval is narrow, but one of the two stacks had a trial far from its others."
