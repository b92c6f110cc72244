"""Begin the playbook explain: find the run, and say whether there is anything to measure, and on which new guests."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction, plain, read_variables
from ..plugin_utils.actions.explaining import RunToExplain
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.prose import counted, listed
from ..plugin_utils.common.user_files import directory_path, user_path
from ..plugin_utils.config.variables import RUN_VARIABLES
from ..plugin_utils.model.run_directory import LATEST, RunDirectory
from ..plugin_utils.plan.declared_variables import declared_variables
from ..plugin_utils.plan.guest_copies import COPIES_GROUP, GuestCopy
from ..plugin_utils.plan.inventory.hosts import Inventory
from ..plugin_utils.report.read.explanation import explained_run


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "run": {"type": "str"},
        "resume": {"type": "str"},
        "results_dir": {"type": "str", "default": "results"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        explained = RunToExplain(_named_run(arguments))
        run_id = explained.manifest["id"]
        result = {"run": str(explained.run.path), "has_work": False, "copies": [], "copies_and_hosts": []}
        if not explained.worse:
            self.show(f"No headline of {run_id} is worse than its baseline, so there is nothing to explain.")
            return result
        inventory = self.checked_inventory(task_vars)
        _check_hosts(explained, inventory)
        if not any(question.removals for question in explained.questions(inventory)):
            worse = counted(len(explained.worse), "headline")
            self.show(f"{run_id} has {worse} with the verdict `worse`, but no stack there has a mechanism to remove.")
            return result
        copies = [_as_added_host(copy, task_vars) for copy in explained.copies(inventory)]
        hosts = [name for copy in copies for name in (copy["guest_host"], copy["name"])]
        return result | {"has_work": True, "copies": copies, "copies_and_hosts": list(dict.fromkeys(hosts))}


def _named_run(arguments: dict[str, Any]) -> RunDirectory:
    """Return the run that the user named, or whose explanation is resumed, or else the latest."""
    if arguments["resume"]:
        resumed = RunDirectory(user_path(arguments["resume"]))
        if not explained_run(resumed):
            raise LabError(f"layercost_resume: {resumed.path} is no explanation. To explain it, use layercost_run.")
        return resumed
    latest = directory_path(arguments["results_dir"], "layercost_results_dir") / LATEST
    path = user_path(arguments["run"]) if arguments["run"] else latest
    if not path.is_dir():
        raise LabError(f"There is no run directory at {path}. Measure first, or name a run with layercost_run.")
    return RunDirectory(path)


def _check_hosts(explained: RunToExplain, inventory: Inventory) -> None:
    """Raise LabError if the inventory is not the run's, or already has a host with the name of a copy."""
    if missing := [name for name in explained.stored_plan.hosts if name not in inventory.hosts]:
        raise LabError(f"The run used {listed(missing)}, which this inventory lacks. Name the run's own with -i.")
    for copy in explained.copies(inventory):
        if copy.name in inventory.groups["all"]:
            raise LabError(f"inventory host {copy.name}: explain needs this name for a copy of {copy.original}.")


def _as_added_host(copy: GuestCopy, task_vars: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments of add_host for a copy: its original's groups, and its values of our variables."""
    original = task_vars["hostvars"][copy.original]
    # The benchmarks' variables, like those for the whole run, are the same for all hosts.
    families = [names for prefix, names in declared_variables().items() if not prefix.startswith("bench_")]
    ours = {name for family in families for name in family} - set(RUN_VARIABLES)
    # Secrets stay out of the result. A guest needs none, since the lab logs in with its own key.
    names = [name for name in original if name in ours and not name.endswith("_password")]
    variables = read_variables(f"inventory host {copy.original}", names, original.__getitem__)
    groups = [*plain(original["group_names"]), COPIES_GROUP]
    return variables | copy.variables | {"name": copy.name, "groups": groups}
