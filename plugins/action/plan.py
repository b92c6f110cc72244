"""Check an experiment against the inventory, print its plan, and start or resume its run."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from ansible import context

from ..plugin_utils.actions.base import LabAction, boot_answers, current_host_variables, plain
from ..plugin_utils.actions.explaining import RunToExplain, without_copies
from ..plugin_utils.actions.mistakes import recording_mistakes
from ..plugin_utils.actions.preflight import share_plan
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path, user_path
from ..plugin_utils.config import variables
from ..plugin_utils.config.document import load_experiment
from ..plugin_utils.config.error_list import ErrorList
from ..plugin_utils.config.value import ConfigValue
from ..plugin_utils.engine.run import lifecycle, stages
from ..plugin_utils.engine.run.play_vars import hosts_in_order, play_vars
from ..plugin_utils.engine.run.remaining import describe_remaining
from ..plugin_utils.model.hardware import Hardware
from ..plugin_utils.model.plan import Plan
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.plan import sizing
from ..plugin_utils.plan.describe import describe
from ..plugin_utils.plan.experiment.benchmarks import Benchmark, catalogue
from ..plugin_utils.plan.guest_copies import COPIES_GROUP
from ..plugin_utils.plan.inventory.hosts import CLIENT_KEYWORDS, Inventory, lab_hosts
from ..plugin_utils.plan.notes import missing_files
from ..plugin_utils.plan.planner import make_plan
from ..plugin_utils.providers.boots import plan_in_stages
from ..plugin_utils.report.read.explanation import explained_run


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "experiment": {"type": "raw"},
        "scale": {"type": "str"},
        "rounds": {"type": "raw"},
        "seed": {"type": "raw"},
        "resume": {"type": "str"},
        "results_dir": {"type": "str", "default": "results"},
        "benchmark_paths": {"type": "list", "elements": "str", "default": []},
        "explains": {"type": "str"},
        "start": {"type": "bool", "default": False},
        "alone": {"type": "bool", "default": False},
        "shown": {"type": "str"},
        "asks_hosts": {"type": "bool", "default": False},
        "for_preflight": {"type": "bool", "default": False},
        "hardware": {"type": "list", "elements": "dict", "default": []},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        is_recorded = arguments["for_preflight"] and not self._task.check_mode
        with recording_mistakes(arguments["results_dir"] if is_recorded else None):
            return self._plan(arguments, task_vars)

    def _plan(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        resumed = RunDirectory(user_path(arguments["resume"])) if arguments["resume"] else None
        stored = lifecycle.resumable_manifest(resumed) if resumed else None
        if explained := _run_to_explain(arguments["explains"], resumed):
            experiment = ConfigValue(explained.manifest["experiment"], "the explained run's experiment")
            plan, inventory = self._explanation(explained, experiment, stored, arguments, task_vars)
            hardware_hosts: list[str] = []
            lacks_hardware = False
        else:
            experiment = _with_rounds(_experiment(arguments["experiment"], stored, task_vars), arguments["rounds"])
            scale = arguments["scale"] or (stored["plan"]["scale"] if stored else "full")
            planner, inventory = self._planner(experiment, scale, arguments, task_vars)
            plan = planner(None)
            hardware_hosts = sizing.hosts_to_ask(plan)
            hardware = (
                {} if arguments["asks_hosts"] else _hardware_answers(hardware_hosts, arguments["hardware"], task_vars)
            )
            lacks_hardware = len(hardware) < len(hardware_hosts)
            if stored and hardware_hosts:
                # Even before any host is asked, a resume must have the run's sizes, or its plan would seem changed.
                answered = dict.fromkeys(hardware_hosts) | dict(hardware)
                plan = planner(sizing.kept_answers(Plan.from_json(stored["plan"]), answered))
            elif hardware and not lacks_hardware:
                plan = planner(hardware)
        wanted_seed = experiment.value.get("seed") if arguments["seed"] in (None, "") else arguments["seed"]
        seed = None if wanted_seed is None else ConfigValue(wanted_seed, "layercost_seed").integer(0)
        results_dir = directory_path(arguments["results_dir"], "layercost_results_dir")
        if explained:
            results_dir = explained.results_dir
        if resumed:
            lifecycle.check_resumable(resumed, plan, seed, os.getppid())
        else:
            lifecycle.check_can_start(results_dir)

        # These hosts must be asked what they have booted. A role that runs alone was pointed at a host that is up.
        asked = [] if arguments["alone"] else [host.name for host in stages.hosts_to_ask(plan)]
        answers = boot_answers(task_vars, asked)
        result: dict[str, Any] = {"trial_count": plan.trial_count}
        if arguments["asks_hosts"]:
            # The plan is printed once they have answered.
            hardware_hosts = [name for name, host in plan.hosts.items() if not host.guest]
        else:
            result["digest"] = self._show(plan, inventory, resumed, arguments)
        if arguments["asks_hosts"] or len(answers) < len(asked) or lacks_hardware:
            result |= {"unasked": asked, "hardware_hosts": {name: asdict(plan.hosts[name]) for name in hardware_hosts}}
            return result | play_vars(plan_in_stages(plan, {}), None)
        unfinished = stages.unfinished_visits(plan, resumed, is_starting=True)
        if arguments["for_preflight"]:
            result["to_check"] = stages.hosts_with_work(plan, unfinished)
            share_plan(plan, result["to_check"])
        schedule = stages.Schedule(plan, answers, plan.may_reboot, unfinished, passed=stages.passed_visits(stored))
        visits = schedule.now() if asked else []
        current_stages = stages.stages_by_machine(plan, visits) if asked else {}
        result |= {"asked": asked, "tried": [list(visit) for visit in visits], "all_hosts": hosts_in_order(plan)}
        result |= {
            "most_visits": stages.most_visits(plan) if asked else 0,
            "early_installs": stages.early_installs(schedule),
        }
        if not arguments["start"] or self._task.check_mode:
            return result | play_vars(plan_in_stages(plan, current_stages), None)
        if resumed:
            lifecycle.resume(resumed, plan, experiment.value, os.getppid(), self.show)
        run = resumed or lifecycle.start(results_dir, plan, experiment.value, seed, os.getppid())
        if asked:
            stages.enter(run, schedule)
        if not arguments["alone"]:
            self.show(f"The run is in {run.path}. If it is interrupted, add -e layercost_resume={run.path}")
        return result | {"changed": True} | play_vars(plan_in_stages(plan, current_stages), run)

    def _planner(
        self, experiment: ConfigValue, scale: Any, arguments: dict[str, Any], task_vars: dict[str, Any]
    ) -> tuple[Callable[[sizing.Answers | None], Plan], Inventory]:
        """Return a function that plans the experiment for the hosts' hardware, and the inventory that it plans on."""
        benchmarks = catalogue(_benchmark_paths(arguments["benchmark_paths"]))
        parameters = _parameter_variables(benchmarks.values(), task_vars)
        if arguments["alone"]:
            inventory = self._inventory_alone(experiment, task_vars)
        else:
            inventory = self._inventory(parameters, task_vars)
        if COPIES_GROUP in inventory.groups:
            inventory = self.inventory(task_vars, without_copies(inventory.groups))
        values = current_host_variables(task_vars, self._templar, parameters)
        checked_scale = ConfigValue(scale, "layercost_scale").one_of(("full", "smoke"), "scale")
        return partial(make_plan, experiment, inventory, benchmarks, checked_scale, values), inventory

    def _explanation(
        self,
        explained: RunToExplain,
        experiment: ConfigValue,
        resumed: dict[str, Any] | None,
        arguments: dict[str, Any],
        task_vars: dict[str, Any],
    ) -> tuple[Plan, Inventory]:
        """Return the plan that explains a run, and its inventory. `resumed` is the run.json of a resumed explanation.

        The run is planned anew, so that an inventory or a benchmark that has changed since is refused.
        """
        planner, own_inventory = self._planner(experiment, explained.stored_plan.scale, arguments, task_vars)
        run_plan = planner(None)
        if hardware_hosts := sizing.hosts_to_ask(run_plan):
            run_plan = planner(sizing.kept_answers(explained.stored_plan, dict.fromkeys(hardware_hosts)))
        lifecycle.check_resumable(explained.run, run_plan, None, os.getppid(), "explain")
        rounds = resumed["plan"]["rounds"] if resumed else None
        if arguments["rounds"] not in (None, ""):
            rounds = ConfigValue(arguments["rounds"], "layercost_rounds").integer(2)
        inventory = self.inventory(task_vars)
        return explained.plan(run_plan, own_inventory, inventory, rounds), inventory

    def _inventory(self, parameters: list[str], task_vars: dict[str, Any]) -> Inventory:
        """Check the inventory's variables and return it. Those for the whole run must be alike on all hosts."""
        hostvars = task_vars["hostvars"]
        # This comes first, so that a mistake in -e is not blamed on a host.
        variables.check_spelling(task_vars, "variables")
        errors = ErrorList()
        # The values are compared untemplated, since a template such as a date differs each time that it is read.
        controller = hostvars.raw_get(task_vars["inventory_hostname"])
        for host in lab_hosts(plain(task_vars["groups"])):
            with errors.collecting():
                variables.check_run_wide(
                    host, hostvars.raw_get(host), controller, [*variables.RUN_VARIABLES, *parameters]
                )
        with errors.collecting():
            inventory = self.checked_inventory(task_vars)
        errors.raise_if_any()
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

    def _show(self, plan: Plan, inventory: Inventory, resumed: RunDirectory | None, arguments: dict[str, Any]) -> str:
        """Print the plan unless it was already shown, and return the digest by which a later call knows that."""
        text = describe(plan, list(missing_files(plan.hosts, inventory)))
        if resumed:
            text += f"\n\n{describe_remaining(plan, resumed)}"
        elif arguments["experiment"] in (None, "") and not plan.questions:
            text += "\n\nThis is the default experiment, since layercost_experiment names none."
        digest = hashlib.sha256(text.encode()).hexdigest()
        if digest != arguments["shown"] and not arguments["alone"]:
            self.show(f"\n{text}")
            forks = context.CLIARGS.get("forks") or len(plan.machines)
            if forks < len(plan.machines):
                self._display.warning(
                    f"With {forks} forks, only {forks} of the {len(plan.machines)} machines work at a time. "
                    f"Add --forks {len(plan.machines)}."
                )
        return digest


