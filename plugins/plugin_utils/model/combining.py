"""Which arithmetic turns the values that several instances have for a metric into one."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .measurement import is_rate, is_time, is_time_per_time
from .metric import FAILED_SHARE, Combine, Metric

CHOICES = (
    "rate (work per time, which adds up), sum (an amount, which adds up), mean, min, max, "
    "or worst (as for a percentile)"
)

_COUNTED_UNITS = ("count", "B")
# The names of context metrics that count what happened. Other context, such as LINPACK's order, is a setting.
_TALLY = re.compile(r"^bytes|(operations|requests|samples|events|packets|retransmits|retries|reconnects)$")
# No arithmetic gives the percentile or the deviation of all requests from those of each instance.
_NOT_POOLED = re.compile(r"(^|_)(p[0-9][0-9_.]*|[0-9.]+th|percentile|median|stdev|stddev)(_|$)")
# In `orders_per_min`, the last word is a unit.
_STATISTIC = re.compile(r"(?:^|(?<!per)_)(min|max|mean)(?:_|$)")
_RULE_OF_STATISTIC: dict[str, Combine] = {"min": "min", "max": "max", "mean": "mean"}


def is_counted(unit: str) -> bool:
    """Whether the unit is a number of things or of bytes."""
    return unit in _COUNTED_UNITS


def rule_for(metric: Metric, is_headline: bool) -> Combine | None:
    """Return the rule that combines the instances' values of a metric, or None if several rules could be right.

    That is the metric's `combine`, or else the rule that follows from its name and unit.
    """
    if "combine" in metric:
        return metric["combine"]
    name = metric["metric"]
    unit = metric["unit"]
    better = metric["better"]
    if _NOT_POOLED.search(name) and better != "none":
        # One instance's median rate must not pass for the stack's.
        return None if is_headline and better == "higher" else "worst"
    if is_rate(unit):
        return "rate"
    if is_time_per_time(unit):
        # A simulation's speed adds up, and a share of the time does not.
        return None
    if is_counted(unit) and (is_compared(metric, is_headline) or _TALLY.search(name)):
        return "sum"
    if name == FAILED_SHARE:
        return "mean"
    # `score_mean` may be a mean over repetitions of something that adds up.
    if (statistic := _STATISTIC.search(name)) and (is_time(unit) or better != "higher"):
        return _RULE_OF_STATISTIC[statistic[1]]
    if is_time(unit) and is_compared(metric, is_headline):
        return "mean"
    return None


def is_compared(metric: Metric, is_headline: bool) -> bool:
    """Whether the metric needs a total. Other context is left out of the totals if it has no rule."""
    return is_headline or metric["better"] != "none"


def without_rule(metrics: Iterable[Metric], headline: str) -> list[Metric]:
    """Return the metrics that need a total, and for which no rule of combining is known."""
    compared = (metric for metric in metrics if is_compared(metric, metric["metric"] == headline))
    return [metric for metric in compared if not rule_for(metric, metric["metric"] == headline)]


def question(metrics: Iterable[Metric]) -> str:
    """Return the message that asks the user to set `combine` for these metrics."""
    listed = ", ".join(f"{metric['metric']} ({metric['unit']})" for metric in metrics)
    return f"The unit does not say how to combine the instances' {listed}. Set `combine` to {CHOICES}."
