"""What the sampler costs, and whether a benchmark notices it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

from plugins.plugin_utils.engine.context import Context
from plugins.plugin_utils.engine.toolbox_shell import toolbox_shell
from plugins.plugin_utils.engine.trial.attempt import Attempt
from plugins.plugin_utils.model.run_directory import RunDirectory
from plugins.plugin_utils.model.samples import Sample
from plugins.plugin_utils.monitor import SAMPLER
from plugins.plugin_utils.remote.driver import run_on_one_host
from plugins.plugin_utils.remote.script import Reply, Script, assignments, library, read_reply
from plugins.plugin_utils.stats.overhead import one_baseline, overhead_rows

from .lab import Lab

SECONDS, TARGET_PCT = 60, 0.5
PAIRS = 60
# On every CPU, so that the sampler has to take its time from the benchmark.
# So short a trial is sampled ten times a second.
WORKLOAD = {"benchmark": "sysbench", "test": "cpu", "threads": 0, "duration": 2}


def main(lab: Lab) -> None:
    experiment = {"stacks": [{"target": "local", "runtime": "native"}], "workloads": [WORKLOAD], "rounds": 1}
    lab.play("site", layercost_experiment=experiment)
    run = RunDirectory(lab.latest)
    watched = Context(run, run.manifest(), 0, print)

    toolbox = watched.environment("local")["toolboxes"]["system"]["name"]
    share = sampler_pct(toolbox_shell(watched.plan.hosts["local"], toolbox))
    verdict = "meets" if share < TARGET_PCT else "MISSES"
    print(f"At one sample a second it uses {share:.3f}% of one CPU, which {verdict} the target of {TARGET_PCT}%.")

    unwatched = replace(watched, manifest=watched.manifest | {"plan": watched.manifest["plan"] | {"monitors": {}}})
    samples, random = [], Random(1)
    for number in range(PAIRS):
        for name, context in random.sample([("without", unwatched), ("with", watched)], 2):
            samples.append(Sample(name, "sysbench", "throughput", "ops/s", "higher", throughput(context), number))
    row = next(row for row in overhead_rows(samples, one_baseline(samples, "without"), 2) if row["stack"] == "with")
    interval = f"{row['ci_low_pct']:+.2f}% to {row['ci_high_pct']:+.2f}%"
    print(f"In {PAIRS} shuffled pairs it costs sysbench {row['overhead_pct']:+.2f}% ({interval}): {row['verdict']}.")


def sampler_pct(shell: tuple[str, ...]) -> float:
    """By the scheduler's own nanoseconds, since ticks would miss so little. Its start counts too."""
    with running_sampler(shell) as (group, output):
        time.sleep(SECONDS)
        schedules = (path.with_name("schedstat") for path in Path("/proc").glob("[0-9]*/stat") if in_group(path, group))
        nanoseconds = sum(int(path.read_text().split()[0]) for path in schedules)
        if output.read_text().count("\nproc ") < SECONDS - 1:
            raise SystemExit(f"The sampler did not keep its pace:\n{output.read_text()[-1000:]}")
    return 100 * nanoseconds / 1e9 / SECONDS


@contextmanager
def running_sampler(shell: tuple[str, ...]) -> Iterator[tuple[int, Path]]:
    script = "\n".join([*assignments({"sysfs": "/sys", "interval": 1}), library(SAMPLER), "sample"])
    with tempfile.TemporaryDirectory() as slot, (output := Path(slot, "out")).open("w") as stream:
        os.mkfifo(Path(slot, "gate"))
        process = subprocess.Popen([*shell, "-c", script], cwd=slot, stdout=stream, start_new_session=True)
        try:
            yield process.pid, output
        finally:
            os.killpg(process.pid, 9)
            process.wait()


def in_group(stat: Path, group: int) -> bool:
    try:
        return int(stat.read_text().rpartition(")")[2].split()[2]) == group
    except OSError:
        return False


def throughput(context: Context) -> float:
    """Of one trial, whose steps run here."""
    attempt = Attempt(context, next(context.plan.trials("local", 0)))

    def execute(script: Script) -> Reply:
        done = subprocess.run([*script.shell, "-s"], input=script.text, capture_output=True, text=True, check=True)
        return read_reply(done.stdout, done.stderr)

    run_on_one_host(attempt.steps(), execute)
    return next(metric["value"] for metric in attempt.result().metrics if metric["metric"] == "throughput")
