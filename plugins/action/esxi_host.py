"""Check an ESXi host, and make or remove the lab's directory on its datastore."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.providers.esxi.driver import EsxiDriver
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"state": {"type": "str", "choices": ["present", "absent"], "default": "present"}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name = self.host_name(task_vars)
        if name not in task_vars["groups"].get("lab_esxi", []):
            raise LabError(f"The host {name} is not in lab_esxi, so it is never touched.")
        provider = EsxiDriver(self.lab_host(self.inventory(task_vars), name))
        facts = run_on_one_host(provider.provide(arguments["state"], self._task.check_mode), self.execute).facts
        return facts | {"changed": "changed" in facts}
