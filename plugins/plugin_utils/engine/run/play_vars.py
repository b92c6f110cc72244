"""The variable `experiment_plan`, which tells the playbooks what they need to know of a plan and its run.

The plan itself is never passed to Ansible.
"""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from ...config.roles import roles_having
from ...guests.boot import POLL_SECONDS
from ...model.needs import HostNeeds
from ...model.plan import LINUX, Host, Plan
from ...model.run_directory import RunDirectory
from ...plan.needs import lab_links, needs_by_host
from ...providers import has_shell, is_cloud, provider_specs, spec_of
from ...runtimes import runtime_specs
from .scheduler import PASSES_PER_LOOP

# More passes of Ansible's loop than any attempt takes for each of its targets, so that the loops never run out before
# the trials do.
PASSES_PER_ATTEMPT = 30


def play_vars(plan: Plan, run: RunDirectory | None) -> dict[str, Any]:
    """Return the variables for one stage's plays. `plan` is the part of the plan that runs in this stage.

    These keys list the hosts that each part of provisioning works on: `existing` are those that the lab does not make,
    `guests` those that it makes, `nodes` those of the cluster, and `hypervisors` the guests' hosts.
    """
    hosts = {name: _host_vars(plan, plan.hosts[name], needs) for name, needs in needs_by_host(plan).items()}
    guests = [name for name, host in plan.hosts.items() if host.guest]
    hypervisors = list(dict.fromkeys(plan.hosts[name].lease_host for name in guests))
    subjects = {
        "existing": [name for name in plan.hosts if name not in guests],
        "guests": guests,
        "nodes": [name for name, host in hosts.items() if host["cluster_roles"]],
        "hypervisors": hypervisors,
    }
    variables: dict[str, Any] = {"hosts": hosts, **subjects}
    if run:
        variables["run"] = _run_vars(run, plan) | {"guests": guests, "hypervisors": hypervisors}
    return variables


def hosts_in_order(plan: Plan) -> list[str]:
    """Return the plan's hosts in the order of their provisioning, in which a provider may put some guests last."""

    def comes_last(name: str) -> bool:
        host = plan.hosts[name]
        if not host.guest:
            return False
        return provider_specs()[host.guest.hypervisor].makes_guests_last(plan.hosts[host.lease_host])

    return sorted(plan.hosts, key=comes_last)


def _host_vars(plan: Plan, host: Host, needs: HostNeeds) -> dict[str, Any]:
    """Return a host's entry in `experiment_plan.hosts`: its settings, its needs, and the roles that provide those."""
    monitor = plan.monitors.get(host.name)
    runtimes = [spec for name, spec in runtime_specs().items() if name in needs.runtimes]
    # These are installed on the host alone. The others make it a node of a cluster.
    host_runtimes = [spec for spec in runtimes if not spec.uses_cluster]
    provider = spec_of(host) if plan.guests_of(host.name) else None
    provider_roles = [provider.role] if provider else []
    boots_plain_linux = provider is None or provider.boot.stage == LINUX
    return {
        **asdict(host),
        **asdict(needs),
        **lab_links(plan, host),
        "in_local_lab": host.in_local_lab,
        "has_shell": has_shell(host),
        "parent_has_shell": has_shell(plan.hosts[host.lease_host]),
        "is_cloud": is_cloud(host),
        "has_meter": bool(monitor and (monitor.meter or monitor.bmc)),
        # Only plain Linux is tuned, and only on the host that keeps its machine's lease.
        "is_tunable": host.lease_host == host.name and has_shell(host) and boots_plain_linux,
        "provider_roles": provider_roles,
        "check_roles": roles_having("lab_check", provider_roles),
        "install_roles": roles_having("lab_install", (spec.role for spec in host_runtimes)),
        "runtime_roles": roles_having("lab_present", (spec.role for spec in host_runtimes)),
        "runtime_packages": sorted({package for spec in host_runtimes for package in spec.debian_packages(needs)}),
        "cluster_roles": [spec.role for spec in runtimes if spec.uses_cluster],
        # A guest's checkpoint is taken before it joins a cluster.
        "checkpoint_runtimes": {spec.name: asdict(needs.runtimes[spec.name]) for spec in host_runtimes},
    }


def _run_vars(run: RunDirectory, plan: Plan) -> dict[str, Any]:
    """Return `experiment_plan.run`. Its `loops` is how many of Ansible's loops are enough for all of the trials."""
    targets = sum(len(series.fields.targets) for series in plan.series)
    passes = targets * plan.most_rounds * (plan.retries + 1) * PASSES_PER_ATTEMPT
    for host in plan.hosts.values():
        if host.guest and host.machine in plan.machines:
            # While a guest boots, it and its host are each asked once in every poll.
            restarts = plan.boot_of_round(host.machine, plan.most_rounds) - 1
            passes += restarts * 2 * math.ceil(host.guest.boot_timeout / POLL_SECONDS)
    return {
        "path": str(run.path),
        "hosts": list(plan.hosts),
        "targets": list(dict.fromkeys(series.fields.target for series in plan.series)),
        "loops": math.ceil(passes / PASSES_PER_LOOP),
    }
