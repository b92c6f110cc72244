"""Explanations of simulated runs, in which the cost of each mechanism is known."""

import random
from types import MappingProxyType

from ansible_collections.layercost.lab.plugins.plugin_utils.actions.explaining import RunToExplain
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.explanation import read_explanation
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import LAB, edited, run_of_plan

DOCKER = "{target: lab1, runtime: [native, docker], storage: [bind, layer], network: [host, nat], client: local}"
SYSCALL = "{benchmark: probe, test: syscall}"
# The microseconds that each mechanism adds to an operation of 100. No removal takes away `other`.
ADDED = MappingProxyType({"seccomp": 12, "apparmor": 0, "cgroup": 4, "other": 4, "layer": 50, "nat": 30})


def cost_of(added):
    def cost(stack):
        if stack.runtime == "native":
            return 1
        parts = {"seccomp", "apparmor", "cgroup", "other", stack.storage, stack.network} - {stack.without}
        return 1 + sum(added.get(part, 0) for part in parts) / 100

    return cost


def as_probe(entry):
    """Gives a simulated trial the probes' headline, and what a container observes."""
    for metric in entry["metrics"]:
        metric |= {"value": 1e4 / metric["value"], "unit": "s", "better": "lower"}
    seen = {"seccomp": True, "apparmor": "docker-default (enforce)", "work_filesystem": "overlay"}
    entry["observed"] = {"measure": seen, "server": seen}
    entry["took_turns"] = True


def measured(directory, stacks=DOCKER, workloads=SYSCALL, added=ADDED, noise=0.003, seed=1, lab=LAB, cost=None):
    planned = plan(stacks, workloads, "rounds: 10", inventory(lab))
    return edited(run_of_plan(directory, planned, cost or cost_of(added), noise, seed), as_probe)


def plan_to_explain(run, lab=LAB, with_copies=None, rounds=None):
    explained = RunToExplain(run)
    return explained.plan(explained.stored_plan, inventory(lab), inventory(with_copies or lab), rounds)


def explain(run, added=ADDED, noise=0.003, seed=2, lost=(), planned=None, cost=None):
    """Adds an explanation to a run, and returns the run's report."""
    planned = planned or plan_to_explain(run, rounds=10)
    seed = random.Random(seed).randrange(10**6)
    explanation = run_of_plan(run.path / "explanations", planned, cost or cost_of(added), noise, seed, lost)
    return build_report(*read_results(run), read_explanation(edited(explanation, as_probe)))
