"""Check one host for the playbook preflight, and keep the findings for its last task."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible.module_utils.parsing.convert_bool import boolean

from ..plugin_utils.actions.base import HostAction, current_host_variables
from ..plugin_utils.actions.polling import poll_seconds_of_trials
from ..plugin_utils.actions.preflight import shared_plan, shared_results
from ..plugin_utils.actions.shared_state import share
from ..plugin_utils.preflight.connections import check_connections
from ..plugin_utils.preflight.hosts import AnsibleSettings, check_host
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"part": {"type": "str", "choices": ["host", "connections"], "default": "host"}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name, plan = self.host_name(task_vars), shared_plan()
        if arguments["part"] == "host":
            found = run_on_one_host(check_host(plan, name, self._settings(task_vars)), self.execute)
            share(f"preflight of {name}", found)
            return {}
        surveys = {host: result.survey for host, result in shared_results().items() if result.survey}
        share(f"connections of {name}", run_on_one_host(check_connections(plan, name, surveys), self.execute))
        return {}

    def _settings(self, task_vars: dict[str, Any]) -> AnsibleSettings:
        names = [name for name in task_vars if name.endswith("_allow_disruption")]
        given = current_host_variables(task_vars, self._templar, names)
        consents = {name: boolean(value, strict=False) for name, value in given.items()}
        return AnsibleSettings(poll_seconds_of_trials(), str(self.get_shell_option("remote_tmp", "~")), consents)
