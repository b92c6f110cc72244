"""The uncertainty with which an overhead is judged."""

from __future__ import annotations

import math

from ..estimate import Estimate
from ..overhead import Row
from ..report.build import Report

# An interval whose ends are this many times apart is so lopsided that its width says nothing of its near end.
_WIDEST = 10


def overhead_estimate(report: Report, row: Row) -> Estimate | None:
    """A stack that stalls in most rounds has no bounded interval, and must not pass for that. Its mean has an error."""
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    if low is not None and high is not None and 100 + high <= _WIDEST * (100 + low):
        return Estimate.of_row(row, report.results.pilot)
    if not row["slowdown"] or row["n_pairs"] == 1:
        return None
    own, baseline = map(Estimate.of_mean, (row, report.rows[row["workload"], row["metric"], row["baseline"]]))
    return own.over(baseline)._replace(log=math.log(row["slowdown"])) if own and baseline else None
