"""The cluster's resource metrics, which metrics-server provides and the autoscaler reads."""

from __future__ import annotations

import re
import time
from http import HTTPStatus

from ...common.errors import LabError
from ...common.names import OWNER_LABEL
from . import pod_status
from .api import Api, ApiError, ApiObject

METRICS = "/apis/metrics.k8s.io/v1beta1"
# The role puts this label on the lab's namespace before it adds metrics-server.
ADDED_LABEL = f"{OWNER_LABEL}/metrics-server"
_REGISTRATION = "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io"
_CPU_SUFFIXES = {"n": 1e-9, "u": 1e-6, "m": 1e-3, "": 1}


def check_metrics(api: Api) -> None:
    """Raise LabError unless the cluster serves the metrics that an autoscaler needs."""
    try:
        api.call("GET", METRICS)
    except ApiError as refusal:
        if refusal.code == HTTPStatus.NOT_FOUND:
            raise LabError(
                "The cluster has no metrics-server, which the autoscaler needs. "
                "Install it, or set kubernetes_metrics_server: true, so that the playbook provision adds it."
            ) from None
        raise LabError(
            f"The cluster's metrics-server does not answer, and the autoscaler needs it. {refusal}"
        ) from None


def await_api(api: Api, seconds: float) -> None:
    """Wait until the cluster serves those metrics. Raises LabError if it does not within `seconds`."""
    give_up = time.monotonic() + seconds
    while True:
        try:
            return check_metrics(api)
        except LabError:
            if time.monotonic() > give_up:
                raise
        time.sleep(1)


def await_server(api: Api, seconds: float) -> None:
    """Wait until the lab's metrics-server is ready, which it is once it has read a kubelet. Raises LabError."""
    selector = f"{OWNER_LABEL}=metrics-server,{OWNER_LABEL}/namespace={api.namespace}"
    give_up = time.monotonic() + seconds
    while True:
        pods = api.call("GET", "/api/v1/namespaces/kube-system/pods", labelSelector=selector)["items"]
        if any(map(pod_status.is_ready, pods)):
            return
        if time.monotonic() > give_up:
            raise LabError(f"metrics-server did not get ready within {seconds:g} s. {_not_ready_reason(pods)}")
        time.sleep(1)


def _not_ready_reason(pods: list[ApiObject]) -> str:
    if not pods:
        return "Kubernetes has created no pod for it."
    newest = max(pods, key=lambda pod: str(pod["metadata"]["creationTimestamp"]))
    if not pod_status.is_running(newest):
        return pod_status.not_running_reason(newest)
    return (
        "It can read no kubelet. If the cluster has not signed their certificates, "
        "set kubernetes_metrics_server_verify: false."
    )


def metrics_owner(api: Api) -> str:
    """Return whose server the cluster has for its metrics, whether or not that answers: "lab", "other" or "none"."""
    try:
        service = api.call("GET", _REGISTRATION)["spec"].get("service") or {}
    except ApiError as refusal:
        if refusal.code == HTTPStatus.NOT_FOUND:
            return "none"
        raise
    # The labels would not tell, since they stay if someone applies a manifest of their own over the lab's.
    return "lab" if service.get("name") == f"{api.namespace}-metrics-server" else "other"


def cpus_by_pod(api: Api, selector: str) -> dict[str, float]:
    """Return the CPUs that each pod has lately used, for those of a selector that have metrics yet."""
    listing = api.call("GET", f"{METRICS}/namespaces/{api.namespace}/pods", labelSelector=selector)
    return {
        pod["metadata"]["name"]: sum(cpus_of(container["usage"]["cpu"]) for container in pod["containers"])
        for pod in listing["items"]
    }


def cpus_of(quantity: str) -> float:
    """Return the number of CPUs that a quantity such as 250m stands for."""
    match = re.fullmatch(r"([0-9.]+)([num]?)", quantity)
    if not match:
        raise LabError(f"The cluster gives '{quantity}' as a number of CPUs, which is no such quantity.")
    return float(match[1]) * _CPU_SUFFIXES[match[2]]
