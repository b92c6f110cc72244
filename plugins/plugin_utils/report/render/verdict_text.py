"""Spells verdicts for the tables. A reason is added where the interval alone would suggest another verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...stats.boots import LEAST_BOOTS
from ...stats.verdicts import EQUIVALENT_MIN_ROUNDS, SIGNIFICANCE, Judged
from ..analysis.wording import REASONS

_NOTES = {
    "few_rounds": f"the interval is narrow, but fewer than {EQUIVALENT_MIN_ROUNDS} rounds can miss a cost that comes "
    "as rare stalls.",
    "outlier": "the interval is narrow, but one of the two stacks had a trial far from its others.",
    "few_boots": "the two stacks run under different kernels, and all rounds of one boot are one sample of it. "
    f"A verdict needs {LEAST_BOOTS} boots of each.",
    "impossible": "a guest's disk cannot outrun its host's, so something other than the disk was measured.",
    "cached": "the benchmark reads this through the page cache, so it is no cost of storage.",
    "same_kernel": "the nodes that stand for two machines share a kernel, so no wire was measured.",
    "other_filesystem": "the two stacks write to different filesystems, or to two kinds, so the figure compares those. "
    "Put layercost_data_dir on the filesystem of the container engine's data, and for guests on ext4.",
    "client_saturated": "the client had a CPU fully busy, so the figure may be its limit and not the server's.",
    "unlike_paths": "within one machine, a stream's sender does its receiver's work too, unless a virtual NIC lies "
    "between them. That favours the guest. Use a client on another machine.",
    "partly_monitored": "some trials lack this metric of the monitor's, so the rest may be biased.",
    "not_warm": "a server was still getting faster while it was measured. Raise the workload's warm_up.",
    "hindered_replicas": "a replica got no requests, or less CPU than its limit, so fewer were measured than planned.",
    "cloud_devices": "a cloud may serve its guest with other drives and networks than the metal has, so the figure is "
    "no cost of the hypervisor alone.",
}
_MARKS = {"worse": "*", "better": "*", "equivalent": "="}


def verdict_text(comparison: Judged) -> str:
    """The verdict in words, as in "worse" or "inconclusive: may be chance". It is "" for a metric that is context."""
    if reason := reason_text(comparison):
        return f"{comparison['verdict']}: {reason}"
    return comparison["verdict"] or ""


def reason_text(comparison: Judged) -> str | None:
    """Words for why a comparison is inconclusive. None if it is not, or if its interval already shows why."""
    return REASONS.get(comparison["reason"] or "")


def verdict_mark(comparison: Judged) -> str:
    """The verdict as one character, for a table that has no room for words."""
    if comparison["reason"] == "chance":
        return "~"
    return _MARKS.get(comparison["verdict"] or "", "?")


def reason_notes(comparisons: Iterable[Judged], significance: float) -> Iterator[str]:
    """Yield a sentence that explains each reason that occurs in the comparisons.

    `significance` is the level for the metrics that are not headlines.
    """
    reasons = {one["reason"] for one in comparisons}
    if "chance" in reasons:
        text = "May be chance (~): the interval excludes zero, but among this many comparisons some do so by chance."
        if significance < SIGNIFICANCE:
            text += f" Since no headline differs, the other metrics need an adjusted p-value below {significance}."
        yield text
    for reason, note in _NOTES.items():
        if reason in reasons:
            yield f"{REASONS[reason].capitalize()}: {note}"
