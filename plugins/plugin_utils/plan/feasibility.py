"""Whether a workload can run on a stack at all."""

from __future__ import annotations

import ipaddress
from collections import Counter
from collections.abc import Mapping

from ..common.units import approximate_size
from ..config.value import ConfigValue
from ..model.combining import question, without_rule
from ..model.plan import LOCAL, Host, Stack, Workload
from ..parsers import expected_metrics
from ..providers import has_shell
from ..runtimes import runtime_specs
from .experiment.clients import check_client, unreachable_reason
from .inventory.hosts import Inventory


def check_stack(
    hosts: Mapping[str, Host], inventory: Inventory, workload: Workload, stack: Stack, entry: ConfigValue
) -> None:
    """Fail at `entry` if a stack cannot run a workload, for a reason that does not depend on its parameters.

    The result is the same for all workloads that have the same stacks, so checking one of them is enough.
    """
    check_client(stack, inventory, entry)
    runtime_specs()[stack.runtime].check_stack(stack, workload, hosts, entry)
    for name in stack.targets:
        _check_boot(hosts[name], hosts[hosts[name].lease_host], workload, stack, entry)
        _check_target(hosts, inventory, hosts[name], workload, stack, entry)


def check_fit(
    hosts: Mapping[str, Host], inventory: Inventory, workload: Workload, stack: Stack, entry: ConfigValue
) -> None:
    """Fail at `entry` if a workload's parameters do not fit a stack: its ports, its memory or its disk."""
    if stack.instances > 1:
        _check_totals(workload, entry)
    if stack.instances > 1 and workload.server_on and workload.ports:
        if not isinstance(workload.parameters.get("port"), int):
            entry.fail(f"'{workload.name}' cannot run as several instances: its role has no parameter `port`.")
        last = min(int(port.partition("/")[0]) for port in workload.ports) + workload.port_span * stack.instances - 1
        if last > 65535:
            entry.fail(f"{stack.instances} instances of '{workload.name}' need ports up to {last}. Lower `port`.")
    runtime = runtime_specs()[stack.runtime]
    runtime.check_size(stack, workload, inventory.cluster if runtime.uses_cluster else None, entry)
    for name, count in Counter(stack.instance_targets).items():
        if not (guest := hosts[name].guest):
            continue
        data_set = workload.data.size if workload.data else 0
        disk_size = guest.disk_size if inventory.has_disk_size(name) else None
        sizes = {
            # The memory is that of one instance. Several may overcommit a guest, since an experiment may measure just
            # that.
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
    """Fail if it is unknown how to combine the values that several instances have for one of the metrics."""
    if not workload.parser or workload.combine:
        return
    if unknown := without_rule(expected_metrics(workload.parser, workload.parser_options), workload.headline):
        entry.fail(f"'{workload.name}' runs as several instances. {question(unknown)}")


def _check_boot(target: Host, parent_host: Host, workload: Workload, stack: Stack, entry: ConfigValue) -> None:
    """Fail if the workload times the boot of a guest, and that is not possible on this target."""
    if workload.boots(target) and not has_shell(parent_host):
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
    """Fail if the stack's network cannot work on one of its targets, or the client cannot reach the server."""
    if stack.network == "macvlan":
        if not (target.macvlan_parent and target.macvlan_address):
            entry.fail(f"macvlan needs layercost_macvlan_parent and layercost_macvlan_address on {target.name}.")
        if target.macvlan_address.partition("/")[0] == target.address:
            entry.fail(
                f"the layercost_macvlan_address of {target.name} is the host's own. The container needs a free one."
            )
        if workload.server_on and (stack.has_namespace_client or not stack.remote_client):
            entry.fail("macvlan needs a remote client: a host cannot reach its own macvlan containers.")
        if stack.instance_targets.count(target.name) > 1:
            entry.fail(f"macvlan has one address on {target.name}, and so room for one instance.")
    if stack.network == "nat" and workload.server_on == "peer" and stack.client == LOCAL:
        entry.fail(
            f"in '{workload.name}' the container would call its own host, which passes no NAT. "
            "Give it a remote client, or network: host."
        )
    if stack.remote_client and (cause := unreachable_reason(target.name, stack.remote_client, inventory)):
        entry.fail(f"{stack.remote_client} cannot reach {target.name}: {cause}")
    if workload.server_on == "target" or (workload.server_on and not stack.has_namespace_client):
        server = target if workload.server_on == "target" else hosts[stack.remote_client or target.name]
        if ipaddress.ip_address(server.address or "").is_loopback and (stack.remote_client or stack.network == "nat"):
            entry.fail(
                f"{server.name} has the loopback address {server.address}, which no client outside it reaches. "
                "Set its layercost_lab_address."
            )
