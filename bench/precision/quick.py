"""How long the preset `quick` takes on a lab that is standing, and how many of its answers are sure."""

from __future__ import annotations

import math
import time
from statistics import median

from plugins.plugin_utils.stats.precision import precision_pct
from plugins.plugin_utils.stats.verdicts import has_verdict

from ..lab import Lab
from .runs import judge, measure, spell


def main(lab: Lab) -> None:
    lab.play("provision", layercost_experiment="quick")
    started = time.monotonic()
    rows = measure(lab, "quick", "site").rows
    seconds = time.monotonic() - started
    for row in rows:
        print(f"{row['workload']:28}{row['stack']:30}{row['n_pairs']:4}  {spell(row):28}{row['verdict']}")
    judge(f"\nThe playbook site took {seconds:.0f} s", seconds <= 300, "300 s")
    sure = sum(map(has_verdict, rows))
    judge(f"{sure} of {len(rows)} comparisons have a verdict", sure >= 0.8 * len(rows), "80%")
    width = median(math.inf if (reached := precision_pct(row)) is None else reached for row in rows)
    judge(f"The median half-width is {width:.2f}% of the slowdown", width <= 2, "2%")
