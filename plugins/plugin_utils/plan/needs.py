"""What a plan needs of each host: what to provision, and the memory, disk and time that it takes."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..model.needs import HostNeeds, include
from ..model.plan import DataSet, Host, Plan, Series, guests_on
from ..providers import has_shell
from ..runtimes import runtime_specs

# Rough allowances, for estimates only.
SERVER_START_SECONDS = 0.2
ENGINE_SECONDS = 0.05
QUIET_CHECK_SECONDS = 0.1
# The time to restart a machine's guests, and to reboot it into another stage and check its hosts again.
GUEST_RESTART_SECONDS = 45
REBOOT_SECONDS = 300
COPY_BYTES_PER_SECOND = 300e6


def needs_by_host(plan: Plan) -> dict[str, HostNeeds]:
    """Return what the plan's trials need of each host, by the host's name."""
    needs = {name: HostNeeds() for name in plan.hosts}
    for host in plan.hosts.values():
        is_users_guest = host.lease_host != host.name and not host.guest
        if is_users_guest:
            needs[host.lease_host].guests += 1
        # A cloud's compute node does not know its guests for the lab's either.
        if host.guest and plan.monitored_host(host).name != host.lease_host:
            needs[plan.monitored_host(host).name].guests += 1
    for series in plan.series:
        workload = plan.workload(series)
        stack = series.fields
        hosts = plan.hosts_of(series)
        for host in hosts:
            include(needs[host.name].together, sorted(guest.name for guest in guests_on(host.name, hosts)))
            if not has_shell(host):
                continue
            include(needs[host.name].toolboxes, workload.toolbox)
            if workload.image:
                needs[host.name].images[workload.toolbox] = workload.image
            if host.name in (*stack.targets, stack.remote_client):
                needs[host.name].files |= {sha: str(workload.parameters[key]) for key, sha in workload.files.items()}
        for name, count in Counter(stack.instance_targets).items():
            target = needs[name]
            target.has_remote_client |= bool(stack.remote_client)
            target.memory = max(target.memory, count * stack.memory_for(workload))
            target.instance_memory = max(target.instance_memory, stack.memory_for(workload))
            target.data = max(target.data, count * stack.disk_for(workload))
            for cached in (name, plan.hosts[name].lease_host):
                needs[cached].drops_caches |= workload.drop_caches
        if stack.has_namespace_client:
            needs[stack.peer.target].has_client_namespace = True
        runtime_specs()[stack.runtime].add_needs(needs, plan, series)
    for name, host_needs in needs.items():
        # The guests that are nodes of the cluster are provisioned side by side.
        include(
            host_needs.together, sorted(guest.name for guest in plan.guests_of(name) if _is_node(needs[guest.name]))
        )
    for name, uses in _data_set_uses(plan).items():
        needs[name].data_sets = list(dict.fromkeys(data.key for data in uses))
        needs[name].loaded = _most_at_once(uses)
    return needs


def _is_node(needs: HostNeeds) -> bool:
    return any(runtime_specs()[name].uses_cluster for name in needs.runtimes)


def _data_set_uses(plan: Plan) -> dict[str, list[DataSet]]:
    """Return, by target, the data set of each series that has one, in the order of the workloads."""
    uses: dict[str, list[DataSet]] = {}
    for series in plan.series:
        if data := plan.workload(series).data:
            for name in set(series.fields.instance_targets):
                uses.setdefault(name, []).append(data)
    return uses


def _most_at_once(uses: list[DataSet]) -> int:
    """Return the most bytes that data sets take at one time, if each stays from its first use to its last."""
    last = {data.key: position for position, data in enumerate(uses)}
    present: dict[str, int] = {}
    most = 0
    for position, data in enumerate(uses):
        present[data.key] = data.size
        most = max(most, sum(present.values()))
        if last[data.key] == position:
            del present[data.key]
    return most


def lab_links(plan: Plan, host: Host) -> dict[str, Any]:
    """Return what a host in the local lab needs for guests: its own guests' addresses, and routes to other hosts'."""
    routed = (other for other in plan.hosts.values() if other.hypervisor and other.hypervisor.network == "routed")
    return {
        "guest_addresses": [guest.address for guest in plan.guests_of(host.name)],
        "routes": [
            {"subnet": other.hypervisor_or_fail.subnet, "via": other.address}
            for other in routed
            if other.netns and other.name != host.name and plan.guests_of(other.name)
        ],
    }


def estimated_seconds(plan: Plan, series: Series) -> float:
    """Return a rough estimate of the seconds that one trial takes, on hardware of which nothing is known."""
    workload = plan.workload(series)
    container = runtime_specs()[series.fields.runtime].seconds_to_start(series.fields)
    server = SERVER_START_SECONDS if workload.server_on else 0
    copies = series.fields.instances * workload.data.size / COPY_BYTES_PER_SECOND if workload.data else 0
    check = QUIET_CHECK_SECONDS if plan.monitors and not series.takes_turns else 0
    return workload.seconds + container + server + copies + ENGINE_SECONDS + check


def estimated_run_seconds(plan: Plan) -> float:
    """Return a rough estimate of the seconds that the whole run takes.

    Machines work in parallel, so the busiest one decides. A machine is also busy while it is another's client.
    """
    busy: dict[str, float] = {}
    for series in plan.series:
        for machine in {host.machine for host in plan.hosts_of(series)}:
            busy[machine] = busy.get(machine, 0) + plan.rounds * estimated_seconds(plan, series)
    for name, uses in _data_set_uses(plan).items():
        machine = plan.hosts[name].machine
        loads = 1 if plan.keeps_data_set else plan.boots_on(machine)
        busy[machine] += loads * sum({data.key: data.seconds for data in uses}.values())
    for machine in plan.machines:
        busy[machine] += (plan.boots_on(machine) - 1) * estimated_boot_seconds(plan, machine)
    return max(busy.values())


def estimated_boot_seconds(plan: Plan, machine: str) -> float:
    """Return a rough estimate of the seconds that each further boot adds to a machine's run."""
    if machine in plan.alternating:
        return REBOOT_SECONDS * len(plan.alternating[machine])
    return GUEST_RESTART_SECONDS if plan.boots_on(machine) > 1 else 0
