"""Runs an experiment as a user's defaults would, and reads its headline comparisons."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from plugins.plugin_utils.stats.overhead import Row

from ..lab import Lab

# The tests' lab turns these off, since other tests run beside it.
USERS_DEFAULTS = {"monitor_quiet_wait": 30, "monitor_repeats": 2}

# Four operations of the preset quick, each for the same time.
LINPACK = {"benchmark": "linpack", "name": "LINPACK", "size": 200, "duration": 0.15}
SYSTEM_CALLS = {"benchmark": "probe", "name": "system calls", "test": "syscall", "duration": 0.15}
DIRECT_READS = {"benchmark": "probe", "name": "direct reads", "test": "direct_read", "size": "8m", "duration": 0.15}
ROUND_TRIPS = {"benchmark": "probe", "name": "round trips", "test": "tcp_rr", "duration": 0.15}


@dataclass(frozen=True)
class Run:
    rows: list[Row]
    # The time of all trials, with their repeats.
    seconds: float


def measure(lab: Lab, experiment: dict[str, Any] | str, playbook: str = "benchmark", **variables: Any) -> Run:
    """Run an experiment, and return the comparisons of its headlines."""
    lab.play(playbook, layercost_experiment=experiment, **USERS_DEFAULTS, **variables)
    workloads = json.loads((lab.latest / "run.json").read_text())["plan"]["workloads"]
    headlines = {(workload["name"], workload["headline"]) for workload in workloads}
    rows = json.loads((lab.latest / "report.json").read_text())["overheads"]
    compared = [row for row in rows if (row["workload"], row["metric"]) in headlines and row["verdict"] != "baseline"]
    journal = (lab.latest / "trials.jsonl").read_text().splitlines()
    return Run(compared, sum(json.loads(line)["seconds"] for line in journal))


def covers(row: Row, overhead_pct: float) -> bool:
    """Whether a row has an interval, and that holds the overhead."""
    low, high = row["ci_low_pct"], row["ci_high_pct"]
    return low is not None and high is not None and low <= overhead_pct <= high


def spell(row: Row) -> str:
    """Return a row's overhead with its interval."""
    if row["ci_low_pct"] is None:
        return f"{row['overhead_pct']:+.1f}% (no interval)"
    return f"{row['overhead_pct']:+.1f}% ({row['ci_low_pct']:+.1f} to {row['ci_high_pct']:+.1f})"


def judge(finding: str, is_met: bool, target: str) -> None:
    print(f"{finding}, which {'meets' if is_met else 'MISSES'} the target of {target}.", flush=True)
