"""What a host must meet to become a node of the lab's cluster, and what a cluster of the user's must meet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...common.errors import LabError
from ...model.plan import Cluster, Host
from ...model.problems import Problem
from . import node_info
from .api import api_of
from .metrics_api import check_metrics, cpus_of


def node_problems(host: Host, facts: Mapping[str, str]) -> Iterator[Problem]:
    """Yield why the lab cannot install Kubernetes on a host, or would harm something there. See node.sh."""
    if "ours" in facts:
        return
    if "other" in facts:
        cause = f"{host.name} has {facts['other']}, of a Kubernetes that the lab did not make."
        yield Problem(host.name, "engine", cause, "Use that cluster through kubernetes_kubeconfig, or remove it.")
    elif "logs" in facts:
        cause = f"{host.name} has files in {facts['logs']}, which a kubelet and teardown would delete."
        yield Problem(host.name, "engine", cause, "Move them.")
    if "installable" not in facts:
        cause = f"The role installs Kubernetes only on Debian and Ubuntu with systemd, which {host.name} does not run."
        yield Problem(host.name, "software", cause, "Make the cluster yourself, and set kubernetes_kubeconfig.")
    if int(facts["other_workloads"]) and not host.allow_disruption:
        cause = f"{host.name} runs other containers or VMs, and a kubelet changes its firewall and kernel settings."
        yield Problem(host.name, "other_workloads", cause, "Stop them, or set layercost_allow_disruption.")


def cluster_problems(host: Host, cluster: Cluster) -> Iterator[Problem]:
    """Yield a problem unless the user's cluster answers, has a host as a node, and lets the lab run pods."""
    try:
        api = api_of(cluster)
        node_info.check_permissions(api, node_info.FOR_EVERY_TRIAL)
        node_info.namespace_labels(api)
        node_info.read_node(api, host)
    except LabError as error:
        yield Problem.of_error(host.name, "engine", error)


def replica_problems(
    host: Host, cluster: Cluster, cpus: float, has_autoscaler: bool, is_provisioned: bool
) -> Iterator[Problem]:
    """Yield why a cluster cannot run replicas that request `cpus` in all on a host.

    Until the cluster is provisioned, it may lack what the role adds.
    """
    try:
        api = api_of(cluster)
        node_info.check_permissions(api, node_info.FOR_REPLICAS | (node_info.FOR_AUTOSCALER if has_autoscaler else {}))
        if has_autoscaler and (is_provisioned or not cluster.adds_metrics_server):
            check_metrics(api)
        allocatable = cpus_of(node_info.read_node(api, host)["status"]["allocatable"]["cpu"])
        if cpus > allocatable:
            cause = f"The replicas on {host.name} request up to {cpus:g} CPUs, and it has {allocatable:g} for pods."
            yield Problem(host.name, "engine", cause, "Use fewer or smaller replicas, or more nodes.")
    except LabError as error:
        yield Problem.of_error(host.name, "engine", error)
