"""One process of a trial as a pod. pods.py creates the pod, and the process's command attaches to it on its node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...common import names
from ...common.errors import LabError
from ...model.flags import Flag, FlagType
from ...model.plan import Cluster
from ...remote.script import call, library
from ...remote.steps import Command
from ..base import Observation, ProcessSpec, StackMismatchError
from ..container import Container
from . import objects, pod_status
from .api import ApiObject

OTHER_LIMITS = FlagType(
    "other_limits",
    "The cluster added limits that the stack did not ask for, for example through a LimitRange.",
)

POD_ATTACH = Path(__file__).with_name("pod_attach.sh")
POD = Path(__file__).with_name("pod.sh")

# Where a pod sees the node's directory that holds its pipes.
ATTACH_DIR = f"{names.MOUNT_DIR}/door"
# The discard port, on which a Service is tested. A test connection to the benchmark's own port would disturb it.
PROBE_PORT = 9
_CONTROL_PLANE_TAINTS = ("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")


class Kubernetes(Container):
    """One process of a trial as a pod: its manifests, and its state as the API server reports it."""

    def __init__(self, spec: ProcessSpec) -> None:
        super().__init__(spec)
        if spec.cluster is None:
            raise LabError("The plan has a pod, and no cluster.")
        self.cluster: Cluster = spec.cluster
        # The pod and its Service, as the API server last reported them.
        self.pod: ApiObject = {}
        self.service: ApiObject = {}
        # Whether the lab itself has asked for the pod's deletion, and whether someone else has deleted it.
        self.is_deletion_requested = False
        self._was_deleted = False

    def update(self, pod: ApiObject, is_deleted: bool) -> None:
        """Record the pod's latest state. A deleted pod counts as ended."""
        self.pod = pod
        self._was_deleted = is_deleted and not self.is_deletion_requested
        if is_deleted:
            pod["status"]["phase"] = "Failed"

    @property
    def has_service(self) -> bool:
        return self.spec.stack.network == "service" and bool(self.spec.ports)

    def command(self) -> str:
        return f"{library(POD_ATTACH)}\n{call('attach', self._attach_dir)}"

    def remove(self) -> str:
        return f"{library(POD_ATTACH)}\n{call('stop', self._attach_dir)}"

    def pod_manifest(self, labels: Mapping[str, str], seconds: int) -> ApiObject:
        """Return the manifest of the pod. Kubernetes ends it after `seconds`, even if the controller is gone."""
        spec = self.spec
        stack = self.spec.stack
        volumes = {
            ATTACH_DIR: {"hostPath": {"path": self._attach_dir, "type": "DirectoryOrCreate"}},
            **self._work_volume(),
        }
        volumes |= {inside: _host_path(outside) for inside, outside in spec.mounts.items()}
        limits = {"cpu": stack.cpus and f"{round(stack.cpus * 1000)}m", "memory": stack.memory and str(stack.memory)}
        limits = {name: value for name, value in limits.items() if value}
        probe = [str(PROBE_PORT)] if self.has_service else []
        container = {
            "name": "benchmark",
            "image": objects.pod_image(spec.environment["toolboxes"][spec.toolbox]["name"], self.cluster.registry),
            "imagePullPolicy": "IfNotPresent" if self.cluster.registry else "Never",
            # Kubernetes would replace $(NAME), and halve $$.
            "command": [
                names.BUSYBOX,
                "sh",
                "-c",
                library(POD).replace("$", "$$"),
                "pod",
                spec.name,
                ATTACH_DIR,
                *probe,
            ],
            # With no request, the limit would count as one too. Instances could then not overcommit a node, as they can
            # in Docker.
            "resources": {"limits": limits, "requests": dict.fromkeys(limits, "0")},
            "securityContext": {"runAsUser": 0},
            "volumeMounts": [
                {"name": f"v{index}", "mountPath": inside, "readOnly": inside in spec.mounts}
                for index, inside in enumerate(volumes)
            ],
        }
        pod_spec = {
            "containers": [container],
            "volumes": [{"name": f"v{index}", **volume} for index, volume in enumerate(volumes.values())],
            "affinity": node_affinity([spec.host.node or ""]),
            "tolerations": [
                {"key": key, "operator": "Exists", "effect": "NoSchedule"} for key in _CONTROL_PLANE_TAINTS
            ],
            "hostNetwork": stack.network == "host",
            "imagePullSecrets": [{"name": objects.PULL_SECRET}] if self.cluster.has_pull_secret else [],
            "restartPolicy": "Never",
            "activeDeadlineSeconds": seconds,
            "terminationGracePeriodSeconds": 1,
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "dnsPolicy": "Default",
        }
        return {"metadata": {"name": spec.name, "labels": {**labels, **self._pod_label}}, "spec": pod_spec}

    def primer_manifest(self, labels: Mapping[str, str], seconds: int) -> ApiObject:
        """Return the manifest of a primer: a pod like this one that ends at once, and writes nothing."""
        spec = self.pod_manifest(labels, seconds)["spec"]
        container = spec["containers"][0] | {"command": [names.BUSYBOX, "true"], "volumeMounts": []}
        metadata = {"name": f"{self.spec.name}-primer", "labels": dict(labels)}
        return {"metadata": metadata, "spec": spec | {"containers": [container], "volumes": []}}

    def service_manifest(self, labels: Mapping[str, str]) -> ApiObject:
        """Return the manifest of the Service that leads to the pod's ports, and to the port for testing it."""
        parts = (port.partition("/") for port in dict.fromkeys([*self.spec.ports, f"{PROBE_PORT}/tcp"]))
        ports = [
            {"name": f"{protocol}-{number}", "port": int(number), "protocol": protocol.upper()}
            for number, __, protocol in parts
        ]
        spec = {"selector": self._pod_label, "ports": ports}
        return {"metadata": {"name": self.spec.name, "labels": dict(labels)}, "spec": spec}

    def await_reachable(self, client_host: str) -> list[Command]:
        if not self.has_service:
            return []
        return [Command(client_host, "await_port", self._probe_arguments)]

    def _probe_arguments(self) -> tuple[object, ...]:
        """Return the arguments of await_port. The Service has its address only once the trial has made it."""
        seconds = round(self.cluster.start_timeout)
        complaint = f"The Service at {self.address} did not lead to its pod within {seconds} s. Does kube-proxy run?"
        return self.address, PROBE_PORT, seconds, complaint

    def interruption(self) -> str | None:
        cause = pod_status.disruption_reason(self.pod) or ("Someone deleted it." if self._was_deleted else None)
        return cause and f"Kubernetes ended the pod on {self.spec.host.node}. {cause}"

    @property
    def listen_address(self) -> str:
        return super().address if self._network == "host" else self._pod_address

    @property
    def address(self) -> str:
        return str(self.service.get("spec", {}).get("clusterIP", "")) if self.has_service else self.listen_address

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        spec = self.spec
        observed = {
            "node": self.pod["spec"].get("nodeName"),
            "storage": self._observed_storage(observation),
            "network": self._observed_network(observation),
        }
        planned = {"node": spec.host.node, "storage": spec.stack.storage or "layer", "network": self._network}
        for what in planned:
            if observed[what] != planned[what]:
                raise StackMismatchError(what, planned[what], observed[what])
        # A service mesh adds a proxy, whose cost would pass for the placement's.
        pod_spec = self.pod["spec"]
        containers = [one["name"] for one in (*pod_spec["containers"], *pod_spec.get("initContainers", ()))]
        if len(containers) > 1:
            raise StackMismatchError("pod", "one container", ", ".join(containers))
        observed |= {"qos": self.pod["status"].get("qosClass"), **observation.summary()}
        if self.is_sandboxed(observation):
            return {**observed, "sandbox_kernel": observation.values.get("kernel")}
        self.check_scheduling(observation)
        return {**observed, **self.verified_limits(observation)}

    def flags(self, observation: Observation) -> Iterator[Flag]:
        yield from super().flags(observation)
        actual = self.pod["spec"]["containers"][0].get("resources", {}).get("limits", {})
        asked = {"cpu": self.spec.stack.cpus, "memory": self.spec.stack.memory}
        if added := ", ".join(f"{name} {value}" for name, value in actual.items() if not asked.get(name)):
            detail = f"The cluster gave the pod limits that the stack does not have: {added}."
            yield OTHER_LIMITS.about(self.spec.stack.name, detail)

    def place_known_by_size(self, observation: Observation) -> str | None:
        storage = self.spec.stack.storage or "layer"
        return None if storage in ("bind", "tmpfs") else storage

    @property
    def _attach_dir(self) -> str:
        """The node's directory for the pod's pipes. It lies in the process's directory, and is removed with that."""
        return f"{self.spec.slot}/pod"

    @property
    def _pod_label(self) -> dict[str, str]:
        return {f"{names.OWNER_LABEL}/pod": self.spec.name}

    @property
    def _network(self) -> str:
        """The network variant of this pod. One that listens on no port has no Service, whatever its stack says."""
        if self.has_service:
            return "service"
        return "host" if self.spec.stack.network == "host" else "pod"

    @property
    def _pod_address(self) -> str:
        """The pod's IPv4 address, which is empty until it has one."""
        addresses = (one["ip"] for one in self.pod.get("status", {}).get("podIPs", ()))
        return next((address for address in addresses if "." in address), "")

    def _work_volume(self) -> dict[str, ApiObject]:
        """Return the volume for /work by its mount point. The variant `layer` has none."""
        volumes: dict[str | None, ApiObject] = {
            "volume": {"emptyDir": {}},
            "tmpfs": {"emptyDir": {"medium": "Memory"}},
            "bind": _host_path(names.trials_dir(self.spec.host.data_dir)),
            "claim": {"persistentVolumeClaim": {"claimName": objects.claim(self.spec.host.node or "")}},
        }
        return {"/work": volumes[self.spec.stack.storage]} if self.spec.stack.storage in volumes else {}

    def _observed_storage(self, observation: Observation) -> str:
        """Return the storage variant that the pod had, from the mark that it found in /work or from its mounts."""
        if observation.values.get("storage") == "data_dir":
            return "bind"
        if "/work" not in observation.mounts:
            return "layer"
        if observation.mounts["/work"] == "tmpfs":
            return "tmpfs"
        return "volume" if "/kubernetes.io~empty-dir/" in observation.values.get("work_source", "") else "claim"

    def _observed_network(self, observation: Observation) -> str:
        """Return the network variant that the pod had, from its addresses."""
        if self.has_host_network(observation):
            return "host"
        if self._pod_address not in observation.addresses:
            return f"one without the pod's address, {self._pod_address}"
        return "service" if self.service else "pod"


def node_affinity(nodes: Sequence[str]) -> ApiObject:
    """Return the affinity of a pod that must run on one of these nodes, and if it can on the first.

    nodeName would bypass the scheduler, and so ignore a cordon or a taint.
    """
    terms = [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]} for node in nodes]
    affinity: ApiObject = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    if len(terms) > 1:
        affinity["preferredDuringSchedulingIgnoredDuringExecution"] = [{"weight": 100, "preference": terms[0]}]
    return {"nodeAffinity": affinity}


def _host_path(path: str) -> ApiObject:
    return {"hostPath": {"path": path, "type": "Directory"}}
