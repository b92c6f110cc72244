"""Whether a workload can run on a stack at all."""

from __future__ import annotations

import ipaddress
from collections import Counter
from collections.abc import Mapping

from ..common.units import approximate_size
from ..config.value import ConfigValue
from ..model.combining import question, without_rule
from ..model.plan import KUBERNETES, LOCAL, Host, Stack, Workload
from ..parsers import expected_metrics
from .experiment.clients import obstacle
from .inventory.hosts import Inventory


def check_stack(
    hosts: Mapping[str, Host], inventory: Inventory, workload: Workload, stack: Stack, entry: ConfigValue
) -> None:
    """What holds for all workloads that have the same stacks."""
    for name in stack.targets:
        _check_boot(hosts[name], hosts[hosts[name].lease_host], workload, stack, entry)
        _check_target(hosts, inventory, hosts[name], workload, stack, entry)
    if stack.runtime == KUBERNETES and stack.network not in (None, "host"):
        _check_pod_network(inventory, workload, stack, entry)


def check_fit(
    hosts: Mapping[str, Host], inventory: Inventory, workload: Workload, stack: Stack, entry: ConfigValue
) -> None:
    """What depends on the workload's parameters."""
    if stack.instances > 1:
        _check_totals(workload, entry)
    if stack.instances > 1 and workload.server_on and workload.ports:
        if not isinstance(workload.parameters.get("port"), int):
            entry.fail(f"'{workload.name}' cannot run as several instances: its role has no parameter `port`.")
        last = min(int(port.partition("/")[0]) for port in workload.ports) + workload.port_span * stack.instances - 1
        if last > 65535:
            entry.fail(f"{stack.instances} instances of '{workload.name}' need ports up to {last}. Lower `port`.")
    for name, count in Counter(stack.instance_targets).items():
        if stack.storage == "claim" and (files := count * stack.disk_for(workload)) > inventory.cluster.claim_size:
            entry.fail(f"'{workload.name}' needs {approximate_size(files)}, which is above kubernetes_claim_size.")
        if not (guest := hosts[name].guest):
            continue
        data_set = workload.data.size if workload.data else 0
        disk_size = guest.disk_size if inventory.has_disk_size(name) else None
        sizes = {
            # Several instances may overcommit a guest: to see what that costs can be the point.
            "guest_memory": (stack.memory_for(workload), guest.memory),
            "guest_disk_size": (count * stack.disk_for(workload) + data_set, disk_size),
        }
        for variable, (needed, size) in sizes.items():
            if size and needed > size:
                entry.fail(
                    f"'{workload.name}' needs {approximate_size(needed)} on {name}, "
                    f"whose {variable} is {approximate_size(size)}."
                )


def _check_totals(workload: Workload, entry: ConfigValue) -> None:
    if not workload.parser or workload.combine:
        return
    if unknown := without_rule(expected_metrics(workload.parser, workload.parser_options), workload.headline):
        entry.fail(f"'{workload.name}' runs as several instances. {question(unknown)}")


def _check_pod_network(inventory: Inventory, workload: Workload, stack: Stack, entry: ConfigValue) -> None:
    if workload.times_start:
        entry.fail(f"'{workload.name}' waits at the pod's address before the pod starts, so it needs network: host.")
    if stack.remote_client and stack.remote_client not in inventory.nodes:
        entry.fail(
            f"{stack.remote_client} is no node, and so outside the pods' network. "
            "Use network: host, a node as the client, or `placement`."
        )
    if stack.network == "service" and workload.server_on != "target" and not stack.placement:
        remedy = "Give it a `placement`, or use" if workload.server_on else "Use"
        entry.fail(f"'{workload.name}' has no server in a pod for a Service. {remedy} network: pod or host.")


def _check_boot(target: Host, parent_host: Host, workload: Workload, stack: Stack, entry: ConfigValue) -> None:
    if workload.boots(target) and parent_host.is_appliance:
        entry.fail(
            f"'{workload.name}' times the boot of {target.name} from its host, and {parent_host.name} is no Linux."
        )
    if workload.boots(target) and not target.guest:
        entry.fail(f"'{workload.name}' would restart {target.name}, which the lab did not make.")
    if workload.boots(target) and (stack.instances > 1 or stack.spread):
        entry.fail(f"'{workload.name}' starts one guest at a time, so it takes no `instances` and no `spread`.")


def _check_target(
    hosts: Mapping[str, Host], inventory: Inventory, target: Host, workload: Workload, stack: Stack, entry: ConfigValue
) -> None:
    if stack.storage_driver and not target.has_private_docker:
        entry.fail(f"storage_driver needs a private daemon, and {target.name} is not in lab_local.")
    if stack.storage_driver and stack.network not in (None, "host"):
        entry.fail(f"a daemon with its own storage_driver has only network: host, and '{workload.name}' needs one.")
    if stack.network == "macvlan":
        if not (target.macvlan_parent and target.macvlan_address):
            entry.fail(f"macvlan needs layercost_macvlan_parent and layercost_macvlan_address on {target.name}.")
        if target.macvlan_address.partition("/")[0] == target.address:
            entry.fail(
                f"the layercost_macvlan_address of {target.name} is the host's own. The container needs a free one."
            )
        if workload.server_on and not stack.remote_client:
            entry.fail("macvlan needs a remote client: a host cannot reach its own macvlan containers.")
        if stack.instance_targets.count(target.name) > 1:
            entry.fail(f"macvlan has one address on {target.name}, and so room for one instance.")
    if stack.network == "nat" and workload.server_on == "peer" and stack.client == LOCAL:
        entry.fail(
            f"in '{workload.name}' the container would call its own host, which passes no NAT. "
            "Give it a remote client, or network: host."
        )
    if stack.remote_client and (cause := obstacle(target.name, stack.remote_client, inventory)):
        entry.fail(f"{stack.remote_client} cannot reach {target.name}: {cause}")
    if workload.server_on:
        server = target if workload.server_on == "target" else hosts[stack.remote_client or target.name]
        if ipaddress.ip_address(server.address or "").is_loopback and (stack.remote_client or stack.network == "nat"):
            entry.fail(
                f"{server.name} has the loopback address {server.address}, which neither NAT nor another host reaches. "
                "Set its layercost_lab_address."
            )
