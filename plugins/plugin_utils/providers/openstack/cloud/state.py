"""The calls that report the state of a host and its guests. providers/base.py explains the fields of both."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ....model.plan import UNKNOWN
from ...base import GuestState, HostState
from ...rpc import DESCRIBED
from . import placement
from .checkpoint import CONTENTS, checkpoint_among
from .context import CloudContext
from .create import CREATION_HASH, NOTES
from .power import state_of
from .sdk import errors


def inspect(context: CloudContext, *domains: str) -> None:
    """Put the HostState into the reply's file `inspect`, with details of the guests in `domains`."""
    guests, images, ports = context.guests, context.images(), context.ports()
    details = {}
    for domain in guests.keys() & domains:
        port = next((port for port in ports if port.device_id == guests[domain].id), None)
        details[domain] = _guest_state(guests[domain], port, images.get(domain, []))
    microversion = context.connection.compute.get_endpoint_data().max_microversion
    state = HostState(
        architecture=context.place.architecture,
        cpus=[],
        online=[],
        memory=0,
        version=f"OpenStack, compute API {'.'.join(map(str, microversion))}",
        states={domain: state_of(server) for domain, server in guests.items()},
        foreign=sorted(server.name for server in context.servers if context.host_of(server) != context.place.host),
        with_files=sorted({*guests, *images, *(port.name for port in ports)}),
        details=details,
    )
    context.reply.files["inspect"] = json.dumps(asdict(state)).encode()


def _guest_state(server: Any, port: Any, images: list[Any]) -> GuestState:
    """Return a guest's actual settings. `port` is None if the server has lost it."""
    flavor = server.flavor
    settings = {name: server.metadata.get(key) for name, key in NOTES.items()} | {
        # Only the guest itself can tell.
        "accelerator": None,
        "flavor": flavor.original_name,
        "flavor_specs": dict(flavor.extra_specs or {}),
        "cpus": flavor.vcpus,
        "memory": flavor.ram << 20,
        "root_disk_size": flavor.disk << 30,
        "preallocation": UNKNOWN,
        "disk_cache": UNKNOWN,
        "mac": port.mac_address if port else None,
        "address": port.fixed_ips[0]["ip_address"] if port and port.fixed_ips else None,
        "zone": server.availability_zone,
        "host_id": server.host_id,
        "is_in_place": not placement.was_moved(server),
    }
    checkpoint = checkpoint_among(images)
    # A guest in ERROR is made anew.
    creation_hash = None if server.status == "ERROR" else server.metadata.get(CREATION_HASH)
    return GuestState(
        settings=settings,
        device=None,
        is_allocated=False,
        creation_hash=creation_hash,
        # Nothing of a guest can change unless it is made anew.
        definition=creation_hash,
        contents=checkpoint.properties.get(CONTENTS, "") if checkpoint else None,
    )


def describe_host(context: CloudContext) -> None:
    """Put the little that the cloud says of the compute node into the reply's file `host`."""
    described = dict.fromkeys(DESCRIBED) | {
        "os": "OpenStack",
        "architecture": context.place.architecture,
        "hardware": context.place.node,
        "running_foreign": _running_foreign(context),
        "data": dict.fromkeys(("path", "device", "source", "filesystem", "size", "free")),
    }
    context.reply.files["host"] = json.dumps(described).encode()


def _running_foreign(context: CloudContext) -> list[str]:
    """Return the names of the other servers that run on the guests' compute node, as far as the user may see them."""
    nodes = {context.node_id, *(server.host_id for server in context.guests.values())} - {None, ""}
    beside = [server for server in context.servers if server.host_id in nodes]
    if context.place.node:
        with suppress(errors.ForbiddenException):
            of_all_projects = context.connection.compute.servers(all_projects=True, compute_host=context.place.node)
            beside += [server for server in of_all_projects if server.project_id != context.project]
    own = {server.id for server in context.guests.values()}
    return sorted(server.name for server in beside if server.id not in own and state_of(server) == "running")
