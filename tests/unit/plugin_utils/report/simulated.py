"""Runs of real plans, with trials whose costs are known."""

import json
import math
import os
import random

from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

LAB = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}
lab_kvm: {hosts: {lab1: }}
lab_guests: {vars: {guest_host: lab1, guest_os: alpine}, hosts: {alpine1: , coreos1: , debian1: }}
"""
COSTS = {"alpine1": 1.2, "coreos1": 1.25, "debian1": 0.9, "docker": 1.05, "layer": 1.5, "volume": 1.1, "nat": 1.12}


def slowdown(stack):
    return math.prod(COSTS.get(value, 1) for value in (stack.target, stack.runtime, stack.storage, stack.network))


def environment(host):
    kernel = "6.6.1-virt" if host.is_guest else "6.1.0"
    return {
        "platform": "kvm" if host.is_guest else "metal",
        "kernel": kernel,
        "data": {"filesystem": "ext4"},
        "memory": (6 if host.is_guest else 8) << 30,
    }


def simulated_run(
    directory, stacks, workloads, more="rounds: 10", cost=slowdown, noise=0.01, seed=1, lost=(), lab=LAB, lead=0
):
    """The machine drifts by 1% a round. `lost` has the (stack, round) of the trials that fail.

    The first instance's rate is higher by up to `lead`, since it ends early. The stack's true rate stays the same.
    """
    return run_of_plan(directory, plan(stacks, workloads, more, inventory(lab)), cost, noise, seed, lost, lead)


def run_of_plan(directory, planned, cost, noise, seed, lost=(), lead=0):
    generator = random.Random(seed)
    run = lifecycle.start(directory, planned, {}, seed, os.getpid())
    with run.editing() as manifest:
        manifest["environments"] = {name: environment(host) for name, host in planned.hosts.items()}
    lines = []
    trials = [trial for machine in planned.machines for trial in planned.trials(machine, seed)]
    for trial in trials:
        series = trial.series
        workload = planned.workload(series)
        count = series.fields.instances
        threads = workload.parameters.get("threads", 1)
        rate = (
            1e8 * (count * threads) ** 0.3 * (1 + trial.round / 100) / cost(series.fields) * generator.gauss(1, noise)
        )
        each = {
            f"instance_{n}_{workload.headline}": rate / count * (1 + lead * (count - n) / count)
            for n in range(1, count + 1)
        }
        metrics = [{"metric": workload.headline, "value": sum(each.values()), "unit": "B/s", "better": "higher"}]
        if count > 1:
            for name, value in (each | {"fairness": 0.98}).items():
                metrics.append({"metric": name, "value": value, "unit": "B/s", "better": "none"})
        status, errors = "ok", []
        if (series.stack, trial.round) in lost:
            status, errors, metrics = "failed", ["It broke."], []
        lines.append(
            {key: getattr(series, key) for key in ("workload", "stack", "machine", "stage")}
            | {"id": trial.id, "round": trial.round, "resumes": 0, "attempts": 1, "seconds": 1, "observed": {}}
            | {"status": status, "errors": errors, "flags": []}
            | {"started": f"{len(lines):06}", "metrics": metrics, "raw": f"raw/{trial.id}"}
            | {"phases": {"measure": 20}, "boot": series.machine, "guest_boot": _guest_boot(planned, trial)}
        )
        if trial.round == 1:
            _write_series(run.raw / trial.id / "1", cost(series.fields), generator)
    run.journal.path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return run


def _guest_boot(planned, trial):
    series = trial.series
    if not planned.hosts[series.fields.target].is_guest:
        return None
    return f"{series.fields.target} {planned.boot_of_round(series.machine, trial.round)}"


def _write_series(directory, cost, generator):
    directory.mkdir(parents=True)
    rows = [
        f"{quantity},,{second},{second + 1},{level * (cost if second >= 0 else 0.5) * generator.gauss(1, 0.02)}\n"
        for quantity, level in (("host_cpu", 40), ("host_power_wall", 90))
        for second in range(-5, 20)
    ]
    (directory / "series.csv").write_text("".join(["quantity,unit,start,end,mean\n", *rows]))


def forty_stacks(directory):
    stacks = (
        "{target: all, runtime: [native, docker], storage: [layer, volume, bind, data_container], instances: [1, 3]}"
    )
    workloads = "{benchmark: iozone, size: 1g}, {benchmark: fio, jobs: [1, 2, 4]}"
    return simulated_run(directory, stacks, workloads, noise=0.03, lead=0.4, lost=[("alpine1/native", 4)])


def edited(run, change):
    """Rewrite the run's journal. `change` alters each of its entries in place."""
    entries = [json.loads(line) for line in run.journal.path.read_text().splitlines()]
    for entry in entries:
        change(entry)
    run.journal.path.write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    return run


def stalling(stack, rounds):
    """A `change` for `edited` that leaves the stack a hundredth of its speed in its first rounds."""

    def change(entry):
        if entry["stack"] == stack and entry["round"] <= rounds:
            entry["metrics"][0]["value"] /= 100

    return change
