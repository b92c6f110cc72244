"""Bring a host and its guests back to the state just after provisioning."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LoopAction, plain
from ..plugin_utils.actions.shared_state import controller_lock
from ..plugin_utils.engine.hosts.boots import read_boot
from ..plugin_utils.engine.hosts.reset import reset_hosts
from ..plugin_utils.engine.leases import LeaseOwner, LeaseWaiter, leasing
from ..plugin_utils.model.plan import Host
from ..plugin_utils.providers.boots import host_in_stage, switchable_provider
from ..plugin_utils.remote.driver import Driver
from ..plugin_utils.remote.steps import Steps


class ActionModule(LoopAction):
    ARGUMENTS: ClassVar = {"lease_wait": {"type": "int", "default": 3600}}

    def make_driver(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Driver[dict[str, Any]]:
        inventory = self.inventory(task_vars)
        host = self.lab_host(inventory, plain(task_vars["inventory_hostname"]))
        hosts = [other for other in inventory.hosts.values() if other.lease_host == host.name]
        return self.drive(self._reset(host, hosts, arguments["lease_wait"]))

    def _reset(self, host: Host, hosts: list[Host], lease_wait: int) -> Steps[dict[str, Any]]:
        """Reset a host under its lease. `hosts` are all whose lease it keeps, itself included."""
        if not hosts:
            # A guest keeps no lease. The task for its host resets it.
            return {"changed": False}
        show = self.show
        if switchable_provider(host):
            boot = yield from read_boot(host)
            host = host_in_stage(host, boot)
            hosts = [other for other in hosts if other.stage == boot]
        with controller_lock(f"machine {host.machine}"):
            owner = LeaseOwner.of_playbook("reset")
            yield from leasing(host, owner, LeaseWaiter(lease_wait, show), reset_hosts(host, hosts, show))
        return {"changed": bool(hosts)}
