"""Prepare a host for a reboot: take its lease, and shut down its guests."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.engine.hosts.boots import prepare_reboot
from ..plugin_utils.engine.leases import LeaseOwner, LeaseWaiter
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"lease_wait": {"type": "int", "default": 3600}}
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.lab_host(self.inventory(task_vars), self.host_name(task_vars))
        waiter = LeaseWaiter(arguments["lease_wait"], self.show)
        run_on_one_host(prepare_reboot(host, LeaseOwner.of_playbook("reboot"), waiter), self.execute)
        return {"changed": True}
