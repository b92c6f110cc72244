"""Return a host's providers, boots and cluster roles, from the inventory alone."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.actions.base import LabAction, plain
from ..plugin_utils.providers import has_shell, provider_specs
from ..plugin_utils.providers.boots import boots_by_stage, possible_boots
from ..plugin_utils.runtimes import runtime_specs


class ActionModule(LabAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory = self.inventory(task_vars)
        host = self.lab_host(inventory, plain(task_vars["inventory_hostname"]))
        providers = [provider_specs()[hypervisor.kind] for hypervisor in host.hypervisors]
        cluster_roles = [runtime.role for runtime in runtime_specs().values() if runtime.uses_cluster]
        machines = {host.machine, *(inventory.hosts[node].machine for node in inventory.nodes if host.node)}
        return {
            "is_own_guest": host.guest is not None,
            "has_shell": has_shell(host),
            "in_local_lab": host.in_local_lab,
            "providers": [
                {"name": spec.name, "role": spec.role, "boot": spec.boot.stage, "can_switch": spec.boot.can_switch}
                for spec in providers
            ],
            "boot_titles": {boot: boots_by_stage()[boot].title for boot in possible_boots(host)},
            "cluster_roles": cluster_roles if host.node else [],
            "nodes": list(inventory.nodes),
            # The lab's own guests may be paused, and their hosts know of their runs.
            "related": [
                other.name for other in inventory.hosts.values() if not other.guest and other.machine in machines
            ],
        }
