"""How much of a run is spent inside benchmarks, at their default durations."""

from __future__ import annotations

import time

from plugins.plugin_utils.model.run_directory import RunDirectory
from plugins.plugin_utils.plan.experiment.benchmarks import catalogue

from .lab import Lab

TARGET_PCT = 90
# The first two run what the user gives them, and the third measures the very start that counts as a loss here.
WITHOUT_DURATION = ("command", "phoronix", "startup")


def main(lab: Lab) -> None:
    experiment = {
        "name": "defaults",
        # Of all stacks on metal, this one takes longest to start.
        "stacks": [{"target": "local", "runtime": "docker", "storage": "volume", "client": "client"}],
        "workloads": [{"benchmark": [name for name in catalogue() if name not in WITHOUT_DURATION]}],
        "rounds": 1,
    }
    lab.play("provision", layercost_experiment=experiment)
    started = time.monotonic()
    lab.play("benchmark", layercost_experiment=experiment)
    total = time.monotonic() - started

    print(f"{'seconds':12}{'loading':>9}{'warm-up':>9}{'measuring':>11}{'the rest':>10}{'inside':>9}")
    sums = [0.0, 0.0, 0.0]
    for entry in RunDirectory(lab.latest).journal:
        phases = [entry["phases"].get(phase, 0) for phase in ("load", "warm_up", "measure")]
        sums = [sum(pair) for pair in zip(sums, phases, strict=True)]
        print_row(entry["workload"], entry["seconds"], *phases)
    share = print_row("the playbook", total, *sums)
    verdict = "meets" if share >= TARGET_PCT else "MISSES"
    print(f"\nWithout the loading, {share:.1f}% is inside benchmarks, which {verdict} the target of {TARGET_PCT}%.")


def print_row(name: str, total: float, load: float, warm_up: float, measure: float) -> float:
    share = 100 * (warm_up + measure) / (total - load)
    print(f"{name:12}{load:9.1f}{warm_up:9.1f}{measure:11.1f}{total - load - warm_up - measure:10.1f}{share:8.1f}%")
    return share
