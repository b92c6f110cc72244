"""Check an experiment against the inventory, print its plan, and start or resume its run."""

from __future__ import annotations

import hashlib
import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from ansible import context

from ..plugin_utils.adapter import LabAction, plain, user_path
from ..plugin_utils.engine import lifecycle
from ..plugin_utils.engine.machine import VISITS_PER_LOOP
from ..plugin_utils.errors import LabError
from ..plugin_utils.plan.benchmarks import catalogue
from ..plugin_utils.plan.describe import describe
from ..plugin_utils.plan.document import load_experiment
from ..plugin_utils.plan.inventory import Inventory
from ..plugin_utils.plan.model import Plan
from ..plugin_utils.plan.needs import needs_by_host
from ..plugin_utils.plan.place import Given
from ..plugin_utils.plan.planner import make_plan
from ..plugin_utils.run_directory import RunDirectory

# More than any trial takes, so that the loops never run out before the trials do.
VISITS_PER_ATTEMPT = 10


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "experiment": {"type": "raw"},
        "scale": {"type": "str"},
        "seed": {"type": "str"},
        "resume": {"type": "str"},
        "results_dir": {"type": "str", "default": "results"},
        "benchmark_paths": {"type": "list", "elements": "str", "default": []},
        "start": {"type": "bool", "default": False},
        "alone": {"type": "bool", "default": False},
        "shown": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        resumed = RunDirectory(user_path(arguments["resume"])) if arguments["resume"] else None
        stored = lifecycle.resumable_manifest(resumed) if resumed else None
        if stored and not arguments["experiment"]:
            experiment = Given(stored["experiment"], "the resumed run's experiment")
        else:
            experiment = load_experiment(arguments["experiment"] or "quick", user_path("."))
        scale = Given(arguments["scale"] or (stored["plan"]["scale"] if stored else "full"), "layercost_scale")
        plan = make_plan(
            experiment,
            self._inventory(experiment, arguments["alone"], task_vars),
            catalogue(self._benchmark_paths(arguments["benchmark_paths"])),
            scale.word(("full", "smoke"), "scale"),
            self._variables(task_vars, "bench_"),
        )
        given_seed = arguments["seed"] or experiment.value.get("seed")
        seed = None if given_seed is None else Given(given_seed, "layercost_seed").integer(0)
        results_dir = user_path(arguments["results_dir"])
        if resumed:
            lifecycle.check_resumable(resumed, plan, seed, os.getppid())
        else:
            lifecycle.check_can_start(results_dir)

        result = {"digest": self._show(plan, arguments), "trial_count": plan.trial_count, "hosts": _hosts(plan)}
        if not arguments["start"] or self._task.check_mode:
            return result
        if resumed:
            lifecycle.resume(resumed, os.getppid(), self._display.display)
        run = resumed or lifecycle.start(results_dir, plan, experiment.value, seed, os.getppid())
        if not arguments["alone"]:
            self._display.display(f"The run is in {run.path}. If it is interrupted, add -e layercost_resume={run.path}")
        return result | {"changed": True, "run": _run(run, plan)}

    def _inventory(self, experiment: Given, is_alone: bool, task_vars: dict[str, Any]) -> Inventory:
        groups = plain(task_vars["groups"])
        if not is_alone:
            inventory = self.inventory(task_vars, groups)
            inventory.check(self._variables(task_vars, "layercost_"))
            return inventory
        # A role in the user's own play was pointed at its hosts directly, so they need no group.
        own = plain(task_vars["inventory_hostname"])
        clients = [stack.fields().get("client") for stack in experiment.fields()["stacks"].each()]
        groups["lab_metal"] = [] if own in groups.get("lab_guests", []) else [own]
        named = [client.value for client in clients if client and client.value in groups["all"]]
        groups["lab_clients"] = [*groups.get("lab_clients", []), *named]
        # Variables of the play count too, and hostvars lacks them.
        return self.inventory(task_vars, groups, {own: self._variables(task_vars, "layercost_")})

    def _variables(self, task_vars: dict[str, Any], prefix: str) -> dict[str, Any]:
        names = [name for name in task_vars if name.startswith(prefix) and not name.endswith("_samples")]
        return {name: plain(self._templar.template(task_vars[name])) for name in names}

    def _benchmark_paths(self, paths: list[str]) -> list[Path]:
        for path in paths:
            if not user_path(path).is_dir():
                raise LabError(f"layercost_benchmark_paths: there is no directory {user_path(path)}.")
        return [user_path(path) for path in paths]

    def _show(self, plan: Plan, arguments: dict[str, Any]) -> str:
        text = describe(plan)
        digest = hashlib.sha256(text.encode()).hexdigest()
        if digest != arguments["shown"] and not arguments["alone"]:
            self._display.display(f"\n{text}")
            forks = context.CLIARGS.get("forks") or len(plan.machines)
            if forks < len(plan.machines):
                self._display.warning(
                    f"With {forks} forks, only {forks} of the {len(plan.machines)} machines work at a time. "
                    f"Add --forks {len(plan.machines)}."
                )
        return digest


def _hosts(plan: Plan) -> dict[str, Any]:
    """What the provisioning roles need to know. The plan itself stays out of Ansible's variables."""
    return {name: asdict(plan.hosts[name]) | asdict(needs) for name, needs in needs_by_host(plan).items()}


def _run(run: RunDirectory, plan: Plan) -> dict[str, Any]:
    drivers: dict[str, str] = {}
    for series in plan.series:
        drivers.setdefault(series.machine, series.fields.target)
    visits = plan.trial_count * (plan.retries + 1) * VISITS_PER_ATTEMPT
    return {
        "path": str(run.path),
        "hosts": list(plan.hosts),
        "machines": {host: machine for machine, host in drivers.items()},
        "loops": math.ceil(visits / VISITS_PER_LOOP),
    }
