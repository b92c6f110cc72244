"""Check an experiment against the inventory, print its plan, and start or resume its run."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from ansible import context

from ..plugin_utils.actions.base import LabAction, boot_answers, current_host_variables, plain
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path, user_path
from ..plugin_utils.config import variables
from ..plugin_utils.config.document import load_experiment
from ..plugin_utils.config.value import ConfigValue
from ..plugin_utils.engine.run import lifecycle, stages
from ..plugin_utils.engine.run.play_vars import play_vars, with_bystanders
from ..plugin_utils.model.hardware import Hardware
from ..plugin_utils.model.plan import Plan
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.plan import sizing
from ..plugin_utils.plan.describe import describe
from ..plugin_utils.plan.experiment.benchmarks import Benchmark, catalogue
from ..plugin_utils.plan.inventory.hosts import CLIENT_KEYWORDS, Inventory, lab_hosts
from ..plugin_utils.plan.planner import make_plan
from ..plugin_utils.providers.boots import plan_in_stages


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "experiment": {"type": "raw"},
        "scale": {"type": "str"},
        "seed": {"type": "raw"},
        "resume": {"type": "str"},
        "results_dir": {"type": "str", "default": "results"},
        "benchmark_paths": {"type": "list", "elements": "str", "default": []},
        "start": {"type": "bool", "default": False},
        "alone": {"type": "bool", "default": False},
        "shown": {"type": "str"},
        "asks_hosts": {"type": "bool", "default": False},
        "hardware": {"type": "list", "elements": "dict", "default": []},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        resumed = RunDirectory(user_path(arguments["resume"])) if arguments["resume"] else None
        stored = lifecycle.resumable_manifest(resumed) if resumed else None
        experiment = _experiment(arguments["experiment"], stored, task_vars)
        scale = ConfigValue(arguments["scale"] or (stored["plan"]["scale"] if stored else "full"), "layercost_scale")
        benchmarks = catalogue(_benchmark_paths(arguments["benchmark_paths"]))
        parameters = _parameter_variables(benchmarks.values(), task_vars)
        if arguments["alone"]:
            inventory = self._inventory_alone(experiment, task_vars)
        else:
            inventory = self._inventory(parameters, task_vars)
        scale_name = scale.one_of(("full", "smoke"), "scale")
        values = current_host_variables(task_vars, self._templar, parameters)
        plan = make_plan(experiment, inventory, benchmarks, scale_name, values)
        hardware_hosts = sizing.hosts_to_ask(plan)
        hardware = _hardware_answers(hardware_hosts, arguments["hardware"], task_vars)
        lacks_hardware = len(hardware) < len(hardware_hosts)
        if stored and hardware_hosts:
            # Even before any host is asked, a resume must have the run's sizes, or its plan would seem to have changed.
            kept = sizing.kept_answers(Plan.from_json(stored["plan"]), dict.fromkeys(hardware_hosts) | dict(hardware))
            plan = make_plan(experiment, inventory, benchmarks, scale_name, values, kept)
        elif hardware and not lacks_hardware:
            plan = make_plan(experiment, inventory, benchmarks, scale_name, values, hardware)
        wanted_seed = experiment.value.get("seed") if arguments["seed"] in (None, "") else arguments["seed"]
        seed = None if wanted_seed is None else ConfigValue(wanted_seed, "layercost_seed").integer(0)
        results_dir = directory_path(arguments["results_dir"], "layercost_results_dir")
        if resumed:
            lifecycle.check_resumable(resumed, plan, seed, os.getppid())
        else:
            lifecycle.check_can_start(results_dir)

        # A plan that is about to be sized is printed once that is done.
        is_final = not (lacks_hardware and arguments["asks_hosts"])
        digest = self._show(plan, arguments) if is_final else ""
        result = {"digest": digest, "trial_count": plan.trial_count}
        # These hosts must be asked what they have booted. A role that runs alone was pointed at a host that is up.
        asked = [] if arguments["alone"] else [host.name for host in stages.hosts_to_ask(plan)]
        answers = boot_answers(task_vars, asked)
        if len(answers) < len(asked) or lacks_hardware:
            result["unasked"] = asked
            result["hardware_hosts"] = {name: asdict(plan.hosts[name]) for name in hardware_hosts if lacks_hardware}
            return result | play_vars(plan_in_stages(plan, {}), None)
        unfinished = stages.unfinished_visits(plan, resumed, is_starting=True)
        rebootable = list(filter(inventory.may_reboot, asked))
        schedule = stages.Schedule(plan, answers, rebootable, unfinished, passed=stages.passed_visits(stored))
        visits = schedule.now() if asked else []
        current_stages = stages.stages_by_machine(plan, visits) if asked else {}
        installs = stages.early_installs(schedule)
        result |= {"asked": asked, "tried": [list(visit) for visit in visits]}
        result["later_visits"] = {"hosts": list(plan.hosts) if asked else [], "most": stages.most_visits(plan)}
        result |= {"early_installs": installs, "early_install_play": with_bystanders(plan, installs)}
        if not arguments["start"] or self._task.check_mode:
            return result | play_vars(plan_in_stages(plan, current_stages), None)
        if resumed:
            lifecycle.resume(resumed, plan, experiment.value, os.getppid(), self._display.display)
        run = resumed or lifecycle.start(results_dir, plan, experiment.value, seed, os.getppid())
        if asked:
            stages.enter(run, schedule)
        if not arguments["alone"]:
            self._display.display(f"The run is in {run.path}. If it is interrupted, add -e layercost_resume={run.path}")
        return result | {"changed": True} | play_vars(plan_in_stages(plan, current_stages), run)

    def _inventory(self, parameters: list[str], task_vars: dict[str, Any]) -> Inventory:
        """Check the inventory's variables and return it. Those for the whole run must be alike on all hosts."""
        groups, hostvars = plain(task_vars["groups"]), task_vars["hostvars"]
        # This comes first, so that a mistake in -e is not blamed on a host.
        variables.check_spelling(task_vars, "variables")
        inventory = self.inventory(task_vars)
        inventory.check(task_vars)
        # The values are compared untemplated, since a template such as a date differs each time that it is read.
        controller = hostvars.raw_get(task_vars["inventory_hostname"])
        for host in lab_hosts(groups):
            variables.check_run_wide(host, hostvars.raw_get(host), controller, [*variables.RUN_VARIABLES, *parameters])
        return inventory

    def _inventory_alone(self, experiment: ConfigValue, task_vars: dict[str, Any]) -> Inventory:
        """Return the inventory for a benchmark's role in the user's own play.

        The role was pointed at its hosts directly, so they need not be in the lab's groups, and are added here.
        """
        groups, current_host = plain(task_vars["groups"]), plain(task_vars["inventory_hostname"])
        clients = [stack.fields().get("client") for stack in experiment.fields()["stacks"].each()]
        if current_host not in groups.get("lab_guests", []):
            groups["lab_metal"] = list(dict.fromkeys([current_host, *groups.get("lab_metal", [])]))
        named = [
            client.value
            for client in clients
            if client and client.value in groups["all"] and client.value not in CLIENT_KEYWORDS
        ]
        groups["lab_clients"] = [*groups.get("lab_clients", []), *named]
        return self.inventory(task_vars, groups)

    def _show(self, plan: Plan, arguments: dict[str, Any]) -> str:
        """Print the plan unless it was already shown, and return the digest by which a later call knows that."""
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


