"""Read a host's versions and a guest's console, for the report of a selftest."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.providers.boots import host_under
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.selftest.observation import observe


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "hypervisor": {"type": "str", "required": True},
        "domain": {"type": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        host = host_under(host, arguments["hypervisor"])
        return {"seen": run_on_one_host(observe(host, arguments["domain"]), self.execute)}
