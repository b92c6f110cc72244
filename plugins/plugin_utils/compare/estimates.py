"""The estimate with which a check judges an overhead, and the reasons not to trust it."""

from __future__ import annotations

import math

from ..report.build import Report
from ..stats.estimate import Estimate
from ..stats.overhead import Row
from ..stats.verdicts import is_withheld
from .checks import Status

# An interval whose ends are more than this factor apart is so lopsided that its width says nothing about its near end.
_WIDEST = 10


def overhead_estimate(report: Report, row: Row) -> Estimate | None:
    """The row's slowdown with its error, or None if it has too few rounds for one, or its verdict is withheld.

    A stack that stalls in most rounds has no bounded interval, and must not pass a check for that reason. The error
    then comes from the errors of the two means.
    """
    if is_withheld(row):
        return None
    if _is_narrow(row):
        return Estimate.of_row(row, report.results.pilot)
    if not row["slowdown"] or row["n_pairs"] == 1:
        return None
    stack, baseline = map(Estimate.of_mean, _row_and_baseline(report, row))
    return stack.over(baseline)._replace(log=math.log(row["slowdown"])) if stack and baseline else None


def rate_error(row: Row) -> float:
    """The part of the error of `overhead_estimate` that is the relative error of the stack's own rate, or 0."""
    mean = Estimate.of_mean(row)
    return mean.error if mean and row["better"] == "higher" and not _is_narrow(row) else 0


def too_few_rounds(report: Report, row: Row) -> tuple[Status, str] | None:
    """The status and the reason if too few of an overhead's rounds succeeded to judge it, and otherwise None."""
    sides = _row_and_baseline(report, row)
    for side in sides:
        failed = _failed_trials(report, side)
        if failed > side["n"]:
            return "missing", f"On {side['stack']}, {failed} trials failed and only {side['n']} succeeded."
    rounds = row["n_pairs"] or min(side["n"] for side in sides)
    if rounds < 2 and {(side["workload"], side["stack"]) for side in sides} & report.results.incomplete:
        # One round has no bounds, which must not hide that the others failed or never ran.
        return "missing", "Only one of its rounds succeeded."
    return None


def failed_trials_caveat(report: Report, row: Row) -> str | None:
    """A warning if some of the stack's trials failed, and otherwise None.

    A trial that reaches its time limit fails, so the remaining trials can understate the stack's cost.
    """
    failed = _failed_trials(report, row)
    return f"{failed} of its trials failed, and those may have been its slowest." if failed else None


def _row_and_baseline(report: Report, row: Row) -> tuple[Row, Row]:
    """The row itself, and the row of its baseline."""
    return row, report.rows[row["workload"], row["metric"], row["baseline"]]


def _failed_trials(report: Report, row: Row) -> int:
    series = row["workload"], row["stack"]
    if series not in report.results.incomplete:
        return 0
    return sum((failure["workload"], failure["stack"]) == series for failure in report.results.failures)


def _is_narrow(row: Row) -> bool:
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    return low is not None and high is not None and 100 + high <= _WIDEST * (100 + low)
