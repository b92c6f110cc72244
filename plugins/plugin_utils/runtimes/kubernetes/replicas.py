"""A server as the replicas of a Deployment. deployment.py creates the objects whose manifests are here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...common import names
from ...common.units import cpu_set
from ...model.flags import CROWDED_REPLICAS, Flag
from ...remote.script import call, library
from ...remote.steps import Command
from ..base import Observation, ProcessSpec, StackMismatchError
from .api import ApiObject
from .runtime import ATTACH_DIR, PROBE_PORT, Kubernetes, node_affinity

REPLICA = Path(__file__).with_name("replica.sh")
REPLICA_NODE = Path(__file__).with_name("replica_node.sh")


class NodeReplicas(Kubernetes):
    """The replicas on one node. The process itself only offers them their script, and `verify` takes one's log."""

    def __init__(self, spec: ProcessSpec) -> None:
        super().__init__(spec)
        # The Deployment's pods by name, as they were when the load ended, and what had gone wrong with it by then.
        self.pods: dict[str, ApiObject] = {}
        self.fault: str | None = None

    def command(self) -> str:
        return f"{library(REPLICA_NODE)}\n{call('offer_script', self._attach_dir)}"

    def remove(self) -> str:
        return call("rm", "-rf", self._attach_dir)

    def watch(self, moment: str) -> list[Command]:
        if moment != "after":
            return []
        arguments = (self._attach_dir, self.spec.name)
        return [Command(self.spec.host.name, "send_replica_logs", arguments, (REPLICA_NODE,), is_cleanup=True)]

    def first_calls(self) -> list[str]:
        """Poll seldom for the server's readiness, which would otherwise take a tenth of a small CPU limit."""
        return [*super().first_calls(), call("poll_every", "200000")]

    def restoring_call(self) -> str:
        """Only copy the data set. To flush and evict it would disturb the replicas that are under the load."""
        return call("copy_data", names.DATA_MOUNT)

    def interruption(self) -> str | None:
        return self.fault

    @property
    def listen_address(self) -> str:
        """Every address, since all replicas run one script. Each has a network namespace of its own."""
        return "0.0.0.0"

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        self._select(observation)
        observed = super().verify(observation, facts)
        resources = self.pod["spec"]["containers"][0]["resources"]
        # The autoscaler's target is a share of the request.
        if resources["requests"].get("cpu") != resources["limits"]["cpu"]:
            raise StackMismatchError("CPU request", resources["limits"]["cpu"], resources["requests"].get("cpu"))
        return observed

    def flags(self, observation: Observation) -> Iterator[Flag]:
        self._select(observation)
        yield from super().flags(observation)
        stack = self.spec.stack
        wanted = stack.replica_cpus_on_a_target
        usable = len(cpu_set(observation.summary()["allowed_cpus"]))
        if wanted > usable:
            detail = f"The replicas on {self.spec.host.name} may want {wanted:g} CPUs, and share {usable}."
            yield CROWDED_REPLICAS.about(stack.name, detail)

    @property
    def _attach_dir(self) -> str:
        """The directory of the replicas' script and logs. It lies beside the slot, at the same path on every node."""
        return f"{self.spec.slot.rpartition('-server')[0]}-replicas"

    def _select(self, observation: Observation) -> None:
        """Make `pod` the replica that made an observation."""
        name = observation.values["replica"]
        if name not in self.pods:
            raise StackMismatchError(f"replica {name}", "there until the load ends", "gone")
        self.pod = self.pods[name]

    def deployment_manifest(self, metadata: ApiObject, nodes: Sequence[str]) -> ApiObject:
        """Return the manifest of the Deployment, whose pods are dealt evenly over these nodes, the first one first."""
        pod = self.pod_manifest(metadata["labels"], 0)
        selector = {"matchLabels": self._pod_label}
        container = pod["spec"]["containers"][0]
        # Kubernetes would replace $(NAME), and halve $$.
        script = library(REPLICA).replace("$", "$$")
        container["command"] = [names.BUSYBOX, "sh", "-c", script, "replica", ATTACH_DIR, str(PROBE_PORT)]
        container["env"] = [{"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]
        container["resources"]["requests"]["cpu"] = container["resources"]["limits"]["cpu"]
        # A probe for readiness would go on under load. This one ends with its first success.
        container["startupProbe"] = {"tcpSocket": {"port": PROBE_PORT}, "periodSeconds": 1, "failureThreshold": 86400}
        # The kubelet must not make this directory again once the trial has removed it.
        pod["spec"]["volumes"][0]["hostPath"]["type"] = "Directory"
        del pod["spec"]["activeDeadlineSeconds"]
        evenly = {"topologyKey": "kubernetes.io/hostname", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        pod_spec = pod["spec"] | {
            "restartPolicy": "Always",
            "affinity": node_affinity(nodes),
            "topologySpreadConstraints": [evenly | {"labelSelector": selector}],
        }
        template = {"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod_spec}
        spec = {"replicas": self.spec.stack.replicas, "selector": selector, "template": template}
        return {"metadata": metadata, "spec": spec}

    def autoscaler_manifest(self, metadata: ApiObject) -> ApiObject:
        """Return the manifest of the Horizontal Pod Autoscaler. It scales up as by default, and never down."""
        stack = self.spec.stack
        target = {"type": "Utilization", "averageUtilization": stack.target_cpu_pct}
        spec = {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": metadata["name"]},
            "minReplicas": stack.replicas,
            "maxReplicas": stack.max_replicas,
            "metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": target}}],
            "behavior": {"scaleDown": {"selectPolicy": "Disabled"}},
        }
        return {"metadata": metadata, "spec": spec}
