"""Check the cluster within a time limit, for faults on which kubernetes.core's modules hang or fail obscurely."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.runtimes.kubernetes import metrics_api, node_info
from ..plugin_utils.runtimes.kubernetes.api import Api


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "node": {"type": "bool", "default": False},
        "metrics": {"type": "bool", "default": False},
        "await_metrics": {"type": "str", "choices": ["server", "api"]},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory = self.inventory(task_vars)
        api = Api(inventory.cluster)
        if arguments["node"]:
            node_info.check_permissions(api, node_info.FOR_EVERY_TRIAL)
            node_info.read_node(api, self.lab_host(inventory, task_vars["inventory_hostname"]))
        if arguments["await_metrics"]:
            wait = metrics_api.await_server if arguments["await_metrics"] == "server" else metrics_api.await_api
            wait(api, inventory.cluster.start_timeout)
        labels = node_info.namespace_labels(api)
        found = {
            "has_namespace": bool(labels),
            # The label is gone if someone has deleted the namespace by hand.
            "added_metrics_server": metrics_api.ADDED_LABEL in labels or inventory.cluster.adds_metrics_server,
            "cluster": asdict(inventory.cluster),
        }
        return found | ({"metrics_owner": metrics_api.metrics_owner(api)} if arguments["metrics"] else {})
