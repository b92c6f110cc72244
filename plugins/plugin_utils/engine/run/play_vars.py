"""What the playbooks are told of a plan and its run. The plan itself stays out of Ansible's variables."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from ...model.plan import Host, Plan
from ...model.run_directory import RunDirectory
from ...plan.needs import lab_links, needs_by_host
from .scheduler import VISITS_PER_LOOP

# More than any trial takes for each of its targets, so that the loops never run out before the trials do.
VISITS_PER_ATTEMPT = 30
STANDBY_PLAYS = ("existing", "guests", "nodes", "hypervisors")


def assignment(plan: Plan, run: RunDirectory | None) -> dict[str, Any]:
    hosts = {
        name: asdict(host) | asdict(needs) | lab_links(plan, host) | _kind(plan, host)
        for name, needs in needs_by_host(plan).items()
        for host in [plan.hosts[name]]
    }
    guests = [name for name, host in plan.hosts.items() if host.guest]
    groups = {"guests": guests, "hypervisors": list(dict.fromkeys(plan.hosts[name].lease_host for name in guests))}
    result: dict[str, Any] = {"hosts": hosts, "existing": [name for name in plan.hosts if name not in guests]} | groups
    result["nodes"] = [name for name, host in hosts.items() if host["pods"]]
    result["standby"] = {play: standby(plan, result[play]) for play in STANDBY_PLAYS}
    return result | ({"run": _run(run, plan) | groups} if run else {})


def standby(plan: Plan, hosts: Collection[str]) -> list[str]:
    """A play that loses all of its hosts ends the playbook. So the controller joins it, if other machines have work."""
    others = set(plan.machines) - {plan.hosts[name].machine for name in hosts}
    return ["localhost"] if hosts and others else []


def _kind(plan: Plan, host: Host) -> dict[str, bool]:
    monitor = plan.monitors.get(host.name)
    return {"is_appliance": host.is_appliance, "has_meter": bool(monitor and (monitor.meter or monitor.bmc))}


def _run(run: RunDirectory, plan: Plan) -> dict[str, Any]:
    targets = sum(len(series.fields.targets) for series in plan.series)
    visits = targets * plan.most_rounds * (plan.retries + 1) * VISITS_PER_ATTEMPT
    return {
        "path": str(run.path),
        "hosts": list(plan.hosts),
        "targets": list(dict.fromkeys(series.fields.target for series in plan.series)),
        "loops": math.ceil(visits / VISITS_PER_LOOP),
    }
