"""The uncertainty with which an overhead is judged."""

from __future__ import annotations

import math

from ..estimate import Estimate
from ..overhead import Row
from ..report.build import Report
from .checks import Status

# An interval whose ends are this many times apart is so lopsided that its width says nothing of its near end.
_WIDEST = 10


def overhead_estimate(report: Report, row: Row) -> Estimate | None:
    """A stack that stalls in most rounds has no bounded interval, and must not pass for that. Its mean has an error."""
    if _is_narrow(row):
        return Estimate.of_row(row, report.results.pilot)
    if not row["slowdown"] or row["n_pairs"] == 1:
        return None
    own, baseline = map(Estimate.of_mean, (row, report.rows[row["workload"], row["metric"], row["baseline"]]))
    return own.over(baseline)._replace(log=math.log(row["slowdown"])) if own and baseline else None


def rate_error(row: Row) -> float:
    """The part of that estimate's error which is the relative error of the stack's own rate."""
    own = Estimate.of_mean(row)
    return own.error if own and row["better"] == "higher" and not _is_narrow(row) else 0


def lack_of_rounds(report: Report, row: Row) -> tuple[Status, str] | None:
    """One round has no bounds, which must not hide that the others failed."""
    baseline = report.rows[row["workload"], row["metric"], row["baseline"]]
    sides = {(one["workload"], one["stack"]) for one in (row, baseline)}
    if (row["n_pairs"] or min(row["n"], baseline["n"])) < 2 and sides & report.results.incomplete:
        return "missing", "Only one of its rounds succeeded."
    return None


def _is_narrow(row: Row) -> bool:
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    return low is not None and high is not None and 100 + high <= _WIDEST * (100 + low)