def _run_to_explain(path: str | None, resumed: RunDirectory | None) -> RunToExplain | None:
    """Return the run that the playbook explain names, or that a resumed explanation is about, or else None."""
    if path:
        return RunToExplain(RunDirectory(user_path(path)))
    if resumed and explained_run(resumed):
        return RunToExplain(resumed)
    return None


def _experiment(source: Any, stored: dict[str, Any] | None, task_vars: dict[str, Any]) -> ConfigValue:
    """Return the experiment that the user named, or else that of the resumed run, or else the preset `quick`."""
    if source not in (None, ""):
        return load_experiment(source, user_path("."))
    if stored:
        return ConfigValue(stored["experiment"], "the resumed run's experiment")
    if "stacks" in task_vars and "workloads" in task_vars:
        raise LabError("variables: -e @FILE makes variables of an experiment. Write -e layercost_experiment=FILE.")
    return load_experiment("quick", user_path("."))


def _with_rounds(experiment: ConfigValue, rounds: Any) -> ConfigValue:
    """Return the experiment with the variable layercost_rounds in place of its own `rounds`, if that is set."""
    if rounds in (None, "") or not isinstance(experiment.value, dict):
        return experiment
    return replace(experiment, value=experiment.value | {"rounds": ConfigValue(rounds, "layercost_rounds").integer(1)})


def _hardware_answers(hosts: list[str], given: list[dict[str, Any]], task_vars: dict[str, Any]) -> sizing.Answers:
    """Return what those of the hosts have answered that were asked for their hardware.

    `given` are results of hardware_info. The playbooks register those on each host instead.
    """
    registered = {host: plain(task_vars["hostvars"][host].get("experiment_hardware")) for host in hosts}
    # A task that has failed gives no `hardware`.
    results = {host: result.get("hardware") for host, result in registered.items() if result}
    results |= {result["host"]: result["hardware"] for result in given}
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
