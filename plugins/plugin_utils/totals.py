"""What several instances of a workload achieved together."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from statistics import fmean

from .parsers.metric import FAILED_SHARE, Metric, context

FAIRNESS = "fairness"
_OF_ONE_INSTANCE = re.compile(r"instance_[0-9]+_")
# No arithmetic gives the percentile or the deviation of all requests from those of each instance.
_NOT_POOLED = re.compile(r"_(p[0-9_.]+|median|stdev)$")
# Users' own metrics and Phoronix's keep their units as printed.
_RATE = re.compile(r"(?i)(/ ?|\bper )(s|sec|second|min|minute|h|hour)$|^([kmg]?(flop|iop|ip|bp)|[tqrf]p)s$")
# Context that counts what happened, unlike a setting such as LINPACK's order.
_TALLY = re.compile(r"^bytes|(operations|requests|samples|events|packets|retransmits|retries|reconnects)$")


def combine(instances: Sequence[Sequence[Metric]], headline: str) -> list[Metric]:
    """The totals of the metrics that all have, each instance's headline, and the fairness of those."""
    tables = [{metric["metric"]: metric for metric in metrics} for metrics in instances]
    columns = {name: [table[name] for table in tables] for name in tables[0] if all(name in t for t in tables)}
    leading = columns[headline]
    values = [metric["value"] for metric in leading]
    weights = values if is_rate(leading[0]["unit"]) and any(values) else [1.0] * len(values)
    combined = [total for name, column in columns.items() if (total := _total(column, weights, name == headline))]
    combined += [
        context(f"instance_{number}_{headline}", metric["value"], metric["unit"])
        for number, metric in enumerate(leading, start=1)
    ]
    # For the same work, an instance's share is the inverse of its time.
    is_cost = leading[0]["better"] == "lower" and all(values)
    return [*combined, context(FAIRNESS, jain([1 / value for value in values] if is_cost else values), "ratio")]


def jain(shares: Sequence[float]) -> float:
    """1 if all shares are equal, and 1/n if one has everything."""
    squares = math.fsum(share * share for share in shares)
    return min(math.fsum(shares) ** 2 / (len(shares) * squares), 1.0) if squares else 1.0


def overlap_pct(spans: Sequence[tuple[float, float]]) -> float:
    """The time in which all ran, as a share of the longest's."""
    together = min(ended for __, ended in spans) - max(began for began, __ in spans)
    longest = max(ended - began for began, ended in spans)
    return 100 * max(together, 0) / longest if longest > 0 else 0.0


def _total(column: Sequence[Metric], weights: Sequence[float], is_headline: bool) -> Metric | None:
    first, values = column[0], [metric["value"] for metric in column]
    name, is_context = first["metric"], first["better"] == "none" and not is_headline
    if _NOT_POOLED.search(name) and not is_context:
        worst = min(values) if first["better"] == "higher" else max(values)
        return first | {"metric": name if is_headline else f"worst_{name}", "value": worst}
    if is_rate(first["unit"]) or (first["unit"] in ("count", "B") and (not is_context or _TALLY.search(name))):
        return first | {"value": math.fsum(values)}
    if name.endswith(("_min", "_max")):
        return first | {"value": min(values) if name.endswith("_min") else max(values)}
    if name.endswith("_mean") or name == FAILED_SHARE:
        return first | {"value": fmean(values, weights)}
    return None if is_context else first | {"value": fmean(values)}


def is_rate(unit: str) -> bool:
    return _RATE.search(unit) is not None


def is_of_one_instance(metric: str, headline: str) -> bool:
    found = _OF_ONE_INSTANCE.match(metric)
    return found is not None and metric[found.end() :] == headline
