"""The calls of the role host_openstack that concern the host as a whole."""

from __future__ import annotations

import json
from importlib import metadata
from types import SimpleNamespace
from typing import Any

from ....common.errors import LabError
from ....common.prose import listed
from . import firewall, marks, requirements
from .context import CloudContext
from .sdk import attempt_to, errors


def check_host(context: CloudContext) -> None:
    """Check the network, the zone and the node. The fact `wanted` gets, as JSON, what the role is to make."""
    place = context.place
    context.check_owner()
    network = requirements.network_of(context)
    requirements.check_security_group(context)
    requirements.check_place(context)
    name = marks.security_group_name(place.host)
    wanted = {
        # The modules of openstack.cloud would search all projects as an admin, and ignore clouds.yaml's interface.
        "project": context.project,
        "interface": context.connection.config.get_interface("network").removesuffix("URL"),
        "network": network.id,
        "security_group": {"name": name, "description": context.mark(name), "rules": firewall.rules(context)},
        "server_group": marks.server_group_name(place.host, place.policy),
        "mark_prefix": context.mark(""),
        "pod_subnets": place.pod_subnets,
    }
    context.reply.facts |= {"wanted": json.dumps(wanted), "sdk_version": metadata.version("openstacksdk")}


def provide_server_group(context: CloudContext) -> None:
    """Make the server group that places the host's guests, if it is missing. The fact `id` gets its id."""
    policy = context.place.policy
    name = marks.server_group_name(context.place.host, policy)
    group = next((group for group in _server_groups(context) if group.name == name), None)
    if group is None:
        context.mark_changed(name)
        if context.is_check:
            return
        group = context.connection.compute.create_server_group(name=name, policy=policy)
    context.reply.facts["id"] = group.id


def _server_groups(context: CloudContext) -> list[Any]:
    """Return the project's server groups. Nova cuts this list into pages with no link to the next."""
    groups: list[Any] = []
    while True:
        answer = context.connection.compute.get(f"/os-server-groups?offset={len(groups)}")
        errors.raise_from_response(answer)
        page = answer.json()["server_groups"]
        if not page:
            return groups
        groups += [SimpleNamespace(**group) for group in page]


def clear_host(context: CloudContext) -> None:
    """Delete the host's groups and records. Raises LabError while it has guests."""
    connection, host = context.connection, context.place.host
    # In check mode, the guests that a teardown would have removed by now are still there.
    if context.guests and not context.is_check:
        raise LabError(f"The project still has the lab's guests {listed(sorted(context.guests))}. Run `teardown`.")
    name = marks.security_group_name(host)
    removals = [
        (connection.network.delete_security_group, group)
        for group in connection.network.security_groups(name=name, project_id=context.project)
        if group.description == context.mark(name)
    ]
    names = [marks.server_group_name(host, policy) for policy in ("affinity", "anti-affinity")]
    # A group with members still serves another host's guests.
    removals += [
        (connection.compute.delete_server_group, group)
        for group in _server_groups(context)
        if group.name in names and not group.members
    ]
    removals += [(context.records.delete_image, image) for image in context.records.images()]
    for delete, resource in removals:
        context.mark_changed(resource.name)
        if not context.is_check:
            with attempt_to(f"delete {resource.name}"):
                delete(resource.id)
