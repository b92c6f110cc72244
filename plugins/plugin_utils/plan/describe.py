"""The plan as text, for the user to read before anything changes."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import fill

from .. import names
from ..quantities import approximate_duration, approximate_size
from .model import Host, Plan, Series
from .needs import DaemonNeeds, HostNeeds, estimated_run_seconds, needs_by_host

WIDTH = 100


def describe(plan: Plan) -> str:
    remarks = ["indicative"] * plan.indicative + ["smoke scale"] * (plan.scale == "smoke")
    lines = [f"Plan for '{plan.name}'" + (f" ({', '.join(remarks)})" if remarks else ""), "", *_stacks(plan)]
    lines += [
        f"Trials: {plan.trial_count}, in {plan.rounds} shuffled round{'s' * (plan.rounds != 1)} of each workload.",
        f"Time:   about {approximate_duration(estimated_run_seconds(plan))}, after provisioning.",
    ]
    for name, needs in needs_by_host(plan).items():
        host = plan.hosts[name]
        memory = f"{approximate_size(needs.memory)} of memory and " if needs.memory >= 1 << 20 else ""
        disk = f"{approximate_size(needs.disk)} of disk"
        lines += ["", f"Host {name}, on machine {host.machine}, needs about {memory}{disk}."]
        lines += [
            fill(f"  - {change}", WIDTH, subsequent_indent="    ", break_on_hyphens=False)
            for change in _changes(host, needs)
        ]
    return "\n".join([*lines, "", "`teardown` removes all of this except packages."])


def _stacks(plan: Plan) -> Iterator[str]:
    """Workloads that share their stacks and baselines share a table."""
    by_workload: dict[str, list[Series]] = {}
    for series in plan.series:
        by_workload.setdefault(series.workload, []).append(series)
    tables: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for workload, group in by_workload.items():
        tables.setdefault(tuple((series.stack, series.baseline) for series in group), []).append(workload)
    width = max(len(series.stack) for series in plan.series)
    for rows, workloads in tables.items():
        yield from workloads
        for stack, baseline in rows:
            yield f"    {stack:<{width}}  {'baseline' if stack == baseline else f'against {baseline}'}"
        yield ""


def _changes(host: Host, needs: HostNeeds) -> Iterator[str]:
    if host.has_private_docker:
        yield f"Makes the network namespace {host.netns}, with {host.address} and no route out."
    if needs.daemons and host.has_private_docker:
        yield "Installs Docker's packages if they are missing, with the system's daemon left off."
    elif needs.daemons:
        yield "Installs and starts Docker, unless an engine is there; installs Python's requests if it is missing."
    yield f"Unpacks the toolbox {', '.join(needs.toolboxes)} in {host.state_dir}/{names.TOOLBOX_DIR}."
    for daemon in needs.daemons:
        if host.has_private_docker:
            driver = f" with the storage driver {daemon.storage_driver}" if daemon.storage_driver else ""
            yield f"Starts a private Docker daemon{driver}, its data in {host.data_dir}."
        yield f"Adds to Docker: {', '.join(_docker_objects(daemon))}."
    yield f"Writes benchmark data in {host.data_dir}/{names.WORK_DIR}, and a lease in {host.lease_dir}."
    if needs.drops_caches and host.allow_disruption:
        yield "Drops the page cache before disk trials."
    elif needs.drops_caches and not host.has_private_docker:
        yield "Drops the page cache before disk trials, unless other containers or VMs run there."


def _docker_objects(daemon: DaemonNeeds) -> Iterator[str]:
    yield "the toolbox's image"
    if "volume" in daemon.storage:
        yield f"volume {names.VOLUME}"
    if "data_container" in daemon.storage:
        yield f"container and volume {names.DATA_CONTAINER}"
    yield from (f"network {names.NETWORKS[network]}" for network in daemon.networks if network in names.NETWORKS)
