"""What a trial in a pod costs, beyond the life of a bare pod. It uses the nodes of the scenario `kubernetes`."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plugins.plugin_utils.common import names
from plugins.plugin_utils.model.plan import Plan
from plugins.plugin_utils.runtimes.kubernetes import pod_status
from plugins.plugin_utils.runtimes.kubernetes.api import Api
from plugins.plugin_utils.runtimes.kubernetes.objects import pod_image

from .lab import CHECKOUT, Lab

SCENARIO = CHECKOUT / "molecule" / "kubernetes"
NODE, TURNS, ROUNDS, TARGET_SECONDS = "node2", 3, 10, 1
EXPERIMENT = {
    "stacks": [{"target": NODE, "runtime": "kubernetes"}],
    "workloads": [{"benchmark": "script", "measure": "true"}],
    "rounds": ROUNDS,
}


def main(lab: Lab) -> None:
    try:
        lab.play(SCENARIO / "prepare.yml")
        enter = ["nsenter", "--net=/run/netns/layercost-controller"]
        subprocess.run([*enter, sys.executable, "-m", __name__, str(lab.scratch)], cwd=CHECKOUT, check=True)
    finally:
        lab.play(SCENARIO / "cleanup.yml")


def _measure(lab: Lab) -> None:
    lab.play("provision", layercost_experiment=EXPERIMENT)
    trials, bare = list[float](), list[float]()
    for __ in range(TURNS):
        lab.play(
            "benchmark", layercost_experiment=EXPERIMENT, report_pages=False, monitor_quiet_wait=0, monitor_repeats=0
        )
        trials += [json.loads(line)["seconds"] for line in (lab.latest / "trials.jsonl").read_text().splitlines()]
        bare += _bare_pods(json.loads((lab.latest / "run.json").read_text()))
    ours, theirs = statistics.fmean(trials), statistics.fmean(bare)
    verdict = "meets" if ours - theirs <= TARGET_SECONDS else "MISSES"
    print(f"A trial takes {ours:.2f} s, and a bare pod {theirs:.2f} s to its end: the means of {len(trials)} each.")
    print(f"That is {ours - theirs:.2f} s more, which {verdict} the target of {TARGET_SECONDS} s.")


def _bare_pods(manifest: dict[str, Any]) -> Iterator[float]:
    """From asking for a pod that runs `true` in the same image, until Kubernetes says that it has ended."""
    cluster = Plan.from_json(manifest["plan"]).cluster
    assert cluster
    api, toolbox = Api(cluster), manifest["environments"][NODE]["toolboxes"]["core"]["name"]
    container = {"name": "bare", "image": pod_image(toolbox, None), "command": [names.BUSYBOX, "true"]}
    spec = {"containers": [container], "restartPolicy": "Never", "nodeSelector": {"kubernetes.io/hostname": NODE}}
    pod = {
        "metadata": {"generateName": "bare-", "labels": {"bare": "yes"}},
        "spec": spec | {"automountServiceAccountToken": False},
    }
    for __ in range(ROUNDS):
        started = time.monotonic()
        since = api.call("POST", api.path_of("pods"), pod)["metadata"]["resourceVersion"]
        has_ended = any(pod_status.has_ended(found) for __, found in api.watch_pods("bare", since, 120))
        assert has_ended
        yield time.monotonic() - started
        api.call("DELETE", api.path_of("pods"), labelSelector="bare", gracePeriodSeconds=0)


if __name__ == "__main__":
    _measure(Lab(Path(sys.argv[1]), (SCENARIO / "inventory",)))
