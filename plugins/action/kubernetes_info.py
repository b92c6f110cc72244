"""Return a host's settings and state as a cluster's node, and refuse a host that the lab must not make a node of."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.plan.inventory.hosts import Inventory
from ..plugin_utils.remote.script import OTHER_WORKLOADS, Script, compose
from ..plugin_utils.runtimes.kubernetes import NODE
from ..plugin_utils.runtimes.kubernetes.cluster import GROUP, pod_subnets
from ..plugin_utils.runtimes.kubernetes.requirements import node_problems

TIMEOUT = 120
CAP_SYS_RESOURCE = 1 << 24


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"for_removal": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory, name = self.inventory(task_vars), self.host_name(task_vars)
        if name not in inventory.nodes:
            raise LabError(f"The host {name} is not in {GROUP}, so it is never touched.")
        host, cluster = inventory.hosts[name], inventory.cluster
        needs_collection = not (arguments["for_removal"] and cluster.control_plane)
        if needs_collection and not self._shared_loader_obj.action_loader.has_plugin("kubernetes.core.k8s_info"):
            raise LabError(
                "Kubernetes needs the collection kubernetes.core, which the controller lacks. "
                "Install it: ansible-galaxy collection install kubernetes.core"
            )
        facts = self.execute(Script(compose([OTHER_WORKLOADS, NODE], {}, ["look_at_node"]), TIMEOUT)).checked().facts
        found: dict[str, Any] = {
            "cluster": asdict(cluster),
            "node": host.node,
            "state_dir": host.state_dir,
            "data_dir": host.data_dir,
            "architecture": facts["architecture"],
            "is_our_node": bool(cluster.control_plane) and "ours" in facts,
            "has_joined": "joined" in facts,
            "has_kernel_config": "kernel_config" in facts,
            # As in some containers. containerd must then not ask to shield a pod from the OOM killer.
            "is_restricted": not int(facts["capabilities"], 16) & CAP_SYS_RESOURCE,
        }
        if arguments["for_removal"]:
            return found
        found["auth_file"] = _controller_path(inventory, name, "kubernetes_registry_auth_file")
        if cluster.has_pull_secret and cluster.registry:
            _check_login(Path(found["auth_file"]), cluster.registry.partition("/")[0])
        if cluster.control_plane and (problems := list(node_problems(host, facts))):
            raise LabError(" ".join(map(str, problems)))
        return found | (_installation(inventory, name) if cluster.control_plane else {})


def _check_login(path: Path, registry: str) -> None:
    """Raise LabError unless a registry's auth file holds a password for this registry."""
    try:
        has_login = bool(json.loads(path.read_bytes())["auths"][registry]["auth"])
    except (ValueError, LookupError, TypeError):
        has_login = False
    if not has_login:
        raise LabError(f"{path} holds no password for {registry}. Write one: skopeo login --authfile FILE {registry}")


def _installation(inventory: Inventory, name: str) -> dict[str, Any]:
    """Return what a node's installation needs: its name, address and pod subnet, its peers, and the user's files."""
    nodes = {
        other: {
            "node": inventory.hosts[other].node,
            "address": inventory.with_address(other).address,
            "pod_subnet": subnet,
        }
        for other, subnet in pod_subnets(inventory.nodes).items()
    }
    files = _controller_path(inventory, name, "kubernetes_files", "kubeadm", "kubelet")
    images = sorted(map(str, Path(files).glob("*.tar"))) if files else []
    peers = [
        peer | {"is_beneath": other == inventory.hosts[name].lease_host}
        for other, peer in nodes.items()
        if other != name
    ]
    return nodes[name] | {"peers": peers, "files": files, "images": images}


def _controller_path(inventory: Inventory, name: str, variable: str, *members: str) -> str:
    """Return the path on the controller that a node's variable names, or an empty string if it is not set.

    The path must be a file or, if `members` are given, a directory that has those files.
    """
    if not inventory.nodes[name].has(variable):
        return ""
    setting = inventory.nodes[name].setting(variable)
    path = user_path(setting.text())
    for needed in [path / member for member in members] or [path]:
        if not needed.is_file():
            setting.fail(f"the controller has no file {needed}.")
    return str(path)
