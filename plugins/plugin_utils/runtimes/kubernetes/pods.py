"""The pods of one attempt: made before their processes are launched, and gone before the leases are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus

from ...common.errors import LabError
from ...common.names import LABEL
from ...remote.steps import LocalAction, Operation
from ..base import Runtime, TrialHooks
from . import pod_status
from .api import Api, Object, Refused, api_of
from .runtime import Kubernetes

# For a kubelet to tell how a pod ended, and to take it down, which the next trial would feel.
END_SECONDS = 30
# After this many attempts in a row whose pods did not start on a node, the next ones wait only so long.
PATIENCE, IMPATIENT_SECONDS = 2, 15
_SPARE_SECONDS = 120


class Pods(TrialHooks):
    """Creates and deletes the pods and Services of one attempt, through the cluster's API."""

    def __init__(
        self, processes: Iterable[Runtime], attempt: str, time_limit: float, failed_starts: Counter[str]
    ) -> None:
        self._own = {process.spec.name: process for process in processes if isinstance(process, Kubernetes)}
        self._attempt = attempt
        self._selector = f"{LABEL}/attempt={attempt}"
        self._failed_starts = failed_starts
        # The resource version up to which the pods' changes are known.
        self._since: str | None = None
        self._is_in_cluster = False
        self._have_started = False
        self._timeout = max(pod.cluster.start_timeout for pod in self._own.values())
        # Waiting for the pods, for their Services, for each primer, and for the end.
        self.extra_seconds = math.ceil((2 + len(self._one_on_each_guest)) * self._timeout + END_SECONDS)
        self._lifetime = math.ceil(time_limit + self.extra_seconds + _SPARE_SECONDS)

    def prime(self) -> list[Operation]:
        """A kubelet takes a while to listen again after its guest was paused or reset. That is no part of a start."""
        return [LocalAction(partial(self._prime, pod)) for pod in self._one_on_each_guest]

    def clear(self) -> list[Operation]:
        """Clearing also connects to the API server, which must not count as part of a pod's start."""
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
        return api_of(next(iter(self._own.values())).cluster)

    @property
    def _nodes(self) -> list[str]:
        return sorted({_host_label(pod) for pod in self._own.values()})

    @property
    def _one_on_each_guest(self) -> list[Kubernetes]:
        return list({pod.spec.host.name: pod for pod in self._own.values() if pod.spec.host.guest}.values())

    def _labels(self, pod: Kubernetes) -> dict[str, str]:
        return {LABEL: "trial", f"{LABEL}/attempt": self._attempt, f"{LABEL}/host": _host_label(pod)}

    def _prime(self, pod: Kubernetes) -> None:
        api, self._is_in_cluster = self._api, True
        primer = api.call("POST", api.own("pods"), pod.primer_manifest(self._labels(pod), self._lifetime))
        seconds = self._patience([pod])
        for __, found in api.watch_pods(self._selector, primer["metadata"]["resourceVersion"], seconds):
            primer = found
            if pod_status.can_never_start(primer):
                break
        self._delete()
        if primer["status"]["phase"] != "Succeeded":
            self._failed_starts[_host_label(pod)] += 1
            raise self._failure_to_start(pod, primer, seconds)

    def _clear(self) -> None:
        """Under these nodes' leases, whatever else of ours is on them was left by a run that died."""
        self._delete_all(f"{LABEL}/host in ({','.join(self._nodes)})", has_services=True)

    def _start(self) -> None:
        api, self._is_in_cluster = self._api, True
        for pod in self._own.values():
            labels = self._labels(pod)
            if pod.has_service:
                pod.service = api.call("POST", api.own("services"), pod.service_manifest(labels))
            pod.pod = api.call("POST", api.own("pods"), pod.pod_manifest(labels, self._lifetime))
            self._since = self._since or pod.pod["metadata"]["resourceVersion"]
        seconds = self._patience(self._own.values())
        self._follow(
            seconds, lambda pods: all(map(pod_status.is_running, pods)) or any(map(pod_status.can_never_start, pods))
        )
        late = [pod for pod in self._own.values() if not pod_status.is_running(pod.pod)]
        # A pod that can never start cuts the wait short, which is no fault of the others' nodes.
        to_blame = [pod for pod in late if pod_status.can_never_start(pod.pod)] or late
        for node in set(self._nodes) - set(map(_host_label, late)):
            self._failed_starts[node] = 0
        self._failed_starts.update(set(map(_host_label, to_blame)))
        if to_blame:
            raise self._failure_to_start(to_blame[0], to_blame[0].pod, seconds)
        self._have_started = True

    def _patience(self, pods: Iterable[Kubernetes]) -> float:
        is_hopeless = any(self._failed_starts[_host_label(pod)] >= PATIENCE for pod in pods)
        return min(self._timeout, IMPATIENT_SECONDS) if is_hopeless else self._timeout

    def _failure_to_start(self, pod: Kubernetes, found: Object, seconds: float) -> LabError:
        when = "" if pod_status.can_never_start(found) else f" within {seconds:g} s"
        cause = f"{pod_status.delay(found)} {self._last_warning(found)}".strip()
        return LabError(f"The pod did not start on {pod.spec.host.node}{when}. {cause}")

    def _end(self) -> None:
        try:
            if self._have_started:
                self._dismiss()
                self._follow(END_SECONDS, lambda pods: all(map(pod_status.has_ended, pods)))
        finally:
            self._delete()

    def _dismiss(self) -> None:
        """Told to delete a pod, a kubelet takes it down a second sooner than when it finds out for itself."""
        present, version = self._list()
        # If someone else has deleted one, the events since its start say why.
        if len(present) == len(self._own) and not any(
            "deletionTimestamp" in one["metadata"] for one in present.values()
        ):
            self._take(present, version)
            for pod in self._own.values():
                pod.is_dismissed = True
            self._api.call("DELETE", self._api.own("pods"), labelSelector=self._selector)

    def _follow(self, seconds: float, is_done: Callable[[Sequence[Object]], bool]) -> None:
        """From where we left off, so that it also tells why a pod went that is gone by now."""
        try:
            self._watch(seconds, is_done)
        except Refused as refusal:
            if refusal.code != HTTPStatus.GONE:
                raise
            # A busy cluster forgets its past within minutes.
            self._take(*self._list())
            if not is_done([pod.pod for pod in self._own.values()]):
                self._watch(seconds, is_done)

    def _list(self) -> tuple[dict[str, Object], str]:
        listing = self._api.call("GET", self._api.own("pods"), labelSelector=self._selector)
        return {one["metadata"]["name"]: one for one in listing["items"]}, listing["metadata"]["resourceVersion"]

    def _take(self, present: dict[str, Object], version: str) -> None:
        for name, pod in self._own.items():
            pod.update(present.get(name, pod.pod), is_deleted=name not in present)
        self._since = version

    def _watch(self, seconds: float, is_done: Callable[[Sequence[Object]], bool]) -> None:
        for change, found in self._api.watch_pods(self._selector, self._since or "", seconds):
            self._own[found["metadata"]["name"]].update(found, is_deleted=change == "DELETED")
            self._since = found["metadata"]["resourceVersion"]
            if is_done([pod.pod for pod in self._own.values()]):
                return

    def _last_warning(self, pod: Object) -> str:
        """A sandbox or a volume that fails shows only in the events."""
        if not pod["spec"].get("nodeName"):
            return ""
        try:
            about = f"involvedObject.name={pod['metadata']['name']},type=Warning"
            events = self._api.call("GET", self._api.own("events"), fieldSelector=about)["items"]
        except LabError:
            return ""
        told = pod_status.delay(pod)
        return "".join(f"{one['reason']}: {one['message']}" for one in events[-1:] if "ContainerCreating" in told)

    def _delete(self) -> None:
        if self._is_in_cluster:
            self._delete_all(self._selector, any(pod.has_service for pod in self._own.values()))
            self._is_in_cluster = False

    def _delete_all(self, selector: str, has_services: bool) -> None:
        """At once, so that none stays on a node that does not answer. Its processes are ended from the node."""
        self._api.call("DELETE", self._api.own("pods"), labelSelector=selector, gracePeriodSeconds=0)
        if has_services:
            self._api.call("DELETE", self._api.own("services"), labelSelector=selector)


def _host_label(pod: Kubernetes) -> str:
    """A node's name may be longer than a label."""
    return (pod.spec.host.node or "")[:63].rstrip(".-")
