"""Finds the stacks whose server was still getting faster while it was measured, because the warm-up was too short."""

from __future__ import annotations

from statistics import fmean

from ...model import flags
from ...stats.intervals import mean_half_width, summarize
from ..model import Results, series_name

# From the first third of a trial to its last, as a share of its mean. A smaller rise changes that mean little.
MOST_RISE = 0.05


def is_warm(results: Results, workload: str, stack: str) -> bool:
    """Whether neither the warm-up of a stack nor its trials show that its server was still getting faster."""
    if series_name(workload, stack) in results.flagged(flags.NOT_WARM):
        return False
    return not _has_rising_throughput(results, workload, stack)


def _has_rising_throughput(results: Results, workload: str, stack: str) -> bool:
    """Whether a stack's trials show a rise of more than MOST_RISE, with the whole of its 95% interval."""
    rises = []
    for throughputs in results.interval_throughputs.get((workload, stack), ()):
        third = len(throughputs) // 3
        if third and (whole := fmean(throughputs)):
            rises.append((fmean(throughputs[-third:]) - fmean(throughputs[:third])) / whole)
    if not rises:
        return False
    half_width = mean_half_width(summarize(rises))
    return half_width is not None and fmean(rises) - half_width > MOST_RISE
