"""Say whether Hyper-V runs on a host, and what it needs if not."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.actions.hyperv import HyperVAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.providers.hyperv.driver import windows_problem


class ActionModule(HyperVAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host, hypervisor = self.host_name(task_vars), self.current_hypervisor()
        if not self._shared_loader_obj.action_loader.has_plugin("ansible.windows.win_copy"):
            raise LabError(
                f"{host} is a Hyper-V host, and the controller lacks the collection ansible.windows. "
                "Install it: ansible-galaxy collection install ansible.windows"
            )
        found = self.call(hypervisor, "look_at_host", {})
        if problem := windows_problem(host, found):
            raise LabError(str(problem))
        return {key: found[key] for key in ("os", "unreachable_reason", "needs_feature", "needs_reboot")}
