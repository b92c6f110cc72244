"""Find out what a host's machine has booted."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.engine.hosts.boots import read_boot
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.remote.script import Unreachable


class ActionModule(HostAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        try:
            return {"boot": run_on_one_host(read_boot(host), self.execute), "cause": None}
        except Unreachable as error:
            return {"boot": None, "cause": str(error)}
