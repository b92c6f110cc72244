"""How time and memory grow with the size of a plan, and with the number of machines."""

from __future__ import annotations

import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from .lab import Lab, Usage
from .ssh_lab import AS_CONTROLLER, SshLab

MACHINES, TRIALS_EACH = (5, 10, 20), 50
PLANS = (25_000, 50_000, 100_000)
PLAN_SECONDS = 5
# Twice the work may cost this much more than twice as much.
TOLERANCE = 1.25


def main(lab: Lab) -> None:
    _plans(lab)
    names = [f"node{number}" for number in range(1, max(MACHINES) + 1)]
    with SshLab(names).running() as hosts:
        _machines(over_ssh(lab, hosts, names), names)


def over_ssh(lab: Lab, hosts: SshLab, names: list[str]) -> Lab:
    inventory = _inventory(lab, {name: hosts.variables(name) for name in names})
    return replace(lab, inventories=(inventory,), prefix=AS_CONTROLLER)


def _inventory(lab: Lab, hosts: dict[str, dict[str, Any]]) -> Path:
    (lab.scratch / "hosts.json").write_text(json.dumps({"lab_metal": {"hosts": hosts}}))
    return lab.scratch / "hosts.json"


def _plan(trials: int) -> dict[str, Any]:
    """100 stacks and ten rounds, with as many workloads as it takes."""
    storage = ["layer", "volume", "bind", "tmpfs"]
    return {
        "stacks": [{"target": "lab_metal", "runtime": ["native", "docker"], "storage": storage}],
        "workloads": [{"benchmark": "iozone", "size": [f"{size}m" for size in range(1, trials // 1000 + 1)]}],
        "rounds": 10,
    }


def _plans(shared: Lab) -> None:
    hosts = {f"node{number}": {"ansible_host": f"192.0.2.{number}"} for number in range(1, 21)}
    lab = replace(shared, inventories=(_inventory(shared, hosts),))
    costs = {trials: lab.usage("plan", layercost_experiment=_plan(trials)) for trials in PLANS}
    assert "Trials: 100000," in lab.output, lab.output[:2000]
    _show("trials in the plan", costs)
    verdict = "meets" if costs[max(PLANS)].seconds < PLAN_SECONDS else "MISSES"
    print(f"The largest {verdict} the target of {PLAN_SECONDS} s.")
    started = time.monotonic()
    assert lab.start("plan", layercost_experiment=_plan(max(PLANS)) | {"rounds": 1000}).wait()
    assert "10,000,000 trials" in lab.output, lab.output[:2000]
    print(f"A plan of 10,000,000 trials is refused, with its size, in {time.monotonic() - started:.1f} s.\n")


def _machines(lab: Lab, names: list[str]) -> None:
    def experiment(count: int) -> dict[str, Any]:
        stacks = [{"target": names[:count], "runtime": "native"}]
        return {"stacks": stacks, "workloads": [{"benchmark": "script"}], "rounds": TRIALS_EACH, "monitor": False}

    lab.play("provision", layercost_experiment=experiment(len(names)))
    costs = {
        count: lab.usage("benchmark", layercost_experiment=experiment(count), report_pages=False) for count in MACHINES
    }
    _show(f"machines, {TRIALS_EACH} trials each", costs)


def _show(size: str, costs: dict[int, Usage]) -> None:
    print(f"{size:>26}{'s':>8}{'MB':>8}")
    for count, cost in costs.items():
        print(f"{count:26,}{cost.seconds:8.1f}{cost.peak_megabytes:8.0f}")
    *__, half, whole = costs.values()
    growth = (whole.seconds / half.seconds, whole.peak_megabytes / half.peak_megabytes)
    verdict = "is at most linear" if max(growth) <= 2 * TOLERANCE else "is MORE THAN LINEAR"
    print(f"Twice the size takes {growth[0]:.2f} times the time and {growth[1]:.2f} times the memory, which {verdict}.")
