"""The runtime `kubernetes`, for the planner and the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ...common.errors import LabError
from ...common.units import approximate_size
from ...config.value import ConfigValue
from ...model.explanation import Mechanism
from ...model.manifest import Environment
from ...model.needs import DiskUse, HostNeeds, RuntimeNeeds, include, toolbox_bytes
from ...model.plan import CLUSTER_RUNTIME, Cluster, Host, Plan, Series, Stack, Workload
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from .. import mechanisms
from ..base import ProcessSpec, Runtime, TrialHooks
from ..spec import RuntimeSpec
from . import NODE, OWN_PODS
from .api import api_of
from .cluster import GROUP
from .deployment import PERIOD_SECONDS, REST_SECONDS, Deployment
from .node_info import describe_node
from .pods import Pods
from .replicas import NodeReplicas
from .requirements import cluster_problems, node_problems, replica_problems
from .runtime import OTHER_LIMITS, Kubernetes

# The directories in /var/lib of the lab's own nodes, each with the storage variant whose files lie there.
_DIRECTORIES = {"containerd": "layer", "kubelet": "volume"}
# The storage variants that give each replica files of its own.
_REPLICA_STORAGE = ("layer", "volume", "tmpfs")
SERVICE = Mechanism("service", "the Service", "Calling the pod's own address")
POD_NETWORK = Mechanism("pod_network", "the pod network", "Host networking", weakens_isolation=True)


@dataclass
class NodeNeeds(RuntimeNeeds):
    """The toolbox images and storage variants of a node's pods. The lab's own control plane may have none.

    `has_autoscaler` is also set on that control plane, which then gets metrics-server.
    """

    cluster: Cluster
    toolboxes: list[str] = field(default_factory=list)
    storage: list[str] = field(default_factory=list)
    # The most CPUs that a trial's replicas request on the node, or 0 if it runs none.
    replica_cpus: float = 0
    has_autoscaler: bool = False

    def toolbox_copies(self) -> list[str]:
        """Return each toolbox twice, since containerd keeps an image both packed and unpacked."""
        return [*self.toolboxes, *self.toolboxes]


class KubernetesSpec(RuntimeSpec):
    """Plans and observes the stacks that have `runtime: kubernetes`."""

    name = CLUSTER_RUNTIME
    title = "Kubernetes"
    role = "kubernetes"
    fields = ("storage", "network", "limits", "placement", "replicas")
    variants: ClassVar = {
        "storage": ("layer", "volume", "bind", "claim", "tmpfs"),
        "network": ("pod", "host", "service"),
    }
    variant_notes: ClassVar = {
        "volume": "emptyDir",
        "bind": "hostPath",
        "claim": "a PVC",
        "tmpfs": "emptyDir in memory",
    }
    storage_synonyms: ClassVar = {
        "emptydir": "volume",
        "hostpath": "bind",
        "pvc": "claim",
        "persistentvolumeclaim": "claim",
    }
    start_seconds = 3
    auto_priority = 20
    uses_cluster = True
    helper_programs = (
        *("kube", "k3s", "etcd", "containerd", "crio", "conmon", "runc"),
        *("calico", "cilium", "flannel", "metrics-server"),
    )
    collections = ("kubernetes.core",)
    python_packages = ("kubernetes",)
    flags = (OTHER_LIMITS,)

    def completed(self, stack: Stack, entry: ConfigValue) -> Stack:
        if not stack.replicas:
            return super().completed(stack, entry)
        if stack.network not in (None, "service"):
            entry.fail("replicas are reached through a Service. Leave network out.")
        if stack.storage not in (None, *_REPLICA_STORAGE):
            entry.fail(f"replicas would share their files on {stack.storage}. Use {', '.join(_REPLICA_STORAGE)}.")
        if not stack.cpus:
            entry.fail(
                "replicas need limits: {cpus: N}. One without a limit could use the whole node, "
                "and an autoscaler's target is a share of those CPUs."
            )
        return super().completed(replace(stack, network="service"), entry)

    def seconds_to_start(self, stack: Stack) -> float:
        if not stack.replicas:
            return self.start_seconds
        return self.start_seconds + REST_SECONDS + (2 * PERIOD_SECONDS if stack.max_replicas else 0)

    def refusal_on(self, host: Host) -> str | None:
        if host.node:
            return None
        return f"the runtime kubernetes runs on nodes, and {host.name} is not in {GROUP}."

    def check_stack(self, stack: Stack, workload: Workload, hosts: Mapping[str, Host], entry: ConfigValue) -> None:
        if stack.replicas and not workload.replicable:
            entry.fail(
                f"'{workload.name}' cannot share its load among replicas, as the benchmark rising_load does. "
                "Keep them apart with the stack's `workloads`."
            )
        if stack.replicas and len({_node_directories(hosts[name]) for name in stack.targets}) > 1:
            entry.fail("replicas are alike, so their nodes need the same layercost_lease_dir and layercost_data_dir.")
        if stack.network in (None, "host"):
            return
        if workload.times_start:
            entry.fail(
                f"'{workload.name}' waits at the pod's address before the pod starts, so it needs network: host."
            )
        if stack.remote_client and not hosts[stack.remote_client].node:
            entry.fail(
                f"{stack.remote_client} is no node, and so outside the pods' network. "
                "Use network: host, `placement`, a node as the client, or client: namespace on a node that is metal."
            )
        if stack.network == "service" and workload.server_on != "target" and not stack.placement:
            remedy = "Give it a `placement`, or use" if workload.server_on else "Use"
            entry.fail(f"'{workload.name}' has no server in a pod for a Service. {remedy} network: pod or host.")

    def check_size(self, stack: Stack, workload: Workload, cluster: Cluster | None, entry: ConfigValue) -> None:
        if stack.storage != "claim" or cluster is None:
            return
        files = max(Counter(stack.instance_targets).values()) * stack.disk_for(workload)
        if files > cluster.claim_size:
            entry.fail(f"'{workload.name}' needs {approximate_size(files)}, which is above kubernetes_claim_size.")

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> mechanisms.Removals:
        if stack.replicas:
            # They cannot do without their limit or their Service.
            return
        yield from mechanisms.limit_removals(stack)
        if stack.network == "service":
            yield SERVICE, replace(stack, network="pod")
        if stack.network == "pod":
            yield POD_NETWORK, replace(stack, network="host")
        yield from mechanisms.layer_removals(stack, observed)

    def add_needs(self, needs: Mapping[str, HostNeeds], plan: Plan, series: Series) -> None:
        if plan.cluster is None:
            return
        stack = series.fields
        if plan.cluster.control_plane:
            self._add_node(needs[plan.cluster.control_plane], plan.cluster).has_autoscaler |= bool(stack.max_replicas)
        if stack.remote_client and stack.network in ("pod", "service"):
            # Only a node has the routes to pods and Services.
            self._add_node(needs[stack.remote_client], plan.cluster)
        # With a placement, the client is a pod too.
        pod_stacks = [stack, stack.peer] if stack.placement else [stack]
        for pod_stack in pod_stacks:
            for name in pod_stack.instance_targets:
                node = self._add_node(needs[name], plan.cluster)
                include(node.toolboxes, plan.workload(series).toolbox)
                include(node.storage, pod_stack.storage or "layer")
                node.replica_cpus = max(node.replica_cpus, stack.replica_cpus_on_a_target)
                node.has_autoscaler |= bool(stack.max_replicas)

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        node = self._node(needs)
        if node is None:
            return
        cluster = node.cluster
        if cluster.control_plane:
            part = "the control plane" if cluster.control_plane == host.name else "a worker"
            yield (
                f"Becomes {part} of a new cluster: gets containerd, the CNI plugins, kubeadm and a kubelet, "
                "forwarding, and routes to the other nodes' pods."
            )
        if cluster.control_plane == host.name and (node.has_autoscaler or cluster.adds_metrics_server):
            yield "Runs metrics-server for that cluster."
        elif cluster.adds_metrics_server and not cluster.control_plane:
            yield "Its cluster gets metrics-server in the namespace kube-system, unless it has one."
        if node.toolboxes:
            way = f"pulled from {cluster.registry}" if cluster.registry else "imported into its containerd"
            pods = f"runs pods in the namespace {cluster.namespace}"
            if "claim" in node.storage:
                pods += f", and has a claim of {approximate_size(cluster.claim_size)}"
            yield f"As the node {host.node}, {pods}. Their image is {way}."

    def kernel_modules(self, host: Host, needs: HostNeeds) -> dict[str, str]:
        if not self._is_labs_node(needs):
            return {}
        return dict.fromkeys(("overlay", "bridge", "br_netfilter", "veth"), "Kubernetes")

    def survey(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not self._is_labs_node(needs):
            return []
        directories = (Command(host.name, "survey_directory", (name, f"/var/lib/{name}")) for name in _DIRECTORIES)
        return [Command(host.name, "look_at_node", libraries=(NODE,)), *directories]

    def provisioning_problems(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[Problem]:
        if self._is_labs_node(needs):
            yield from node_problems(host, survey.facts)
        elif node := self._node(needs):
            problems = list(cluster_problems(host, node.cluster))
            if node.replica_cpus and not problems:
                problems += replica_problems(
                    host, node.cluster, node.replica_cpus, node.has_autoscaler, is_provisioned=False
                )
            yield from problems

    def provisioning_disk_uses(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[DiskUse]:
        node = self._node(needs)
        if node is None or not node.cluster.control_plane:
            return
        images = toolbox_bytes(family for family in node.toolbox_copies() if not survey.has_toolbox(family))
        yield DiskUse(survey.directory("containerd"), images, "containerd's images", "move /var/lib/containerd")
        for name, storage in _DIRECTORIES.items():
            if storage in node.storage:
                directory = survey.directory(name)
                yield DiskUse(directory, needs.data, "a trial's files", f"move /var/lib/{name}", is_measured=True)

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        """Count the lab's pods. That is done on every host, since it may be a node from an earlier experiment."""
        return [Command(host.name, "count_own_pods", libraries=(OWN_PODS,))]

    def read_observation(
        self, host: Host, needs: HostNeeds, facts: Mapping[str, str], environment: Environment
    ) -> dict[str, Any]:
        node = self._node(needs)
        if node is None:
            return {}
        described = describe_node(api_of(node.cluster), host, environment)
        if node.replica_cpus:
            for problem in replica_problems(
                host, node.cluster, node.replica_cpus, node.has_autoscaler, is_provisioned=True
            ):
                raise LabError(str(problem))
        return {"kubernetes": described}

    def key_facts(self, environment: Environment) -> dict[str, Any]:
        return {"kubernetes": environment.get("kubernetes")}

    def process(self, spec: ProcessSpec) -> Kubernetes:
        return NodeReplicas(spec) if spec.stack.replicas else Kubernetes(spec)

    def hooks(
        self, processes: Sequence[Runtime], attempt: str, time_limit: float, failed_starts: Counter[str]
    ) -> TrialHooks:
        if servers := [process for process in processes if isinstance(process, NodeReplicas)]:
            return Deployment(servers, attempt, time_limit)
        return Pods(processes, attempt, time_limit, failed_starts)

    def reset(self, host: Host) -> list[Command]:
        return [Command(host.name, "count_own_pods", libraries=(OWN_PODS,))]

    def _node(self, needs: HostNeeds) -> NodeNeeds | None:
        node = needs.runtimes.get(self.name)
        return node if isinstance(node, NodeNeeds) else None

    def _is_labs_node(self, needs: HostNeeds) -> bool:
        """Whether the host with these needs is a node of a cluster that the lab makes."""
        node = self._node(needs)
        return node is not None and bool(node.cluster.control_plane)

    def _add_node(self, needs: HostNeeds, cluster: Cluster) -> NodeNeeds:
        """Return a host's needs as a node, which are added to its needs if it has none yet."""
        node = self._node(needs) or NodeNeeds(cluster)
        needs.runtimes[self.name] = node
        return node


def _node_directories(host: Host) -> tuple[str, ...]:
    """Return the directories of a node below which a pod's mounts lie."""
    return host.lease_dir, host.data_dir, host.state_dir


SPEC = KubernetesSpec()
