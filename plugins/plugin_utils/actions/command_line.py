"""What the user's command line means for one of the collection's playbooks: its tags, its limit, and its project."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible import context
from ansible.utils.vars import load_extra_vars

from ..common.errors import LabError
from ..common.prose import listed
from ..plan.inventory.hosts import lab_hosts


def selected_steps(steps: Sequence[str], inherited: Collection[str], task_vars: Mapping[str, Any]) -> list[str]:
    """Return those of a playbook's steps that --tags and --skip-tags leave. Each step's tasks have its name as a tag.

    `inherited` are the tags that the user's own playbook has put on its import of this one.
    """
    wanted, skipped = set(task_vars["ansible_run_tags"]), set(task_vars["ansible_skip_tags"])
    selected = []
    for step in steps:
        tags = {step, "all", "tagged", *inherited}
        if not tags.isdisjoint(wanted) and tags.isdisjoint(skipped):
            selected.append(step)
    # Right after provisioning alone, the report of some earlier run would pass for that of this one.
    if "provision" in selected and "benchmark" not in selected and "report" not in wanted:
        return [step for step in selected if step != "report"]
    return selected


def check_limit(rule: str, task_vars: Mapping[str, Any]) -> None:
    """Raise LabError if --limit breaks the rule, which is `refused`, `with_controller` or `allowed`."""
    if "ansible_limit" not in task_vars:
        return
    if rule == "refused":
        # It would silently leave out the controller, or half of a comparison.
        raise LabError(
            "The plan decides which hosts take part. Name the targets in the experiment, and leave out --limit."
        )
    if rule == "with_controller" and "localhost" not in task_vars["ansible_play_hosts_all"]:
        # Ansible would skip the controller's play, and exit with 0.
        raise LabError("This playbook works on the controller, and would do nothing. Leave out --limit.")


def check_project_variables(loader: Any, task_vars: Mapping[str, Any], is_ours: Callable[[str], bool]) -> None:
    """Raise LabError if group_vars or host_vars beside the user's playbook hold variables that do not get here.

    Ansible reads those directories beside the file that a play is in, which for an imported play is the collection's.
    `is_ours` says whether a name is that of one of the collection's variables.
    """
    inventories = {_directory_of(source) for source in task_vars.get("ansible_inventory_sources") or () if source}
    projects = {Path(name).resolve().parent for name in context.CLIARGS.get("args") or () if Path(name).is_file()}
    overruled = load_extra_vars(loader)
    for project in sorted(projects - inventories - {Path(loader.get_basedir()).resolve()}):
        for file, hosts in _variable_files(loader, project, task_vars["groups"]):
            values = loader.load_from_file(file, cache="all", unsafe=False) or {}
            seen = [task_vars, *(task_vars["hostvars"].raw_get(host) for host in hosts)]
            lost = [
                name
                for name in map(str, values if isinstance(values, Mapping) else ())
                if (is_ours(name) or name.startswith("ansible_"))
                and name not in overruled
                and not any(name in variables and variables[name] == values[name] for variables in seen)
            ]
            if lost:
                raise LabError(
                    f"{file} sets {listed(lost)}, which would be ignored: Ansible does not read the group_vars and "
                    "host_vars beside a playbook for the plays that it imports from a collection. Move those "
                    "directories beside the inventory, or give variables of the whole run as `vars` of import_playbook."
                )


def _directory_of(source: str) -> Path:
    """Return the directory whose group_vars and host_vars Ansible reads for an inventory source."""
    path = Path(source)
    return path.resolve() if path.is_dir() else path.parent.resolve()


def _variable_files(loader: Any, project: Path, groups: Mapping[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Yield each file in a project's group_vars and host_vars that concerns the lab, with the hosts that it is for."""
    hosts = [*lab_hosts(groups), "localhost"]
    members = {("group_vars", group): [host for host in groups[group] if host in hosts] for group in groups}
    members |= {("group_vars", "all"): hosts} | {("host_vars", host): [host] for host in hosts}
    for (directory, name), concerned in members.items():
        if concerned and (project / directory).is_dir():
            for file in loader.find_vars_files(str(project / directory), name):
                yield file, concerned
