"""Whether a cluster can run the lab's pods, and whether a node is the host that the inventory takes it for."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...common.errors import LabError, suggestion
from ...common.names import OWNER_LABEL
from ...model.plan import Host
from .api import Api, ApiError, ApiObject

BOOT_ID_WAIT_SECONDS = 60
_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
FOR_EVERY_TRIAL = {
    "pods": ("create", "list", "watch", "deletecollection"),
    "services": ("create", "deletecollection"),
    # Only events tell why a pod's sandbox or volume has failed.
    "events": ("list",),
    "nodes": ("get",),
}
# A resource that is not in the core group is followed by its group, as kubectl writes it.
FOR_REPLICAS = {"jobs.batch": ("create", "deletecollection"), "deployments.apps": ("create", "get")}
FOR_AUTOSCALER = {"horizontalpodautoscalers.autoscaling": ("create", "get"), "pods.metrics.k8s.io": ("list",)}


def check_permissions(api: Api, needed: Mapping[str, tuple[str, ...]]) -> None:
    """Raise LabError unless the kubeconfig's user has these verbs on these resources."""

    def is_allowed(name: str, verb: str) -> bool:
        resource, __, group = name.partition(".")
        scope = {} if resource == "nodes" else {"namespace": api.namespace, "group": group}
        review = {"spec": {"resourceAttributes": {"resource": resource, "verb": verb, **scope}}}
        return bool(api.call("POST", _REVIEWS, review)["status"]["allowed"])

    lacking = [
        f"{verb} {resource}" for resource, verbs in needed.items() for verb in verbs if not is_allowed(resource, verb)
    ]
    if lacking:
        raise LabError(f"Kubernetes forbids the kubeconfig's user to {', '.join(lacking)} (namespace {api.namespace}).")


def namespace_labels(api: Api) -> dict[str, str]:
    """Return the labels of the lab's namespace, or none if it does not exist. Raises LabError if it is another's."""
    try:
        namespace = api.call("GET", f"/api/v1/namespaces/{api.namespace}")
    except ApiError as refusal:
        if refusal.code == 404:
            return {}
        raise
    if OWNER_LABEL not in namespace["metadata"].get("labels", {}):
        raise LabError(
            f"The namespace {api.namespace} lacks the label {OWNER_LABEL}, so it is not the lab's. "
            "Set kubernetes_namespace."
        )
    return dict(namespace["metadata"]["labels"])


def read_node(api: Api, host: Host) -> ApiObject:
    """Return a host's Node object. Raises LabError, with similar names, if the cluster has no such node."""
    try:
        return api.call("GET", f"/api/v1/nodes/{host.node}")
    except ApiError as refusal:
        if refusal.code != 404:
            raise
    hint = ""
    # The user may lack the permission to list nodes. The error then has no suggestion.
    with suppress(ApiError):
        hint = suggestion(host.node, (node["metadata"]["name"] for node in api.call("GET", "/api/v1/nodes")["items"]))
    raise LabError(f"The cluster has no node {host.node}. Set kubernetes_node_name for {host.name}. {hint}".strip())


def describe_node(api: Api, host: Host, environment: Mapping[str, Any]) -> dict[str, Any]:
    """Return a node's name and versions for run.json.

    Raises LabError if the kubeconfig's user lacks a permission, or if the node is not the observed host.
    """
    check_permissions(api, FOR_EVERY_TRIAL)
    status = _await_boot_id(api, host, environment["boot_id"])
    addresses = [one["address"] for one in status.get("addresses", ()) if one["type"] == "InternalIP"]
    if not set(addresses) & set(environment["addresses"]):
        raise LabError(
            f"The node {host.node} is at {', '.join(addresses)}, but the host {host.name} has no such address. "
            "See kubernetes_node_name."
        )
    info = status["nodeInfo"]
    return {
        "node": host.node,
        "version": api.call("GET", "/version")["gitVersion"],
        "kubelet": info["kubeletVersion"],
        "runtime": info["containerRuntimeVersion"],
    }


def _await_boot_id(api: Api, host: Host, boot_id: str) -> ApiObject:
    """Return a node's status once it has the host's boot id. Raises LabError if it keeps another.

    Private addresses repeat between networks, so only the boot id identifies the host. After a reboot, the kubelet
    takes a moment to report the new one.
    """
    give_up = time.monotonic() + BOOT_ID_WAIT_SECONDS
    while True:
        status: ApiObject = read_node(api, host)["status"]
        if status["nodeInfo"]["bootID"] == boot_id:
            return status
        if time.monotonic() > give_up:
            raise LabError(f"The node {host.node} is another system, or its kubelet is down. See kubernetes_node_name.")
        time.sleep(1)
