"""End what trials left running on a host, and delete their data."""

from __future__ import annotations

import os
from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.config.roles import roles_having
from ..plugin_utils.engine import controller
from ..plugin_utils.engine.hosts.cleanup import clean_up, runs_on
from ..plugin_utils.providers import has_shell
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.remote.script import Unreachable
from ..plugin_utils.runtimes import runtime_specs


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "only_ask": {"type": "bool", "default": False},
        "may_be_silent": {"type": "bool", "default": False},
        "ended_run": {"type": "str", "default": ""},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        asking = runs_on(host, controller.identity(os.getppid()), arguments["ended_run"], self._task.check_mode)
        try:
            runs = run_on_one_host(asking, self.execute)
        except Unreachable:
            if not arguments["may_be_silent"]:
                raise
            return {"refusal": ""}
        if arguments["only_ask"]:
            return {"refusal": runs.refusal}
        if runs.refusal:
            raise LabError(runs.refusal)
        if not has_shell(host):
            return {"host": asdict(host), "runtimes": {}, "runtime_roles": []}
        facts = clean_up(host, self.execute, self._task.check_mode, runs.ended).facts
        runtimes = runtime_specs().values()
        return {
            "changed": "changed" in facts,
            "host": asdict(host),
            "runtimes": {spec.name: spec.read_leftovers(host, facts, self._display.warning) for spec in runtimes},
            "runtime_roles": roles_having("lab_absent", (spec.role for spec in runtimes)),
        }
