"""The experiment's `rounds`: a number, or a precision to reach."""

from __future__ import annotations

import math
from dataclasses import replace

from ...config.value import ConfigValue
from ...model.plan import Adaptive, Plan
from ..needs import estimated_run_seconds

# The pilot is the rounds that always run. With fewer than this, it says so little of the noise that the factor from
# Student's t alone would ask for dozens of rounds.
LEAST_PILOT = 3
DEFAULT_PILOT = 10
DEFAULT_MOST = 100
DEFAULT_PRECISION_PCT = 2
# Without `rounds`, the time budget is this many times the pilot's estimated time, and at least so many minutes.
BUDGET_OVER_PILOT = 3
LEAST_BUDGET_MINUTES = 5
ADAPTIVE_DEFAULTS = {"min": DEFAULT_PILOT, "max": DEFAULT_MOST, "time_budget": None}
ADAPTIVE_KEYS = (*ADAPTIVE_DEFAULTS, "precision_pct")


def read_rounds(setting: ConfigValue, ceiling: int | None) -> tuple[int, Adaptive | None]:
    """Return the number of rounds that always run, and the rule for adaptive rounds or None.

    `ceiling` is the most rounds at smoke scale, and None at full scale.
    """
    if setting.value is None:
        if ceiling:
            return min(DEFAULT_PILOT, ceiling), None
        return DEFAULT_PILOT, Adaptive(DEFAULT_MOST, DEFAULT_PRECISION_PCT, time_budget=None)
    if not isinstance(setting.value, dict):
        return min(setting.integer(least=1), ceiling or setting.integer(least=1)), None
    fields = {key: setting.child(key, value) for key, value in ADAPTIVE_DEFAULTS.items()}
    fields |= setting.fields(ADAPTIVE_KEYS, required=["precision_pct"])
    most = fields["max"].integer(LEAST_PILOT)
    least = fields["min"].integer(LEAST_PILOT, most) if "min" in setting.value else min(fields["min"].integer(), most)
    budget = None if fields["time_budget"].value is None else fields["time_budget"].duration(least=1)
    adaptive = Adaptive(min(most, ceiling or most), fields["precision_pct"].number(least=0.01, most=100), budget)
    return min(least, adaptive.most), adaptive if adaptive.most >= LEAST_PILOT else None


def with_default_budget(plan: Plan) -> Plan:
    """Return the plan of an experiment without `rounds`, with a time budget that follows from its size."""
    if not plan.adaptive:
        return plan
    minutes = max(math.ceil(BUDGET_OVER_PILOT * estimated_run_seconds(plan) / 60), LEAST_BUDGET_MINUTES)
    return replace(plan, adaptive=replace(plan.adaptive, time_budget=60 * minutes))
