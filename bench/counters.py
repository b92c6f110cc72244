"""What reading the counters costs a trial, in turns and whole, and whether the probes notice it."""

from __future__ import annotations

import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from random import Random
from statistics import median
from typing import IO
from unittest.mock import patch

from plugins.plugin_utils.engine.context import Context
from plugins.plugin_utils.engine.trial.attempt import Attempt
from plugins.plugin_utils.engine.trial.counting import TrialCounters
from plugins.plugin_utils.model.run_directory import RunDirectory
from plugins.plugin_utils.parsers import parse
from plugins.plugin_utils.remote.driver import run_on_one_host
from plugins.plugin_utils.remote.script import Reply, Script, read_reply
from plugins.plugin_utils.stats.intervals import mean_half_width, paired_interval, summarize

from .lab import TOOLBOX, Lab

TARGET_MS = 5
PAIRS = 100
PROBES = ("syscall", "context_switch", "page_fault")
# Long enough to spend the whole budget of counters.c.
TURNS_SECONDS = 1
TURN_MICROSECONDS = 300


def main(lab: Lab) -> None:
    stacks = [{"target": "local", "runtime": ["native", "docker"]}]
    workloads = [{"benchmark": "probe", "test": "syscall", "duration": TURNS_SECONDS}]
    lab.play("site", layercost_experiment={"stacks": stacks, "workloads": workloads, "rounds": 5}, monitor_repeats=0)
    texts = [path.read_text() for path in lab.latest.glob("raw/*/*/measure.err")]
    costs = [1000 * float(found) for text in texts for found in re.findall(r"^@counter reading_time (.+)", text, re.M)]
    print(f"In turns, a trial of {TURNS_SECONDS} s spends at most {judged(max(costs))}")

    program = ["unshare", f"--root={TOOLBOX}", "--mount-proc", "/usr/local/bin/layercost-probe"]
    for test in PROBES:
        commands = {"with": ["env", "LAYERCOST_COUNTERS=yes", *program], "without": program}
        print(f"  Counting changes the wall_time of {test} by {change_of_wall_time(commands, test)}.")

    workloads = [{"benchmark": "command", "command": "sleep 0.05", "seconds": 1}]
    experiment = {"stacks": [{"target": "local", "runtime": "native"}], "workloads": workloads, "rounds": 1}
    lab.play("site", layercost_experiment=experiment, monitor_quiet_wait=0)
    run = RunDirectory(lab.latest)
    context = Context(run, run.manifest(), 0, print)
    random, differences = Random(1), []
    for __ in range(PAIRS):
        times = {is_counted: whole_trial_ms(context, is_counted) for is_counted in random.sample([True, False], 2)}
        differences.append(times[True] - times[False])
    summary = summarize(differences)
    print(f"In {PAIRS} shuffled pairs, a whole trial takes longer by {judged(summary.mean)}")
    print(f"  That is ±{mean_half_width(summary):.1f} ms at 95%, and the median is {median(differences):.1f} ms.")


def judged(milliseconds: float) -> str:
    return (
        f"{milliseconds:.1f} ms, which {'meets' if milliseconds < TARGET_MS else 'MISSES'} the target of {TARGET_MS}."
    )


def whole_trial_ms(context: Context, is_counted: bool) -> float:
    """Return the time of one trial with the monitor, from making its scripts to having its result."""

    def execute(script: Script) -> Reply:
        done = subprocess.run([*script.shell, "-s"], input=script.text, capture_output=True, text=True, check=True)
        return read_reply(done.stdout, done.stderr)

    with nullcontext() if is_counted else patch.object(TrialCounters, "_obstacle", return_value="It is turned off."):
        began = time.perf_counter()
        attempt = Attempt(context, next(context.plan.trials("local", 0)))
        run_on_one_host(attempt.steps(), execute)
        record = attempt.result().counters
        milliseconds = 1000 * (time.perf_counter() - began)
    if not record or bool(record["values"]) != is_counted:
        raise SystemExit(f"The trial has the wrong counters: {record}")
    return milliseconds


def change_of_wall_time(commands: Mapping[str, Sequence[str]], test: str) -> str:
    """Return by how much the first command's wall_time exceeds the second's, when the two take turns on one CPU."""
    random = Random(1)
    times: dict[str, list[float]] = {name: [] for name in commands}
    for __ in range(PAIRS):
        with ExitStack() as stack:
            probes = {
                name: stack.enter_context(taking_turns([*commands[name], test, "0.05", "16"]))
                for name in random.sample(list(commands), 2)
            }
            conduct([(go, answers) for go, answers, _output in probes.values()], random)
            for name, (_go, _answers, output) in probes.items():
                times[name].append(parse("probe", output.read())[0]["value"])
    first, second = times.values()
    interval = paired_interval(first, second)
    bounds = f"{100 * (interval.low - 1):+.2f}% to {100 * (interval.high - 1):+.2f}%" if interval else "unbounded"
    return f"{100 * (sum(first) / sum(second) - 1):+.2f}% ({bounds})"


@contextmanager
def taking_turns(command: Sequence[str]) -> Iterator[tuple[IO[bytes], IO[bytes], IO[str]]]:
    """Start a program on the last CPU. Yield the pipe that gives it turns, that of its answers, and its output."""
    (go_read, go_write), (answer_read, answer_write) = os.pipe(), os.pipe()
    script = f'exec taskset -c {max(os.sched_getaffinity(0))} "$@" 3<&{go_read} 4>&{answer_write} 2>/dev/null'
    with (
        subprocess.Popen(
            ["bash", "-c", script, "bash", *command],
            env={"LAYERCOST_TURNS": "yes", "PATH": os.defpath},
            pass_fds=(go_read, answer_write),
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
        os.fdopen(go_write, "wb", 0) as go,
        os.fdopen(answer_read, "rb") as answers,
    ):
        os.close(go_read)
        os.close(answer_write)
        assert process.stdout
        yield go, answers, process.stdout


def conduct(pipes: Sequence[tuple[IO[bytes], IO[bytes]]], random: Random) -> None:
    """Give the programs turns in shuffled orders until all are done, and then dismiss them."""
    unfinished = [(go, answers) for go, answers in pipes if answers.readline() == b"more\n"]
    while unfinished:
        for go, answers in random.sample(unfinished, len(unfinished)):
            go.write(b"%d\n" % TURN_MICROSECONDS)
            if answers.readline() != b"more\n":
                unfinished.remove((go, answers))
    for go, __ in pipes:
        go.write(b"0\n")
