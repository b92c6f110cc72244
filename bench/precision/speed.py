"""How many seconds it takes to know Docker's overhead to 2%: in turns, in whole trials, and with hyperfine."""

from __future__ import annotations

import itertools
import json
import math
import subprocess
import time
from typing import Any, NamedTuple

from plugins.plugin_utils.stats.intervals import paired_interval, t_quantile
from plugins.plugin_utils.stats.precision import precision_pct

from ..lab import CHECKOUT, DOCKER_HOST, TOOLBOX, Lab, toolbox_image
from .runs import DIRECT_READS, LINPACK, SYSTEM_CALLS, judge, measure

WANTED_PCT = 2
TARGET_FACTOR = 20
ROUNDS = 30
STREAM = {"benchmark": "stream", "name": "STREAM", "size": "64m", "threads": 1, "repeats": 4}
# hyperfine times whole programs, and only STREAM does a fixed amount of work.
STREAM_COMMAND = f"/usr/local/bin/layercost-stream {64 * 2**20} 1 4"


class Sampling(NamedTuple):
    """The precision that ROUNDS rounds gave, in percent of the slowdown, and the seconds that they took."""

    precision_pct: float
    seconds: float

    @property
    def seconds_needed(self) -> float:
        """The time of the fewest rounds that give WANTED_PCT at this spread. An interval needs two."""
        spread = self.precision_pct * math.sqrt(ROUNDS) / t_quantile(0.975, ROUNDS - 1)
        rounds = next(n for n in itertools.count(2) if t_quantile(0.975, n - 1) * spread / math.sqrt(n) <= WANTED_PCT)
        return rounds * self.seconds / ROUNDS


def main(lab: Lab) -> None:
    subprocess.run([CHECKOUT / "scripts/install-packages.sh", "hyperfine"], check=True)
    lab.play("provision", layercost_experiment=_experiment(DIRECT_READS, turns=True))
    for workload in (LINPACK, SYSTEM_CALLS, DIRECT_READS, STREAM):
        name = workload["name"]
        turns = _ours(lab, workload, turns=True)
        others = {"whole trials": _ours(lab, workload, turns=False)}
        if workload is STREAM:
            others["hyperfine"] = _hyperfine(lab)
        for method, sampling in {"turns": turns, **others}.items():
            reached = f"±{sampling.precision_pct:.2f}% in {sampling.seconds:.0f} s"
            print(f"{name}, {method}: {reached}, so ±{WANTED_PCT}% in {sampling.seconds_needed:.1f} s")
        for method, sampling in others.items():
            factor = sampling.seconds_needed / turns.seconds_needed
            judge(f"  Turns are {factor:.1f} times sooner than {method}", factor >= TARGET_FACTOR, str(TARGET_FACTOR))


def _experiment(workload: dict[str, Any], turns: bool) -> dict[str, Any]:
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    return {"stacks": stacks, "workloads": [workload], "rounds": ROUNDS, "turns": turns}


def _ours(lab: Lab, workload: dict[str, Any], turns: bool) -> Sampling:
    run = measure(lab, _experiment(workload, turns), report_pages=False)
    (row,) = run.rows
    precision = precision_pct(row)
    if precision is None:
        raise SystemExit(f"{row['workload']} has no interval.")
    return Sampling(precision, run.seconds)


def _hyperfine(lab: Lab) -> Sampling:
    """Time STREAM natively and in a container that is already running, so that hyperfine pays for no start.

    Each call runs each command once. Its own blocks of runs would not meet the same machine.
    """
    docker = ["docker", "--host", DOCKER_HOST]
    start = [*docker, "run", "--detach", "--rm", "--network=none", "--label=layercost.lab=trial", toolbox_image()]
    container = subprocess.check_output([*start, "sleep", "3600"], text=True).strip()
    commands = [f"chroot {TOOLBOX} {STREAM_COMMAND}", f"{' '.join(docker)} exec {container} {STREAM_COMMAND}"]
    results = lab.scratch / "hyperfine.json"
    pairs = []
    started = time.monotonic()
    try:
        for __ in range(ROUNDS):
            options = ["--shell=none", "--runs=1", f"--export-json={results}"]
            subprocess.run(["hyperfine", *options, *commands], check=True, capture_output=True)
            pairs.append([result["mean"] for result in json.loads(results.read_text())["results"]])
        seconds = time.monotonic() - started
    finally:
        subprocess.run([*docker, "rm", "--force", container], check=True, capture_output=True)
    native, contained = zip(*pairs, strict=True)
    interval = paired_interval(contained, native)
    if interval is None:
        raise SystemExit("hyperfine's times have no interval.")
    return Sampling(100 * (interval.high - interval.low) / 2 / (sum(contained) / sum(native)), seconds)
