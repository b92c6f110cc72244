"""What the engine costs: a benchmark that does nothing, against the same commands in a shell loop.

The shell loop starts the runtime and the benchmark's script, and nothing else. So the lease, the
deadlines, the look at the stack, the journal and Ansible all count as the engine's cost.
"""

from __future__ import annotations

import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from plugins.plugin_utils.engine.context import Context
from plugins.plugin_utils.engine.sides import Side, make_sides
from plugins.plugin_utils.engine.steps import toolbox_shell
from plugins.plugin_utils.remote import assignments, call
from plugins.plugin_utils.run_directory import RunDirectory

from .lab import Lab

NOTHING = {"benchmark": "script"}
WITH_SERVER = {"benchmark": "script", "start": "exec sleep 600"}
# Start the server, measure on the client, stop the server.
STEPS_WITH_SERVER = 3
LOOP_TRIALS = 100


@dataclass(frozen=True)
class Cost:
    engine_ms: float
    loop_ms: float
    peak_megabytes: float

    @property
    def extra_ms(self) -> float:
        return self.engine_ms - self.loop_ms


def experiment(runtime: str, workload: dict[str, str], trials: int) -> dict[str, Any]:
    stack = {"target": "local", "runtime": runtime, "client": "client"}
    return {"name": "nothing", "stacks": [stack], "workloads": [workload], "rounds": trials}


def measure(lab: Lab, runtime: str, workload: dict[str, str], trials: int) -> Cost:
    process = lab.start("benchmark", layercost_experiment=experiment(runtime, workload, trials))
    peak = 0
    while process.poll() is None:
        peak = max(peak, controller_memory(process.pid))
        time.sleep(0.2)
    lab.finish(process)
    run = RunDirectory(lab.latest)
    # From one trial's start to the next one's, so that nothing between trials escapes.
    starts = [datetime.fromisoformat(entry["started"]).timestamp() for entry in run.journal]
    return Cost(1000 * (starts[-1] - starts[0]) / (len(starts) - 1), shell_loop_ms(run), peak / 1e6)


def controller_memory(pid: int) -> int:
    """Bytes in use by a process and all below it, with shared pages counted once."""
    total = 0
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        total += sum(1024 * int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(controller_memory(int(child)) for child in children.read_text().split())
    return total


def shell_loop_ms(run: RunDirectory) -> float:
    context = Context(run, run.manifest(), 0, print)
    sides = make_sides(context, context.plan.series[0], "loop")
    scripts = context.plan.scripts["script"]
    body = bare_command(sides["measure"], scripts["measure"]) + " >/dev/null"
    if "server" in sides:
        # The server says when it is up, through a pipe, and dies when the pipe back to it closes.
        server = bare_command(sides["server"], "echo up; read -r _ <&3 || :")
        body = f'{server} 3<"$1" | {{ read -r _; {body}; }} 4>"$1"'
    pipe = run.path / "pipe"
    subprocess.run(["mkfifo", pipe], check=True)
    started = time.monotonic()
    subprocess.run(["sh", "-ec", f"for _ in $(seq {LOOP_TRIALS}); do {body}; done", "sh", pipe], check=True)
    return 1000 * (time.monotonic() - started) / LOOP_TRIALS


def bare_command(side: Side, script: str) -> str:
    placement = side.runtime.placement
    shell = toolbox_shell(placement.host, placement.environment["toolboxes"][placement.toolbox]["name"])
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
    print(f"{'ms for each trial':36}{'engine':>8}{'shell loop':>12}{'extra':>8}{'controller':>13}")
    for name, cost in costs.items():
        print(f"{name:36}{cost.engine_ms:8.1f}{cost.loop_ms:12.1f}{cost.extra_ms:8.1f}{cost.peak_megabytes:10.0f} MB")
    print()
    results = (
        ("Extra for a single-host trial", max(short.extra_ms, long.extra_ms, docker.extra_ms), "ms", 50),
        ("Extra for each further step", (steps.extra_ms - long.extra_ms) / (STEPS_WITH_SERVER - 1), "ms", 15),
        ("A trial among 2,000 against one among 100", long.engine_ms / short.engine_ms, "times", 1.1),
        ("The controller's peak memory", max(cost.peak_megabytes for cost in costs.values()), "MB", 200),
    )
    for name, value, unit, target in results:
        print(f"{name}: {value:.3g} {unit} ({'within' if value <= target else 'MISSES'} the target of {target})")
