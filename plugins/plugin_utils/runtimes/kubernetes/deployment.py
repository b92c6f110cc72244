"""The Deployment of one attempt at a stack with replicas, with its Service and its autoscaler."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...common.errors import LabError
from ...common.names import OWNER_LABEL
from ...remote.steps import LocalAction, Operation
from ..base import TrialHooks
from . import leftovers, pod_status
from .api import Api, ApiObject, api_of
from .metrics_api import check_metrics, cpus_by_pod
from .replicas import NodeReplicas

# Every stack's replicas rest this long after their warm-up, which is then over in the cluster's metrics too.
REST_SECONDS = 30
# By default, metrics-server reads the kubelets once in this time, and the autoscaler reads metrics-server.
PERIOD_SECONDS = 15
# How long the metrics may take to show the replicas at rest, and the autoscaler to read them.
METRICS_SECONDS = 120
_SPARE_SECONDS = 120


class Deployment(TrialHooks):
    """Creates and deletes the objects of one attempt. `servers` has one process for each node.

    All objects belong to a Job that runs no pod. It ends at the attempt's time limit, and Kubernetes then deletes it
    with all that it owns, even if the controller is gone.
    """

    def __init__(self, servers: Sequence[NodeReplicas], attempt: str, time_limit: float) -> None:
        self._servers = servers
        self._first = servers[0]
        self._stack = self._first.spec.stack
        self._nodes = [server.spec.host.node or "" for server in servers]
        self._selector = f"{OWNER_LABEL}/attempt={attempt}"
        labels = {OWNER_LABEL: "trial", f"{OWNER_LABEL}/attempt": attempt}
        labels |= dict.fromkeys(map(leftovers.node_label, self._nodes), "yes")
        self._metadata: ApiObject = {"name": f"layercost-{attempt}", "labels": labels}
        self._is_in_cluster = False
        self._is_under_load = False
        self._timeout = self._first.cluster.start_timeout
        waits = REST_SECONDS + 2 * (PERIOD_SECONDS + METRICS_SECONDS + leftovers.END_SECONDS)
        # One timeout each for the replicas and their Service.
        self.extra_seconds = math.ceil(2 * self._timeout + waits)
        self._lifetime = math.ceil(time_limit + self.extra_seconds + _SPARE_SECONDS)

    def clear(self) -> list[Operation]:
        return [LocalAction(self._clear)]

    def start(self) -> list[Operation]:
        return [LocalAction(self._create_service)]

    def start_replicas(self) -> list[Operation]:
        return [LocalAction(self._create_replicas)]

    def before_load(self) -> list[Operation]:
        return [LocalAction(self._prepare_for_load)]

    def end_replicas(self) -> list[Operation]:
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
        return api_of(self._first.cluster)

    def _clear(self) -> None:
        leftovers.delete_pods_on(self._api, self._nodes)
        leftovers.delete_replicas_on(self._api, self._nodes)

    def _create_service(self) -> None:
        """Create the Job that owns everything, and the Service, whose address the processes need."""
        api = self._api
        if self._stack.max_replicas:
            check_metrics(api)
        self._is_in_cluster = True
        template = self._first.primer_manifest({}, self._lifetime)
        spec = {"parallelism": 0, "completions": 1, "template": {"spec": template["spec"]}}
        spec |= {"activeDeadlineSeconds": self._lifetime, "ttlSecondsAfterFinished": 0}
        job = api.call("POST", api.path_of("jobs"), {"metadata": self._metadata, "spec": spec})["metadata"]
        owner = {"apiVersion": "batch/v1", "kind": "Job", "name": job["name"], "uid": job["uid"]}
        self._metadata["ownerReferences"] = [owner]
        manifest = self._first.service_manifest({}) | {"metadata": self._metadata}
        service = api.call("POST", api.path_of("services"), manifest)
        for server in self._servers:
            server.service = service

    def _create_replicas(self) -> None:
        """Create the Deployment, and wait until its first replicas are ready. Raises LabError if one is not."""
        api = self._api
        api.call("POST", api.path_of("deployments"), self._first.deployment_manifest(self._metadata, self._nodes))
        give_up = time.monotonic() + self._timeout
        while True:
            pods = self._pods()
            if sum(map(pod_status.is_ready, pods)) == self._stack.replicas:
                return
            is_late = time.monotonic() > give_up
            if is_late or any(pod_status.can_never_start(pod) or pod_status.restart_reason(pod) for pod in pods):
                when = f" within {self._timeout:g} s" if is_late else ""
                cause = self._fault(pods) or _not_ready_reason(pods)
                raise LabError(f"The replicas did not get ready{when}. {cause}")
            time.sleep(1)

    def _prepare_for_load(self) -> None:
        """Let the replicas rest, and only then create the autoscaler, so that it knows nothing of the warm-up."""
        time.sleep(REST_SECONDS)
        if self._stack.max_replicas:
            self._await_rest_in_metrics()
            # A real load does not keep step with metrics-server or the autoscaler. Without these two pauses, every
            # trial would meet them at the same point of their periods, and repeat the same good or bad luck.
            time.sleep(random.uniform(0, PERIOD_SECONDS))
            self._create_autoscaler()
            time.sleep(random.uniform(0, PERIOD_SECONDS))
        self._is_under_load = True

    def _await_rest_in_metrics(self) -> None:
        """Wait until the metrics show each replica below the autoscaler's target. Raises LabError if they never do."""
        target = (self._stack.cpus or 0) * (self._stack.target_cpu_pct or 0) / 100
        give_up = time.monotonic() + METRICS_SECONDS
        while True:
            used = cpus_by_pod(self._api, self._selector).values()
            if len(used) == self._stack.replicas and max(used) < target:
                return
            if time.monotonic() > give_up:
                if len(used) == self._stack.replicas:
                    raise LabError(f"A replica uses {max(used):.2g} CPUs without any load. Raise cpu_pct, or its cpus.")
                raise LabError(
                    f"After {METRICS_SECONDS} s, metrics-server still knows nothing of a replica. "
                    f"Does it reach the kubelet of {' and '.join(self._nodes)}?"
                )
            time.sleep(1)

    def _create_autoscaler(self) -> None:
        """Create the autoscaler, and wait until it has read the metrics. Raises LabError if it does not."""
        api = self._api
        api.call("POST", api.path_of("horizontalpodautoscalers"), self._first.autoscaler_manifest(self._metadata))
        give_up = time.monotonic() + METRICS_SECONDS
        while fault := self._autoscaler_fault():
            if time.monotonic() > give_up:
                raise LabError(fault)
            time.sleep(1)

    def _end(self) -> None:
        """Record what has become of the replicas under the load, and delete everything."""
        try:
            if self._is_under_load:
                pods = self._pods()
                fault = self._fault(pods) or (self._autoscaler_fault() if self._stack.max_replicas else None)
                for server in self._servers:
                    server.pods = {pod["metadata"]["name"]: pod for pod in pods}
                    server.fault = fault
        finally:
            self._delete()

    def _fault(self, pods: Sequence[ApiObject]) -> str | None:
        """Return why the Deployment does not have all replicas that it should, or None if nothing keeps it from it."""
        for pod in pods:
            if cause := pod_status.restart_reason(pod) or pod_status.disruption_reason(pod):
                log = f"replica-{pod['metadata']['name'].rpartition('-')[2]}.err"
                return f"A replica on {pod['spec'].get('nodeName')} ended. {cause} Its log is {log}."
            if "deletionTimestamp" in pod["metadata"]:
                return "Someone deleted a replica."
            if pod_status.can_never_start(pod) or pod_status.is_unschedulable(pod):
                return f"A replica cannot start. {pod_status.not_running_reason(pod)}"
        refusal = pod_status.condition(self._read("deployments"), "ReplicaFailure")
        if refusal.get("status") == "True":
            return f"Kubernetes refuses a replica. {pod_status.words(refusal)}"
        return None

    def _autoscaler_fault(self) -> str | None:
        """Return why the autoscaler cannot tell how many replicas it wants, or None if it can."""
        active = pod_status.condition(self._read("horizontalpodautoscalers"), "ScalingActive")
        if active.get("status") == "True":
            return None
        return f"The autoscaler does not work. {pod_status.words(active) if active else 'It has not run.'}"

    def _read(self, resource: str) -> ApiObject:
        return self._api.call("GET", f"{self._api.path_of(resource)}/{self._metadata['name']}")

    def _pods(self) -> list[ApiObject]:
        return list(self._api.call("GET", self._api.path_of("pods"), labelSelector=self._selector)["items"])

    def _delete(self) -> None:
        if self._is_in_cluster:
            leftovers.delete_replicas(self._api, self._selector)
            self._is_in_cluster = False


def _not_ready_reason(pods: Sequence[ApiObject]) -> str:
    """Return why the first of these pods that is not ready is not."""
    for pod in pods:
        if not pod_status.is_running(pod):
            return pod_status.not_running_reason(pod)
    return "The server is slow to start. Raise kubernetes_start_timeout." if pods else "Kubernetes has created none."
