"""Deletes what trials have made in the cluster: an attempt's own objects, or those that a run which died has left."""

from __future__ import annotations

import time
from collections.abc import Iterable
from http import HTTPStatus

from ...common.names import OWNER_LABEL
from .api import Api, ApiError

# How long a kubelet gets to report how a pod ended, and to take it down. That work would disturb the next trial.
END_SECONDS = 30


def label_text(node: str) -> str:
    """Return a node's name as a label's value or name, each of which may have at most 63 characters."""
    return node[:63].rstrip(".-")


def node_label(node: str) -> str:
    """Return the label of all objects of a Deployment that may have replicas on a node."""
    return f"replicas.{OWNER_LABEL}/{label_text(node)}"


def delete_pods(api: Api, selector: str, has_services: bool) -> None:
    """Delete the pods that match a selector, and their Services.

    There is no grace period, so that no pod stays on a node that does not answer. A pod's processes are ended from its
    node.
    """
    api.call("DELETE", api.path_of("pods"), labelSelector=selector, gracePeriodSeconds=0)
    if has_services:
        api.call("DELETE", api.path_of("services"), labelSelector=selector)


def delete_replicas(api: Api, selector: str) -> None:
    """Delete the Jobs that match a selector, and wait until the replicas that belong to them are gone."""
    jobs = api.call("DELETE", api.path_of("jobs"), labelSelector=selector, propagationPolicy="Background")
    if not jobs.get("items"):
        return
    give_up = time.monotonic() + END_SECONDS
    while api.call("GET", api.path_of("pods"), labelSelector=selector)["items"] and time.monotonic() < give_up:
        time.sleep(0.5)
    delete_pods(api, selector, has_services=True)


def delete_pods_on(api: Api, nodes: Iterable[str]) -> None:
    """Delete the lab's single pods on these nodes, and their Services. The caller holds the nodes' leases."""
    delete_pods(api, f"{OWNER_LABEL}/host in ({','.join(map(label_text, nodes))})", has_services=True)


def delete_replicas_on(api: Api, nodes: Iterable[str]) -> None:
    """Delete the lab's Deployments that may use these nodes. The caller holds the nodes' leases."""
    for node in nodes:
        try:
            delete_replicas(api, node_label(node))
        except ApiError as refusal:
            # A user who runs no replicas need not have the permissions for them.
            if refusal.code != HTTPStatus.FORBIDDEN:
                raise
