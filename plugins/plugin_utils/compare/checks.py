"""Judges checks. A check asks whether a percentage, such as an overhead, is at most its limit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from ..stats.estimate import Estimate
from ..stats.intervals import CONFIDENCE

Status = Literal["exceeded", "missing", "within", "inconclusive", "not_compared"]


class Check(TypedDict):
    """A judged check, as compare.json has it.

    `kind` is overhead for the growth of an overhead between two runs, raw for the growth of a mean, and budget for an
    overhead itself.
    """

    kind: str
    workload: str
    metric: str
    stack: str
    # The overheads of the two runs in percent, or for the kind raw their means.
    before: float | None
    after: float | None
    unit: str
    value_pct: float | None
    low_pct: float | None
    high_pct: float | None
    limit_pct: float
    status: Status
    reason: str | None
    # Whether this check can fail the comparison. If not, it only advises.
    gates: bool


@dataclass(frozen=True)
class PendingCheck:
    """A check that is not yet judged: the estimate of a percentage, and its limit."""

    kind: str
    # Workload, metric and stack.
    key: tuple[str, str, str]
    limit_pct: float
    estimate: Estimate | None = None
    before: float | None = None
    after: float | None = None
    unit: str = "%"
    gates: bool = True
    # Set if there is nothing to judge: the status, which is missing or not_compared, and the reason.
    unjudged: tuple[Status, str] | None = None
    # Why it cannot be called within its limit, however low its upper bound is.
    caveat: str | None = None
    # The part of the estimate's error that comes from a rate. See `estimates.rate_error`.
    rate_error: float = 0


def judge(pending: Sequence[PendingCheck]) -> list[Check]:
    """Judge all checks together.

    The bounds are widened by Bonferroni's rule, so that all gating checks together raise a false alarm in at most one
    of 20 runs. The checks that only advise are counted separately.
    """
    counts = Counter(check.gates for check in pending if check.estimate)
    return [_judged(check, 1 - (1 - CONFIDENCE) / max(counts[check.gates], 1)) for check in pending]


def fails(check: Check, is_strict: bool) -> bool:
    """Whether the check fails the comparison. An inconclusive one does so only with `is_strict`."""
    if not check["gates"]:
        return False
    if check["status"] == "inconclusive":
        return is_strict
    return check["status"] in ("exceeded", "missing")


def _judged(pending: PendingCheck, probability: float) -> Check:
    """Judge one check, with bounds that each hold with this probability."""
    low, high = pending.estimate.bounds_pct(probability) if pending.estimate else (None, None)
    if pending.estimate and pending.rate_error:
        low = pending.estimate.low_pct_with_rate(pending.rate_error, probability)
    status: Status
    if pending.unjudged:
        status, reason = pending.unjudged
    elif low is None or high is None:
        status, reason = "inconclusive", "The rounds are too few or too noisy, or the report withholds its verdict."
    elif low > pending.limit_pct:
        status, reason = "exceeded", ""
    elif high > pending.limit_pct:
        status, reason = "inconclusive", ""
    elif pending.caveat:
        status, reason = "inconclusive", pending.caveat
    else:
        status, reason = "within", ""
    return Check(
        kind=pending.kind,
        workload=pending.key[0],
        metric=pending.key[1],
        stack=pending.key[2],
        before=pending.before,
        after=pending.after,
        unit=pending.unit,
        value_pct=pending.estimate.pct if pending.estimate else None,
        low_pct=low,
        high_pct=high,
        limit_pct=pending.limit_pct,
        status=status,
        reason=reason or None,
        gates=pending.gates,
    )
