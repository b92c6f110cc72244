"""End what trials left running on a host, and delete their data."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.config.roles import roles_having
from ..plugin_utils.engine.hosts.cleanup import clean_up, measuring_run, refusal
from ..plugin_utils.providers import has_shell
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.runtimes import runtime_specs


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"only_ask": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        run = ""
        # On a host with no shell, asking takes the lease, which check mode must not do.
        if has_shell(host) or not self._task.check_mode:
            run = run_on_one_host(measuring_run(host), self.execute)
        if arguments["only_ask"]:
            return {"refusal": str(refusal(host, run)) if run else ""}
        if run:
            raise refusal(host, run)
        if not has_shell(host):
            return {"host": asdict(host), "runtimes": {}, "runtime_roles": []}
        facts = clean_up(host, self.execute, self._task.check_mode).facts
        runtimes = runtime_specs().values()
        return {
            "changed": "changed" in facts,
            "host": asdict(host),
            "runtimes": {spec.name: spec.read_leftovers(host, facts, self._display.warning) for spec in runtimes},
            "runtime_roles": roles_having("lab_absent", (spec.role for spec in runtimes)),
        }
