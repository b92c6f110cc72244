"""How long the preset `quick` takes on a lab that is standing, how many answers are sure, and what explains them."""

from __future__ import annotations

import json
import math
import time
from statistics import median

from plugins.plugin_utils.stats.precision import precision_pct
from plugins.plugin_utils.stats.verdicts import has_verdict

from ..lab import Lab
from .runs import judge, measure, spell

KNOWN_CAUSES = {"syscall": "seccomp", "file_create": "union_filesystem", "tcp_rr": "nat"}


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
    explain(lab)


def explain(lab: Lab) -> None:
    """Print how long it takes to explain the latest run, and whether the three known causes are found."""
    seconds = lab.usage("explain").seconds
    largest: dict[str, str] = {}
    for cause in json.loads((lab.latest / "report.json").read_text())["causes"]:
        share = f"{cause['share_pct']:.0f}% ({cause['ci_low_pct']:.0f} to {cause['ci_high_pct']:.0f})"
        print(f"{cause['workload']:18}{cause['stack']:30}{cause['mechanism']:18}{share}")
        if cause["mechanism"] in KNOWN_CAUSES.values():
            largest.setdefault(cause["workload"], cause["mechanism"])
    judge(f"The playbook explain took {seconds:.0f} s", seconds <= 300, "300 s")
    found = sum(largest.get(workload) == mechanism for workload, mechanism in KNOWN_CAUSES.items())
    judge(f"It found {found} of the known causes", found == len(KNOWN_CAUSES), str(len(KNOWN_CAUSES)))
