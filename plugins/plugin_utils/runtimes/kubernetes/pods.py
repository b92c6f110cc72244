"""The pods of one attempt. They are created before their processes start, and deleted before the leases end."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus

from ...common.errors import LabError
from ...common.names import OWNER_LABEL
from ...remote.steps import LocalAction, Operation
from ..base import Runtime, TrialHooks
from . import leftovers, pod_status
from .api import Api, ApiError, ApiObject, api_of
from .leftovers import END_SECONDS
from .runtime import Kubernetes

# After this many attempts in a row whose pods did not start on a node, the next ones have the short timeout.
MOST_FAILED_STARTS = 2
SHORT_TIMEOUT_SECONDS = 15
_SPARE_SECONDS = 120


class Pods(TrialHooks):
    """Creates and deletes the pods and Services of one attempt, through the cluster's API."""

    def __init__(
        self, processes: Iterable[Runtime], attempt: str, time_limit: float, failed_starts: Counter[str]
    ) -> None:
        self._pods = {process.spec.name: process for process in processes if isinstance(process, Kubernetes)}
        self._attempt = attempt
        self._selector = f"{OWNER_LABEL}/attempt={attempt}"
        self._failed_starts = failed_starts
        # The resource version up to which the pods' changes are known.
        self._since: str | None = None
        self._is_in_cluster = False
        self._have_started = False
        self._timeout = max(pod.cluster.start_timeout for pod in self._pods.values())
        # One timeout each for the pods, their Services and every primer, and then the wait for the end.
        self.extra_seconds = math.ceil((2 + len(self._one_on_each_guest)) * self._timeout + END_SECONDS)
        self._lifetime = math.ceil(time_limit + self.extra_seconds + _SPARE_SECONDS)

    def prime(self) -> list[Operation]:
        """Run a primer, a pod that ends at once, on each of the lab's guests.

        A kubelet takes a while to respond after its guest was paused or reset, which must not count as part of a start.
        """
        return [LocalAction(partial(self._prime, pod)) for pod in self._one_on_each_guest]

    def clear(self) -> list[Operation]:
        """Delete leftovers. This also connects to the API server, which must not count as part of a pod's start."""
        return [LocalAction(self._clear)]

    def start(self) -> list[Operation]:
        return [LocalAction(self._start)]

    def end(self) -> list[Operation]:
        return [LocalAction(self._end, is_cleanup=True)]

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        finally:
            with suppress(LabError):
                self._delete()

    @property
    def _api(self) -> Api:
        return api_of(next(iter(self._pods.values())).cluster)

    @property
    def _nodes(self) -> list[str]:
        """The label value of each node that the pods run on."""
        return sorted({_host_label(pod) for pod in self._pods.values()})

    @property
    def _one_on_each_guest(self) -> list[Kubernetes]:
        """One of the pods on each node that is a guest of the lab's."""
        return list({pod.spec.host.name: pod for pod in self._pods.values() if pod.spec.host.guest}.values())

    def _labels(self, pod: Kubernetes) -> dict[str, str]:
        return {OWNER_LABEL: "trial", f"{OWNER_LABEL}/attempt": self._attempt, f"{OWNER_LABEL}/host": _host_label(pod)}

    def _prime(self, pod: Kubernetes) -> None:
        """Run a primer on the node of a pod, and delete it. Raises LabError if it does not succeed."""
        api = self._api
        self._is_in_cluster = True
        primer = api.call("POST", api.path_of("pods"), pod.primer_manifest(self._labels(pod), self._lifetime))
        seconds = self._start_timeout([pod])
        for __, found in api.watch_pods(self._selector, primer["metadata"]["resourceVersion"], seconds):
            primer = found
            if pod_status.can_never_start(primer):
                break
        self._delete()
        if primer["status"]["phase"] != "Succeeded":
            self._failed_starts[_host_label(pod)] += 1
            raise self._failure_to_start(pod, primer, seconds)

    def _clear(self) -> None:
        """Delete all of the lab's pods, replicas and Services on these nodes.

        This attempt holds the nodes' leases, so whatever is there was left by a run that died.
        """
        leftovers.delete_pods_on(self._api, self._nodes)
        leftovers.delete_replicas_on(self._api, self._nodes)

    def _start(self) -> None:
        """Create the Services and the pods, and wait until all pods run. Raises LabError if one does not."""
        api = self._api
        self._is_in_cluster = True
        for pod in self._pods.values():
            labels = self._labels(pod)
            if pod.has_service:
                pod.service = api.call("POST", api.path_of("services"), pod.service_manifest(labels))
            pod.pod = api.call("POST", api.path_of("pods"), pod.pod_manifest(labels, self._lifetime))
            self._since = self._since or pod.pod["metadata"]["resourceVersion"]
        seconds = self._start_timeout(self._pods.values())
        self._follow(
            seconds, lambda pods: all(map(pod_status.is_running, pods)) or any(map(pod_status.can_never_start, pods))
        )
        late = [pod for pod in self._pods.values() if not pod_status.is_running(pod.pod)]
        # A pod that can never start cuts the wait short, which is no fault of the others' nodes.
        to_blame = [pod for pod in late if pod_status.can_never_start(pod.pod)] or late
        for node in set(self._nodes) - set(map(_host_label, late)):
            self._failed_starts[node] = 0
        self._failed_starts.update(set(map(_host_label, to_blame)))
        if to_blame:
            raise self._failure_to_start(to_blame[0], to_blame[0].pod, seconds)
        self._have_started = True

    def _start_timeout(self, pods: Iterable[Kubernetes]) -> float:
        """Return the seconds to wait for these pods, which are few if one's node has kept failing to start pods."""
        keeps_failing = any(self._failed_starts[_host_label(pod)] >= MOST_FAILED_STARTS for pod in pods)
        return min(self._timeout, SHORT_TIMEOUT_SECONDS) if keeps_failing else self._timeout

    def _failure_to_start(self, pod: Kubernetes, found: ApiObject, seconds: float) -> LabError:
        when = "" if pod_status.can_never_start(found) else f" within {seconds:g} s"
        cause = f"{pod_status.not_running_reason(found)} {self._last_warning(found)}".strip()
        return LabError(f"The pod did not start on {pod.spec.host.node}{when}. {cause}")

    def _end(self) -> None:
        """Wait for the pods to end, so that it is known how they did, and delete them."""
        try:
            if self._have_started:
                self._request_deletion()
                self._follow(END_SECONDS, lambda pods: all(map(pod_status.has_ended, pods)))
        finally:
            self._delete()

    def _request_deletion(self) -> None:
        """Ask for the graceful deletion of the pods, unless someone else has deleted one.

        A kubelet that is told to delete a pod takes it down a second sooner than one that finds out for itself.
        """
        present, version = self._list()
        # If someone else has deleted a pod, the resource version is kept, since the changes after it say why.
        if len(present) == len(self._pods) and not any(
            "deletionTimestamp" in one["metadata"] for one in present.values()
        ):
            self._update_from(present, version)
            for pod in self._pods.values():
                pod.is_deletion_requested = True
            self._api.call("DELETE", self._api.path_of("pods"), labelSelector=self._selector)

    def _follow(self, seconds: float, is_done: Callable[[Sequence[ApiObject]], bool]) -> None:
        """Keep the pods' state up to date until `is_done`, for at most `seconds`.

        It goes on from the last known resource version, so it also learns why a pod ended that is gone by now.
        """
        try:
            self._watch(seconds, is_done)
        except ApiError as refusal:
            if refusal.code != HTTPStatus.GONE:
                raise
            # A busy cluster drops old resource versions within minutes, so start again from a listing.
            self._update_from(*self._list())
            if not is_done([pod.pod for pod in self._pods.values()]):
                self._watch(seconds, is_done)

    def _list(self) -> tuple[dict[str, ApiObject], str]:
        """Return the attempt's pods that exist, by name, and the resource version of that listing."""
        listing = self._api.call("GET", self._api.path_of("pods"), labelSelector=self._selector)
        return {one["metadata"]["name"]: one for one in listing["items"]}, listing["metadata"]["resourceVersion"]

    def _update_from(self, present: dict[str, ApiObject], version: str) -> None:
        """Update each pod's state from a listing. A pod that the listing lacks has been deleted."""
        for name, pod in self._pods.items():
            pod.update(present.get(name, pod.pod), is_deleted=name not in present)
        self._since = version

    def _watch(self, seconds: float, is_done: Callable[[Sequence[ApiObject]], bool]) -> None:
        for change, found in self._api.watch_pods(self._selector, self._since or "", seconds):
            self._pods[found["metadata"]["name"]].update(found, is_deleted=change == "DELETED")
            self._since = found["metadata"]["resourceVersion"]
            if is_done([pod.pod for pod in self._pods.values()]):
                return

    def _last_warning(self, pod: ApiObject) -> str:
        """Return the last warning about a pod whose container is still being created, or an empty text.

        A sandbox or a volume that fails shows only in the events.
        """
        if not pod["spec"].get("nodeName"):
            return ""
        try:
            about = f"involvedObject.name={pod['metadata']['name']},type=Warning"
            events = self._api.call("GET", self._api.path_of("events"), fieldSelector=about)["items"]
        except LabError:
            return ""
        if "ContainerCreating" not in pod_status.not_running_reason(pod) or not events:
            return ""
        return f"{events[-1]['reason']}: {events[-1]['message']}"

    def _delete(self) -> None:
        if self._is_in_cluster:
            leftovers.delete_pods(self._api, self._selector, any(pod.has_service for pod in self._pods.values()))
            self._is_in_cluster = False


def _host_label(pod: Kubernetes) -> str:
    """Return the name of a pod's node as a label's value."""
    return leftovers.label_text(pod.spec.host.node or "")
