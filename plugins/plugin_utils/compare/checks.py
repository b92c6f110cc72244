"""A figure against a limit, judged together with all the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from ..stats.estimate import Estimate
from ..stats.intervals import CONFIDENCE

Status = Literal["exceeded", "missing", "within", "inconclusive", "not_compared"]


class Check(TypedDict):
    """`kind` is overhead or raw, for what grew between two runs; or budget, for an overhead itself."""

    kind: str
    workload: str
    metric: str
    stack: str
    # Overheads in percent, or for raw the means.
    before: float | None
    after: float | None
    unit: str
    value_pct: float | None
    low_pct: float | None
    high_pct: float | None
    limit_pct: float
    status: Status
    reason: str | None
    # Whether it can fail the gate.
    gates: bool


@dataclass(frozen=True)
class Claim:
    """That a figure is at most its limit."""

    kind: str
    key: tuple[str, str, str]
    limit_pct: float
    estimate: Estimate | None = None
    before: float | None = None
    after: float | None = None
    unit: str = "%"
    gates: bool = True
    # Where there is nothing to judge: missing or not_compared, and why.
    lack: tuple[Status, str] | None = None
    # Why it cannot be called within its limit, however low its upper bound is.
    doubt: str | None = None
    rate_error: float = 0


def judge(claims: Sequence[Claim]) -> list[Check]:
    """By Bonferroni's rule, so that all that gate raise a false alarm in at most one of 20 runs."""
    counts = {gates: sum(1 for one in claims if one.estimate and one.gates == gates) for gates in (True, False)}
    return [_judged(claim, 1 - (1 - CONFIDENCE) / max(counts[claim.gates], 1)) for claim in claims]


def fails(check: Check, is_strict: bool) -> bool:
    return check["gates"] and check["status"] in ("exceeded", "missing", *["inconclusive"] * is_strict)


def _judged(claim: Claim, probability: float) -> Check:
    low, high = claim.estimate.bounds_pct(probability) if claim.estimate else (None, None)
    if claim.estimate and claim.rate_error:
        low = claim.estimate.low_pct_with_rate(claim.rate_error, probability)
    status: Status
    if claim.lack:
        status, reason = claim.lack
    elif low is None or high is None:
        status, reason = "inconclusive", "There is no interval: the rounds are too few or too noisy."
    elif low > claim.limit_pct:
        status, reason = "exceeded", ""
    elif high > claim.limit_pct:
        status, reason = "inconclusive", ""
    elif claim.doubt:
        status, reason = "inconclusive", claim.doubt
    else:
        status, reason = "within", ""
    return Check(
        kind=claim.kind,
        workload=claim.key[0],
        metric=claim.key[1],
        stack=claim.key[2],
        before=claim.before,
        after=claim.after,
        unit=claim.unit,
        value_pct=claim.estimate.pct if claim.estimate else None,
        low_pct=low,
        high_pct=high,
        limit_pct=claim.limit_pct,
        status=status,
        reason=reason or None,
        gates=claim.gates,
    )
