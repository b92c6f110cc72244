"""Reading a pod's status. Reasons and messages are passed on in Kubernetes' own words."""

from __future__ import annotations

from .api import ApiObject

_NEVER_STARTS = (
    "ErrImageNeverPull",
    "InvalidImageName",
    "ImagePullBackOff",
    "CreateContainerConfigError",
    "CreateContainerError",
)
# The reasons that a container has when its process simply ended, by itself or because the engine stopped it.
_ORDINARY_ENDS = ("Completed", "Error")


def is_running(pod: ApiObject) -> bool:
    return "running" in _state(pod) and bool(pod["status"].get("podIP"))


def is_ready(pod: ApiObject) -> bool:
    return condition(pod, "Ready").get("status") == "True"


def is_unschedulable(pod: ApiObject) -> bool:
    return condition(pod, "PodScheduled").get("status") == "False"


def restart_reason(pod: ApiObject) -> str | None:
    """Return how the container ended of a pod that restarts it, or None if it never has."""
    containers = pod.get("status", {}).get("containerStatuses") or [{}]
    ended = _state(pod).get("terminated") or containers[0].get("lastState", {}).get("terminated")
    return f"{ended.get('reason', 'Error')}, with exit status {ended.get('exitCode')}." if ended else None


def condition(found: ApiObject, kind: str) -> ApiObject:
    """Return one of the conditions in the status of a pod or another object, which is empty if it has no such."""
    return next((one for one in found.get("status", {}).get("conditions", ()) if one["type"] == kind), {})


def has_ended(pod: ApiObject) -> bool:
    return pod.get("status", {}).get("phase") in ("Succeeded", "Failed")


def can_never_start(pod: ApiObject) -> bool:
    """Whether waiting for the pod is useless: it has ended, or its container cannot be created."""
    return has_ended(pod) or _state(pod).get("waiting", {}).get("reason") in _NEVER_STARTS


def disruption_reason(pod: ApiObject) -> str | None:
    """Return why Kubernetes or the kernel ended a pod, or None if neither did."""
    status = pod.get("status", {})
    ended = _state(pod).get("terminated", {})
    targeted = (
        one for one in status.get("conditions", ()) if (one["type"], one["status"]) == ("DisruptionTarget", "True")
    )
    causes: list[ApiObject] = [status, *targeted, ended if ended.get("reason") not in _ORDINARY_ENDS else {}]
    return next((words(cause) for cause in causes if cause.get("reason")), None)


def not_running_reason(pod: ApiObject) -> str:
    """Return why a pod is not running."""
    conditions = pod.get("status", {}).get("conditions", ())
    causes: list[ApiObject] = [
        *(one for one in conditions if one["type"] == "PodScheduled"),
        _state(pod).get("waiting", {}),
    ]
    found = disruption_reason(pod) or next((words(cause) for cause in causes if cause.get("reason")), None)
    if found or has_ended(pod):
        return found or f"It ended with exit status {_state(pod).get('terminated', {}).get('exitCode')}."
    return "Its node has not taken it up." if pod["spec"].get("nodeName") else "No scheduler has looked at it."


def _state(pod: ApiObject) -> ApiObject:
    """Return the state of a pod's only container, which is empty before the kubelet reports one."""
    containers = pod.get("status", {}).get("containerStatuses") or [{}]
    return dict(containers[0].get("state", {}))


def words(cause: ApiObject) -> str:
    """Return the reason and the message of a status or a condition as one sentence."""
    return ": ".join(filter(None, (cause["reason"], cause.get("message", "").strip().rstrip(".")))) + "."
