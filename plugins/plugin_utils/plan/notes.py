"""The plan's notes: warnings about what is allowed, but is probably not what the experiment's author wants."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..common.prose import listed
from ..common.units import approximate_duration, approximate_size
from ..model import flags
from ..model.flags import Flag
from ..model.plan import Host, Series, Workload
from ..providers import provider_specs
from .experiment.stacks import RequestedStack, ignored_fields
from .inventory.guests import system_of
from .inventory.hosts import Inventory

# For each axis, the parameter that makes a workload of the benchmark `command` use it.
_COMMAND_SETTINGS = {"storage": "uses_storage", "storage_driver": "uses_storage", "network": "uses_network"}


def notes(
    requests: Sequence[RequestedStack],
    workloads: Sequence[Workload],
    series: Sequence[Series],
    hosts: Mapping[str, Host],
    inventory: Inventory,
) -> list[str]:
    """Return the plan's notes, except those on unused axes and on stacks that were left out."""
    by_name = {workload.name: workload for workload in workloads}
    return [
        *_entries_that_run_nothing(requests, workloads),
        *_short_time_limits(workloads),
        *_low_memory_limits(series, by_name),
        *_unused_clients(series, inventory),
        *_ended_systems(hosts),
    ]


def unused_axes(requests: Sequence[RequestedStack], workloads: Sequence[Workload]) -> Iterator[Flag]:
    """Yield a flag for each axis that an entry of `stacks` sets, and that none of its workloads uses."""
    by_entry: dict[str, list[RequestedStack]] = {}
    for request in requests:
        by_entry.setdefault(request.entry.place, []).append(request)
    for place, entry_requests in by_entry.items():
        running = [workload for workload in workloads if entry_requests[0].runs(workload)]
        if not running:
            continue
        for axis in ignored_fields(running[0]):
            if axis not in entry_requests[0].entry.fields() or not all(
                axis in ignored_fields(workload) for workload in running
            ):
                continue
            values = list(dict.fromkeys(filter(None, (getattr(request.stack, axis) for request in entry_requests))))
            setting = _COMMAND_SETTINGS.get(axis)
            # A single client or placement is no attempt to compare any, so it is not flagged.
            if len(values) > 1 or (values and setting):
                result = "its variants run as one stack" if len(values) > 1 else "it is ignored"
                detail = f"No workload uses the axis {axis} ({', '.join(values)}), so {result}."
                if setting:
                    detail += f" A workload of the benchmark `command` uses it with {setting}: true."
                yield flags.UNUSED_AXIS.about(place, detail)


def missing_files(hosts: Mapping[str, Host], inventory: Inventory) -> Iterator[str]:
    """Yield a note for each file of the controller's that guests boot from, and that is not there.

    It is no error, since guests that exist are measured without it. It is not stored, since it may come at any time.
    """
    guests_by_file: dict[tuple[str, str], list[str]] = {}
    for name, host in hosts.items():
        for variable in ("guest_image", "guest_kernel", "guest_initrd", "guest_checksum") if host.guest else ():
            path = str(inventory.variables(name).setting(variable).value)
            if path.startswith("/") and not os.path.isfile(path):  # noqa: PTH113
                guests_by_file.setdefault((variable, path), []).append(name)
    for (variable, path), names in guests_by_file.items():
        yield f"{listed(names)} CANNOT BE MADE: the {variable} {path} does not exist on the controller."


def _ended_systems(hosts: Mapping[str, Host]) -> Iterator[str]:
    """Yield a note for each guest system that is no longer maintained, with the guests that have it."""
    by_note: dict[str, list[str]] = {}
    for name, host in hosts.items():
        if host.guest and (ended := system_of(host.guest).ended):
            by_note.setdefault(ended, []).append(name)
    for ended, names in by_note.items():
        yield f"{listed(names)}: {ended}"


def _unused_clients(series: Iterable[Series], inventory: Inventory) -> Iterator[str]:
    """Yield a note for each machine whose clients are in a namespace although the lab has others, because of NAT."""
    if not inventory.clients:
        return
    for machine in dict.fromkeys(one.machine for one in series if one.fields.has_namespace_client):
        if guests := inventory.nat_guests_by_machine.get(machine):
            provider = provider_specs()[guests[0].guest_or_fail.hypervisor]
            yield (
                f"Clients on {machine} run in a namespace there, and cross no physical NIC. "
                f"{provider.remote_client_remedy(guests[0].lease_host)} for a client of lab_clients."
            )


def _entries_that_run_nothing(requests: Iterable[RequestedStack], workloads: Sequence[Workload]) -> Iterator[str]:
    """Yield a note for each entry of `stacks` that runs no workload."""
    for place, request in {request.entry.place: request for request in requests}.items():
        if not any(map(request.runs, workloads)):
            named = " of those names" if request.workloads else ""
            yield f"{place} runs nothing: no workload{named} is in its suites."


def _short_time_limits(workloads: Iterable[Workload]) -> Iterator[str]:
    for workload in workloads:
        if workload.time_limit <= workload.seconds:
            yield f"'{workload.name}' takes about {approximate_duration(workload.seconds)}, so time_limit may end it."


def _low_memory_limits(series: Iterable[Series], workloads: Mapping[str, Workload]) -> Iterator[str]:
    for one in series:
        needed = one.fields.memory_for(workloads[one.workload])
        if one.fields.memory and one.fields.memory < needed:
            yield f"'{one.workload}' needs about {approximate_size(needed)}, above the memory limit of {one.stack}."
