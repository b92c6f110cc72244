"""How often two identical real runs raise an alarm."""

from __future__ import annotations

import json
from collections import Counter

from .lab import Lab

PAIRS, MOST_ALARMS = 10, 1
EXPERIMENT = {
    "stacks": [{"target": "local", "runtime": ["native", "docker"], "storage": ["bind", "layer"]}],
    "workloads": [
        {"benchmark": "linpack", "size": 1000, "duration": 0},
        {"benchmark": "dd", "test": "disk", "source": "kernel", "size": "32m"},
    ],
    "rounds": 5,
    "monitor": False,
}


def main(lab: Lab) -> None:
    lab.play("provision", layercost_experiment=EXPERIMENT)
    alarms, statuses = 0, Counter[str]()
    for __ in range(PAIRS):
        lab.play("benchmark", layercost_experiment=EXPERIMENT, report_pages=False)
        before = lab.latest
        lab.play("benchmark", layercost_experiment=EXPERIMENT, report_pages=False)
        lab.start("compare", layercost_before=str(before)).wait()
        outcome = json.loads((lab.latest / "compare.json").read_text())
        alarms += not outcome["passed"]
        statuses.update(f"{check['kind']} {check['status']}" for check in outcome["checks"])
    verdict = "meets" if alarms <= MOST_ALARMS else "MISSES"
    print(f"{alarms} of {PAIRS} pairs raised an alarm, which {verdict} the target of at most {MOST_ALARMS}.")
    print(", ".join(f"{name}: {count}" for name, count in sorted(statuses.items())))
