"""Refuse a variable of the collection that is misspelt or too large, wherever it was set."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction, plain
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.config.size_limit import check_variable_sizes
from ..plugin_utils.config.variables import check_spelling, unknown
from ..plugin_utils.plan.declared_variables import declared_variables
from ..plugin_utils.plan.inventory.hosts import lab_hosts


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {"benchmark_paths": {"type": "list", "elements": "str", "default": []}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        families = declared_variables(map(user_path, arguments["benchmark_paths"]))
        # Maps a variable to the first place that has it, so that a mistake in -e is not blamed on a host.
        sources = dict.fromkeys(task_vars["hostvars"].raw_get("localhost"), "variables")
        for host in lab_hosts(plain(task_vars["groups"])):
            for name in task_vars["hostvars"].raw_get(host):
                sources.setdefault(name, f"inventory host {host}")
        # Only the task sees the `vars` of an import_playbook.
        for name in task_vars:
            sources.setdefault(name, "variables")
        for name, source in sources.items():
            check_spelling([name], source, families)
        check_variable_sizes(task_vars, [name for family in families.values() for name in family], "variables")
        for name in unknown(sources, families):
            self._display.warning(f"The variable {name} has no effect: the collection has none of that name.")
        return {}
