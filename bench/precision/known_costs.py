"""Whether runs find a cost that was planted in a real container, and find none between identical containers."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

from plugins.plugin_utils.config.document import ROLES, read_document
from plugins.plugin_utils.stats.overhead import Row
from plugins.plugin_utils.stats.verdicts import shows_difference

from ..lab import Lab
from .runs import DIRECT_READS, LINPACK, ROUND_TRIPS, SYSTEM_CALLS, covers, judge, measure, spell

PLANTED_PCT = 3
PLANTED_RUNS = 10
IDENTICAL_RUNS = 20
# The preset's budget is for about this many times as many trials.
BUDGET_DIVISOR = 4


def planted(lab: Lab) -> None:
    library = lab.scratch / "planted.so"
    source = Path(__file__).with_name("planted.c")
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
    # Both containers load the library, so they differ only in the spinning.
    preload = f"--volume={library}:/planted.so:ro --env=LD_PRELOAD=/planted.so --env=PLANTED_PCT="
    runs = _repeat(lab, _experiment(f"{preload}0", f"{preload}{PLANTED_PCT}"), PLANTED_RUNS)
    for rows in zip(*runs, strict=True):
        found = sum(covers(row, PLANTED_PCT) and row["verdict"] == "worse" for row in rows)
        finding = f"{rows[0]['workload']}: {PLANTED_PCT}% was inside the interval and `worse` in {found} of {len(rows)}"
        judge(finding, found >= 0.9 * len(rows), "9 of 10")


def identical(lab: Lab) -> None:
    _judge_identical(lab)


def identical_beside_load(lab: Lab) -> None:
    # The stacks measure on the last CPU.
    with subprocess.Popen(["taskset", "-c", str(min(os.sched_getaffinity(0))), "sha256sum", "/dev/zero"]) as busy:
        try:
            _judge_identical(lab)
        finally:
            busy.kill()


def _judge_identical(lab: Lab) -> None:
    runs = _repeat(lab, _experiment("--label=twin=a", "--label=twin=b"), IDENTICAL_RUNS)
    false = sum(any(map(shows_difference, rows)) for rows in runs)
    judge(f"{false} of {len(runs)} runs hold a false verdict", false <= 0.1 * len(runs), "2 of 20")
    covering = [covers(row, 0) for rows in runs for row in rows]
    judge(f"{sum(covering)} of {len(covering)} intervals cover zero", sum(covering) >= 0.9 * len(covering), "90%")


def _experiment(baseline_args: str, other_args: str) -> dict[str, Any]:
    """Return an experiment on two containers that differ only in their `engine_args`, with the rounds of quick."""
    rounds = dict(read_document(ROLES / "experiment/files/presets/quick.yml", "quick").value["rounds"])
    rounds["time_budget"] //= BUDGET_DIVISOR
    stack = {"target": "local", "runtime": "docker", "storage": "volume", "network": "host", "client": "client"}
    return {
        "stacks": [stack | {"engine_args": [baseline_args, other_args]}],
        "baseline": {"engine_args": baseline_args},
        "workloads": [LINPACK, SYSTEM_CALLS, DIRECT_READS, ROUND_TRIPS],
        "rounds": rounds,
    }


def _repeat(lab: Lab, experiment: dict[str, Any], count: int) -> list[list[Row]]:
    """Run an experiment so many times, print a line for each run, and return their comparisons."""
    lab.play("provision", layercost_experiment=experiment)
    runs = []
    for __ in range(count):
        runs.append(measure(lab, experiment, report_pages=False).rows)
        print("; ".join(f"{row['workload']} {spell(row)} {row['verdict']}" for row in runs[-1]), flush=True)
    return runs
