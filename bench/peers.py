"""What a trial of a benchmark that does nothing costs here, and with other harnesses."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Callable

from . import engine
from .lab import CHECKOUT, DOCKER_HOST, Lab, toolbox_image
from .scale import over_ssh
from .ssh_lab import AS_CONTROLLER, ROOT, SshLab


def main(lab: Lab) -> None:
    subprocess.run([CHECKOUT / "scripts/install-packages.sh", "hyperfine"], check=True)
    lab.play("provision", layercost_experiment=engine.experiment("docker", engine.NOTHING, 1))
    image = toolbox_image()
    container = f"docker --host {DOCKER_HOST} run --rm --network=none {image} true"
    costs = {
        "layercost.lab, native": _ours(lab, "local", "native", 300),
        "ReBench, native": _further(300, lambda count: _rebench(lab, count)),
        "hyperfine, native": _further(300, lambda count: _hyperfine("true", count)),
        "layercost.lab, Docker": _ours(lab, "local", "docker", 50),
        "hyperfine, docker run": _further(50, lambda count: _hyperfine(container, count)),
        "a role with docker_container": _further(15, lambda count: _plain_role(lab, image, count)),
    }
    with SshLab(["node"]).running() as hosts:
        remote = over_ssh(lab, hosts, ["node"])
        remote.play("provision", layercost_experiment=_experiment("node", "native", 1))
        costs["layercost.lab, native over ssh"] = _ours(remote, "node", "native", 300)
        # Through the connection that Ansible has left open.
        (master,) = (ROOT / "control").iterdir()
        login = " ".join([*AS_CONTROLLER, f"ssh -F /dev/null -S {master} node sudo true"])
        costs["hyperfine, ssh and sudo"] = _further(100, lambda count: _hyperfine(login, count))
    for name, cost in costs.items():
        print(f"{name:32}{cost:8.1f} ms for each trial")


def _experiment(target: str, runtime: str, trials: int) -> dict[str, object]:
    return engine.experiment(runtime, engine.NOTHING, trials) | {"stacks": [{"target": target, "runtime": runtime}]}


def _ours(lab: Lab, target: str, runtime: str, trials: int) -> float:
    lab.play("benchmark", layercost_experiment=_experiment(target, runtime, trials), report_pages=False)
    return lab.trial_ms()


def _further(trials: int, run: Callable[[int], object]) -> float:
    """The ms that each further trial takes, so that no harness pays for its own start."""
    seconds = []
    for count in (2, 2, 2 + trials):
        started = time.monotonic()
        run(count)
        seconds.append(time.monotonic() - started)
    return 1000 * (seconds[2] - seconds[1]) / trials


def _hyperfine(command: str, count: int) -> None:
    subprocess.run(["hyperfine", "--shell=none", f"--runs={count}", command], check=True, capture_output=True)


def _rebench(lab: Lab, count: int) -> None:
    suite = {"gauge_adapter": "PlainSecondsLog", "command": "1", "benchmarks": ["nothing"], "min_iteration_time": 0}
    settings = {
        "default_data_file": "rebench.data",
        "runs": {"invocations": count},
        "benchmark_suites": {"suite": suite},
        "executors": {"echo": {"path": "/bin", "executable": "echo"}},
        "experiments": {"nothing": {"suites": ["suite"], "executions": ["echo"]}},
    }
    (lab.scratch / "rebench.conf").write_text(json.dumps(settings))
    # Its denoising would tune this machine.
    command = ["rebench", "--no-denoise", "--clean", "--disable-data-reporting", "rebench.conf"]
    subprocess.run(command, cwd=lab.scratch, check=True, capture_output=True)


def _plain_role(lab: Lab, image: str, count: int) -> None:
    """As one would write it first: a container, and a file for its output."""
    container = {"name": "lctest-peer", "image": image, "command": "true", "docker_host": DOCKER_HOST}
    container_options = container | {"detach": False, "cleanup": True, "network_mode": "none"}
    trial = [
        {"community.docker.docker_container": container_options, "register": "ran"},
        {"ansible.builtin.copy": {"content": "{{ ran.container.Output }}", "dest": str(lab.scratch / "output")}},
    ]
    (lab.scratch / "peer.json").write_text(
        json.dumps([{"hosts": "local", "gather_facts": False, "tasks": trial * count}])
    )
    lab.play(lab.scratch / "peer.json")