def _experiment(source: Any, stored: dict[str, Any] | None, task_vars: dict[str, Any]) -> ConfigValue:
    """Return the experiment that the user named, or else that of the resumed run, or else the preset `quick`."""
    if source not in (None, ""):
        return load_experiment(source, user_path("."))
    if stored:
        return ConfigValue(stored["experiment"], "the resumed run's experiment")
    if "stacks" in task_vars and "workloads" in task_vars:
        raise LabError("variables: -e @FILE makes variables of an experiment. Write -e layercost_experiment=FILE.")
    return load_experiment("quick", user_path("."))


def _hardware_answers(hosts: list[str], given: list[dict[str, Any]], task_vars: dict[str, Any]) -> sizing.Answers:
    """Return what those of the hosts have answered that were asked for their hardware.

    `given` are results of hardware_info. The playbooks register those on each host instead.
    """
    registered = [plain(task_vars["hostvars"][host].get("experiment_hardware")) for host in hosts]
    results = {result["host"]: result["hardware"] for result in [*registered, *given] if result}
    return {host: Hardware(**results[host]) if results[host] else None for host in hosts if host in results}


def _benchmark_paths(paths: list[str]) -> list[Path]:
    """Return the user's directories of benchmarks. Raises LabError for one that holds none."""
    for path in map(user_path, paths):
        if not any(path.glob("bench_*/meta/benchmark.yml")):
            raise LabError(f"layercost_benchmark_paths: {path} holds no role bench_NAME with a meta/benchmark.yml.")
    return [user_path(path) for path in paths]


def _parameter_variables(benchmarks: Iterable[Benchmark], task_vars: dict[str, Any]) -> list[str]:
    """Return the names of the benchmarks' variables, and refuse a misspelling of one.

    A role in the user's own play has had no such check yet.
    """
    families = {f"{benchmark.role.name}_": benchmark.variables for benchmark in benchmarks}
    variables.check_spelling(task_vars, "variables", families)
    return [name for family in families.values() for name in family]
