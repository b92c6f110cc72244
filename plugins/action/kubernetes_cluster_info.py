"""Check the cluster within a time limit, for faults on which kubernetes.core's modules hang or fail obscurely."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.runtimes.kubernetes import node_info
from ..plugin_utils.runtimes.kubernetes.api import Api


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {"node": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory = self.inventory(task_vars)
        api = Api(inventory.cluster)
        if arguments["node"]:
            node_info.check_permissions(api)
            node_info.read_node(api, self.lab_host(inventory, task_vars["inventory_hostname"]))
        return {"has_namespace": node_info.has_namespace(api), "cluster": asdict(inventory.cluster)}
