"""What the engine costs for a benchmark that does nothing, against two shell loops.

One loop runs the very scripts of the trial's steps, so the difference is Ansible, the parser and the
journal. The bare loop only starts the runtime and the benchmark, so against it the lease, the
deadlines and the look at the stack count as well.
"""

from __future__ import annotations

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from plugins.plugin_utils.engine.context import Context
from plugins.plugin_utils.engine.toolbox_shell import toolbox_shell
from plugins.plugin_utils.engine.trial.attempt import Attempt
from plugins.plugin_utils.engine.trial.processes import ProcessFactory, TrialProcess
from plugins.plugin_utils.model.run_directory import RunDirectory
from plugins.plugin_utils.remote.script import assignments, call, read_reply

from .lab import Lab

NOTHING = {"benchmark": "script"}
WITH_SERVER = {"benchmark": "script", "start": "exec sleep 600"}
# Start the server, measure on the client, stop the server.
STEPS_WITH_SERVER = 3
LOOP_TRIALS = 100


@dataclass(frozen=True)
class Cost:
    engine_ms: float
    same_ms: float
    bare_ms: float
    peak_megabytes: float

    @property
    def over_same(self) -> float:
        return self.engine_ms - self.same_ms

    @property
    def over_bare(self) -> float:
        return self.engine_ms - self.bare_ms


def experiment(runtime: str, workload: dict[str, str], trials: int) -> dict[str, Any]:
    stack = {"target": "local", "runtime": runtime, "client": "client"}
    # The monitor's look for a quiet machine is a fixed pause, and bench/monitor.py has its other costs.
    return {"name": "nothing", "stacks": [stack], "workloads": [workload], "rounds": trials, "monitor": False}


def measure(lab: Lab, runtime: str, workload: dict[str, str], trials: int) -> Cost:
    peak = lab.usage("benchmark", layercost_experiment=experiment(runtime, workload, trials)).peak_megabytes
    run = RunDirectory(lab.latest)
    context = Context(run, run.manifest(), 0, print)
    return Cost(lab.trial_ms(), loop_ms(same_commands(context)), loop_ms(bare_commands(context)), peak)


def loop_ms(body: str) -> float:
    started = time.monotonic()
    subprocess.run(["sh", "-ec", f"for _ in $(seq {LOOP_TRIALS}); do {body}; done >/dev/null"], check=True)
    return 1000 * (time.monotonic() - started) / LOOP_TRIALS


def same_commands(context: Context) -> str:
    """Run one trial here, and keep its steps."""
    attempt = Attempt(context, next(context.plan.trials("local", 0)), ())
    steps, commands = attempt.steps(), list[str]()
    with suppress(StopIteration):
        step = next(steps)
        while True:
            file = context.run.path / f"step-{len(commands)}"
            file.write_text(step.script.text)
            commands.append(f"{call(*step.script.shell, '-s')} <{call(file)}")
            done = subprocess.run(commands[-1], shell=True, capture_output=True, text=True, check=True)
            step = steps.send(read_reply(done.stdout, done.stderr))
    attempt.result()
    return "; ".join(commands)


def bare_commands(context: Context) -> str:
    (instance,) = ProcessFactory(context, context.plan.series[0], "loop", "").instances()
    measuring = bare_command(instance.measure, context.plan.scripts["script"]["measure"])
    if not instance.server:
        return measuring
    # The server says when it is up, through a pipe, and ends when the pipe back to it closes.
    os.mkfifo(pipe := context.run.path / "pipe")
    server = bare_command(instance.server, "echo up; read -r _ <&3 || :")
    return f"{server} 3<{call(pipe)} | {{ read -r _; {measuring}; }} 4>{call(pipe)}"


def bare_command(side: TrialProcess, script: str) -> str:
    spec = side.runtime.spec
    shell = toolbox_shell(spec.host, spec.environment["toolboxes"][spec.toolbox]["name"])
    inside = " ".join([*assignments(side.variables), "exec", call("/bin/sh", "-c", script)])
    return f"{call('printf', '%s', inside)} | {call(*shell, '-c', side.runtime.command())}"


def main(lab: Lab) -> None:
    for runtime, workload in (("native", WITH_SERVER), ("docker", NOTHING)):
        lab.play("provision", layercost_experiment=experiment(runtime, workload, 1))
    costs = {
        "native, 100 trials": (short := measure(lab, "native", NOTHING, 100)),
        "native, 2,000 trials": (long := measure(lab, "native", NOTHING, 2000)),
        "Docker, 100 trials": (docker := measure(lab, "docker", NOTHING, 100)),
        "native with a server, 1,000 trials": (steps := measure(lab, "native", WITH_SERVER, 1000)),
    }
    print(f"{'ms for each trial':36}{'engine':>8}{'same commands':>15}{'bare':>8}{'controller':>13}")
    for name, cost in costs.items():
        print(f"{name:36}{cost.engine_ms:8.1f}{cost.same_ms:15.1f}{cost.bare_ms:8.1f}{cost.peak_megabytes:10.0f} MB")
    single, further = (short, long, docker), STEPS_WITH_SERVER - 1
    results = (
        ("A single-host trial, beyond the same commands", max(cost.over_same for cost in single), "ms", 50),
        ("Each further step, beyond the same commands", (steps.over_same - long.over_same) / further, "ms", 15),
        ("A trial among 2,000, against one among 100", long.engine_ms / short.engine_ms, "times", 1.1),
        ("The controller's peak memory", max(cost.peak_megabytes for cost in costs.values()), "MB", 200),
    )
    print()
    for name, value, unit, target in results:
        print(f"{name}: {value:.3g} {unit}, which {'meets' if value <= target else 'MISSES'} the target of {target}.")
    print(f"A single-host trial, beyond the bare loop: {max(cost.over_bare for cost in single):.3g} ms.")
    print(f"Each further step, beyond the bare loop: {(steps.over_bare - long.over_bare) / further:.3g} ms.")
