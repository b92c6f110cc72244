"""The words and the cells of rankings, for the terminal and the pages alike."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ...common.number_format import readable_interval, readable_percent
from ..analysis.runtimes import RuntimeRank
from ..analysis.suites import SuiteRank
from ..names import Names

Rank = TypeVar("Rank", bound=SuiteRank)

RUNTIMES_HEADER = ["suite", "runtime", "overhead", "95% interval", "rank", "stack"]
RUNTIMES_ALIGNMENTS = "<<>><<"


def with_rank_words(ranking: Sequence[Rank]) -> Iterator[tuple[Rank, str]]:
    """Yield each entry with words for what the data show about its rank.

    Its place in the order alone proves nothing.
    """
    candidates = sum(rank["may_be_best"] for rank in ranking)
    for rank in ranking:
        if len(ranking) == 1:
            yield rank, "no rival"
        elif not rank["may_be_best"]:
            yield rank, "costs more"
        else:
            yield rank, "cheapest" if candidates == 1 else "not told apart"


def runtime_rows(ranks: Sequence[RuntimeRank], names: Names) -> Iterator[list[str]]:
    """Yield the cells of each runtime's row, under RUNTIMES_HEADER. A suite is named only in its first row."""
    for __, group in itertools.groupby(ranks, lambda rank: rank["group"]):
        for index, (rank, words) in enumerate(with_rank_words(list(group))):
            suite = rank["suite"] or "all"
            if rank["metrics"] < rank["of_metrics"]:
                suite += f", {rank['metrics']} of {rank['of_metrics']}"
            overhead = readable_percent(100 * (rank["geomean_slowdown"] - 1))
            interval = readable_interval(rank["ci_low_pct"], rank["ci_high_pct"]) or "-"
            yield [
                suite if index == 0 else "",
                rank["runtime"],
                overhead,
                interval,
                words,
                names.stack(None, rank["stack"]),
            ]
