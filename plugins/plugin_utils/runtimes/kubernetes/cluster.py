"""The hosts in lab_kubernetes, and the cluster that they are the nodes of."""

from __future__ import annotations

import ipaddress
import itertools
import re
from collections.abc import Mapping

from ...common.user_files import directory_path, user_path
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...config.variables import role_defaults
from ...model.plan import Cluster

GROUP = "lab_kubernetes"
DISTRIBUTIONS = ("kubeadm",)
# The class of the volumes that the role makes in a cluster of its own.
LOCAL_STORAGE_CLASS = "layercost-local"
# The variables that may differ between nodes. All others of the role must be the same on each.
_PER_NODE_VARIABLES = ("kubernetes_node_name", "kubernetes_files")
_DNS_LABEL = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
_NODE_PREFIX_LENGTH = 24


def read_node_name(variables: HostVariables) -> str:
    """Return a host's name in the cluster: its kubernetes_node_name, or else its inventory name."""
    setting = variables.setting("kubernetes_node_name")
    name = setting.text() if variables.has("kubernetes_node_name") else variables.name
    if not re.fullmatch(rf"{_DNS_LABEL}(\.{_DNS_LABEL})*", name):
        setting.fail(f"'{name}' cannot be a node's name, which has only lowercase letters, digits, dashes and dots.")
    return name


def read_cluster(nodes: Mapping[str, HostVariables]) -> Cluster:
    """Return the cluster's settings from its nodes' variables. It either exists already, or is made by the lab."""
    first = next(iter(nodes.values()))
    _check_alike(nodes)
    is_ours = first.has("kubernetes_distribution")
    exists_already = first.has("kubernetes_kubeconfig")
    # Exactly one of the two must be set.
    if is_ours == exists_already:
        first.setting("kubernetes_kubeconfig").fail(
            f"set either this, for a cluster that exists, or kubernetes_distribution: {DISTRIBUTIONS[0]}, "
            f"to build a cluster from the hosts in {GROUP}."
        )
    if is_ours:
        first.setting("kubernetes_distribution").one_of(DISTRIBUTIONS, "distribution")
    control_plane = None
    if is_ours:
        # The control plane must stay up, so it cannot be a guest that the lab pauses and resets. Those have a guest_os.
        control_plane = next((name for name, variables in nodes.items() if not variables.has("guest_os")), None)
    if is_ours and not control_plane:
        first.setting("kubernetes_distribution").fail(
            f"the control plane cannot be a guest of the lab's. Put its host in lab_metal and {GROUP} too."
        )
    config_dir = directory_path(first.setting("kubernetes_config_dir").text(), "kubernetes_config_dir")
    generated_kubeconfig = f"{config_dir}/layercost-{control_plane}.kubeconfig"
    storage_class = first.optional("kubernetes_storage_class", ConfigValue.text)
    return Cluster(
        kubeconfig=str(user_path(first.optional("kubernetes_kubeconfig", ConfigValue.text) or generated_kubeconfig)),
        context=first.optional("kubernetes_context", ConfigValue.text),
        namespace=_namespace(first.setting("kubernetes_namespace")),
        storage_class=storage_class or (LOCAL_STORAGE_CLASS if is_ours else None),
        claim_size=first.setting("kubernetes_claim_size").size(least=1 << 20),
        registry=first.optional("kubernetes_registry", _registry),
        has_pull_secret=first.has("kubernetes_registry") and first.has("kubernetes_registry_auth_file"),
        start_timeout=first.setting("kubernetes_start_timeout").duration(least=1, most=3600),
        control_plane=control_plane,
        adds_metrics_server=first.setting("kubernetes_metrics_server").boolean(),
    )


def pod_subnets(nodes: Mapping[str, HostVariables]) -> dict[str, str]:
    """Return each node's part of kubernetes_pod_subnet, in the nodes' order, for a cluster that the lab makes."""
    first = next(iter(nodes.values()))
    setting = first.setting("kubernetes_pod_subnet")
    whole = _subnet(setting)
    services = _subnet(first.setting("kubernetes_service_subnet"))
    if whole.overlaps(services):
        setting.fail(f"it overlaps kubernetes_service_subnet, {services}.")
    addresses_per_node = 2 ** (32 - _NODE_PREFIX_LENGTH)
    if whole.num_addresses < len(nodes) * addresses_per_node:
        setting.fail(f"{whole} is too small for a /{_NODE_PREFIX_LENGTH} on each of {len(nodes)} nodes.")
    return dict(zip(nodes, map(str, whole.subnets(new_prefix=_NODE_PREFIX_LENGTH)), strict=False))


def _check_alike(nodes: Mapping[str, HostVariables]) -> None:
    """Refuse nodes that disagree on a setting of the whole cluster, or that have the same node name."""
    first, *others = nodes.values()
    shared = (name for name in role_defaults("kubernetes") if name not in _PER_NODE_VARIABLES)
    for variable, other in itertools.product(shared, others):
        if other.setting(variable).value != first.setting(variable).value:
            other.setting(variable).fail(f"{first.name} has another value. Set it for the group {GROUP}.")
    owners: dict[str, str] = {}
    for variables in nodes.values():
        owner = owners.setdefault(read_node_name(variables), variables.name)
        if owner != variables.name:
            variables.setting("kubernetes_node_name").fail(f"the host {owner} has this node name too.")


def _namespace(setting: ConfigValue) -> str:
    if not (re.fullmatch(_DNS_LABEL, setting.text()) and setting.text().startswith("layercost")):
        setting.fail("teardown deletes it, so it must start with layercost. Use lowercase letters, digits and dashes.")
    return setting.text()


def _registry(setting: ConfigValue) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*)*", setting.text()):
        setting.fail(f"'{setting.value}' is not a registry's host with a path, such as registry.lab:5000/bench.")
    return setting.text()


def _subnet(setting: ConfigValue) -> ipaddress.IPv4Network:
    try:
        return ipaddress.IPv4Network(setting.text())
    except ValueError:
        setting.fail(f"'{setting.value}' is not an IPv4 network, such as 10.216.0.0/16.")
