"""Make or remove the lab's switch, NAT and directory on a Hyper-V host."""

from __future__ import annotations

import time
from typing import Any, ClassVar

from ..plugin_utils.actions.hyperv import HyperVAction
from ..plugin_utils.providers.hyperv.driver import network_of, pool_of
from ..plugin_utils.remote.script import Unreachable

# The seconds between tries while the host's network is down.
PAUSES = (2, 5, 10, 20, 30)


class ActionModule(HyperVAction):
    ARGUMENTS: ClassVar = {"state": {"type": "str", "choices": ["present", "absent"], "default": "present"}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        hypervisor = self.current_hypervisor()
        name = "provide_host" if arguments["state"] == "present" else "clear_host"
        result: dict[str, Any] = {"pool_dir": pool_of(hypervisor)}
        # Adding or removing an external switch takes the adapter away from Ansible's connection for a while.
        if hypervisor.options["adapter"]:
            for pause in PAUSES:
                try:
                    return self.call(hypervisor, name, network_of(hypervisor)) | result
                except Unreachable:
                    result["changed"] = not self._task.check_mode
                    time.sleep(pause)
        return self.call(hypervisor, name, network_of(hypervisor)) | result
