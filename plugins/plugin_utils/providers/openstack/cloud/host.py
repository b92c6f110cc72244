"""The calls of the role host_openstack that concern the host as a whole."""

from __future__ import annotations

import json

from ....common.errors import LabError
from ....common.prose import listed
from . import firewall, marks, requirements
from .context import CloudContext
from .sdk import attempt_to


def check_host(context: CloudContext) -> None:
    """Check the network and the place. The fact `wanted` gets, as JSON, what the role is to make."""
    place = context.place
    network = requirements.network_of(context)
    requirements.check_security_group(context)
    requirements.check_place(context)
    name = marks.security_group_name(place.host)
    wanted = {
        "network": network.id,
        "security_group": {"name": name, "description": context.mark(name), "rules": firewall.rules(context)},
        "server_group": {"name": marks.server_group_name(place.host, place.policy), "policy": place.policy},
        "mark_prefix": context.mark(""),
        "pod_subnets": place.pod_subnets,
    }
    context.reply.facts["wanted"] = json.dumps(wanted)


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
        for group in connection.compute.server_groups()
        if group.name in names and not group.member_ids
    ]
    removals += [(connection.image.delete_image, image) for image in context.records.images()]
    for delete, resource in removals:
        context.mark_changed(resource.name)
        if not context.is_check:
            with attempt_to(f"delete {resource.name}"):
                delete(resource)
