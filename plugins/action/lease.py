"""Take or release a machine's lease for the playbook as a whole."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.actions.shared_state import controller_lock
from ..plugin_utils.engine import leases
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "state": {"type": "str", "choices": ["taken", "released"], "required": True},
        "wait": {"type": "int", "default": 3600},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        owner = leases.LeaseOwner.of_playbook("provision")
        if arguments["state"] == "taken":
            work = leases.take(host, owner, leases.LeaseWaiter(arguments["wait"], self.show))
        else:
            work = leases.release(host, owner)
        if not self._task.check_mode:
            with controller_lock(f"machine {host.machine}"):
                run_on_one_host(work, self.execute)
        return {}
