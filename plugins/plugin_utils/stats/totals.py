"""Combines the metrics of several instances of a workload, which ran at the same time, into totals."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ..common.errors import LabError
from ..model.combining import question, rule_for, without_rule
from ..model.metric import FAILED_SHARE, Metric, context, without_combine

FAIRNESS = "fairness"
# Starting and ending processes takes up to this many seconds, in which an instance does not count as idle.
START_JITTER = 0.05
# That allowance is never more than this share of the window.
MAX_JITTER_SHARE = 0.05
_OF_ONE_INSTANCE = re.compile(r"instance_[0-9]+_")

# The time at which an instance began, and the time at which it ended.
Span = tuple[float, float]


@dataclass(frozen=True)
class InstanceTimes:
    """When each instance ran. The window is the time from the first one's start to the last one's end.

    The instance that ends last has the stack to itself for a while, so the plain sum of the rates is more than the
    stack sustains.
    """

    # When each instance began and ended.
    spans: Sequence[Span]
    # Whether every instance did the same work. Its own rate then tells its time better than its span does.
    is_equal_work: bool = False

    def contributions(self, rates: Sequence[float]) -> list[float]:
        """Each instance's work divided by the whole window. These rates add up to the total."""
        lengths = [ended - began for began, ended in self.spans]
        if self.is_equal_work:
            return [min(rates) * self._share(max(lengths))] * len(rates)
        return [rate * self._share(length) for rate, length in zip(rates, lengths, strict=True)]

    def _share(self, seconds: float) -> float:
        """The share of the window that these seconds fill. It is 1 if they fall short by no more than the jitter."""
        whole = max(ended for __, ended in self.spans) - min(began for began, __ in self.spans)
        return 1.0 if whole - seconds <= min(START_JITTER, MAX_JITTER_SHARE * whole) else seconds / whole


def combine(instances: Sequence[Sequence[Metric]], headline: str, window: InstanceTimes | None = None) -> list[Metric]:
    """Combine the instances' metrics into one list.

    It has the total of each metric that all instances have, each instance's headline, and the fairness of those
    headlines. Without `window`, all instances ran for the same time. Raises LabError if a compared metric has no rule
    by which to combine it.
    """
    window = window or InstanceTimes([(0, 1)] * len(instances))
    tables = [{metric["metric"]: metric for metric in metrics} for metrics in instances]
    columns = {name: [table[name] for table in tables] for name in tables[0] if all(name in t for t in tables)}
    if unknown := without_rule((column[0] for column in columns.values()), headline):
        raise LabError(question(unknown))
    headlines = columns[headline]
    values = [metric["value"] for metric in headlines]
    weights = None
    if rule_for(headlines[0], is_headline=True) == "rate" and all(values):
        weights = window.contributions(values)
    totals = (_total(column, name == headline, window, weights) for name, column in columns.items())
    combined = [total for total in totals if total]
    combined += [
        context(f"instance_{number}_{headline}", metric["value"], metric["unit"])
        for number, metric in enumerate(headlines, start=1)
    ]
    # For the same work, an instance's share is the inverse of its time.
    is_cost = headlines[0]["better"] == "lower" and all(values)
    return [*combined, context(FAIRNESS, jain([1 / value for value in values] if is_cost else values), "ratio")]


def jain(shares: Sequence[float]) -> float:
    """Jain's fairness index. It is 1 if all shares are equal, and 1/n if one of n has everything."""
    squares = math.fsum(share * share for share in shares)
    return min(math.fsum(shares) ** 2 / (len(shares) * squares), 1.0) if squares else 1.0


def overlap_pct(spans: Sequence[Span]) -> float:
    """The time in which all instances ran at once, in percent of the time of the one that ran longest."""
    together = min(ended for __, ended in spans) - max(began for began, __ in spans)
    longest = max(ended - began for began, ended in spans)
    return 100 * max(together, 0) / longest if longest > 0 else 0.0


def _total(
    column: Sequence[Metric], is_headline: bool, window: InstanceTimes, weights: Sequence[float] | None
) -> Metric | None:
    """Combine one metric over all instances, or return None if it has no rule. `weights` has each one's work."""
    first = column[0]
    values = [metric["value"] for metric in column]
    name = first["metric"]
    rule = rule_for(first, is_headline)
    if units := {metric["unit"] for metric in column} - {first["unit"]}:
        raise LabError(f"The instances give {name} in both {first['unit']} and {min(units)}.")
    if rule is None:
        return None
    if rule == "rate":
        # A rate for which lower is better counts something like errors, and equal work does not give equally many.
        times = InstanceTimes(window.spans) if first["better"] == "lower" else window
        value = math.fsum(times.contributions(values))
    elif rule == "sum":
        value = math.fsum(values)
    elif rule == "mean":
        value = fmean(values, weights if name.endswith("_mean") or name == FAILED_SHARE else None)
    elif rule == "min" or (rule == "worst" and first["better"] == "higher"):
        value = min(values)
    else:
        value = max(values)
    if rule == "worst" and not is_headline:
        name = f"worst_{name}"
    return without_combine(first) | {"metric": name, "value": value}


def is_of_one_instance(metric: str, headline: str) -> bool:
    """Whether the metric is one instance's value of the headline, such as instance_2_throughput."""
    found = _OF_ONE_INSTANCE.match(metric)
    return found is not None and metric[found.end() :] == headline
