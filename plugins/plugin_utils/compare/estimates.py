"""The uncertainty with which an overhead is judged."""

from __future__ import annotations

import math

from ..report.build import Report
from ..stats.estimate import Estimate
from ..stats.overhead import Row
from .checks import Status

# An interval whose ends are this many times apart is so lopsided that its width says nothing of its near end.
_WIDEST = 10


def overhead_estimate(report: Report, row: Row) -> Estimate | None:
    """A stack that stalls in most rounds has no bounded interval, and must not pass for that. Its mean has an error."""
    if _is_narrow(row):
        return Estimate.of_row(row, report.results.pilot)
    if not row["slowdown"] or row["n_pairs"] == 1:
        return None
    own, baseline = map(Estimate.of_mean, _sides(report, row))
    return own.over(baseline)._replace(log=math.log(row["slowdown"])) if own and baseline else None


def rate_error(row: Row) -> float:
    """The part of that estimate's error which is the relative error of the stack's own rate."""
    own = Estimate.of_mean(row)
    return own.error if own and row["better"] == "higher" and not _is_narrow(row) else 0


def lack_of_rounds(report: Report, row: Row) -> tuple[Status, str] | None:
    """Why an overhead has too few rounds to be judged, or None if it has enough."""
    sides = _sides(report, row)
    for side in sides:
        failed = _failed_trials(report, side)
        if failed > side["n"]:
            return "missing", f"On {side['stack']}, {failed} trials failed and only {side['n']} succeeded."
    rounds = row["n_pairs"] or min(side["n"] for side in sides)
    if rounds < 2 and {(side["workload"], side["stack"]) for side in sides} & report.results.incomplete:
        # One round has no bounds, which must not hide that the others failed or never ran.
        return "missing", "Only one of its rounds succeeded."
    return None


def doubt_of_failures(report: Report, row: Row) -> str | None:
    """A trial that meets its time limit fails, so the trials that are left can understate a stack's cost."""
    failed = _failed_trials(report, row)
    return f"{failed} of its trials failed, and those may have been its slowest." if failed else None


def _sides(report: Report, row: Row) -> tuple[Row, Row]:
    return row, report.rows[row["workload"], row["metric"], row["baseline"]]


def _failed_trials(report: Report, row: Row) -> int:
    series = row["workload"], row["stack"]
    if series not in report.results.incomplete:
        return 0
    return sum((failure["workload"], failure["stack"]) == series for failure in report.results.failures)


def _is_narrow(row: Row) -> bool:
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    return low is not None and high is not None and 100 + high <= _WIDEST * (100 + low)
