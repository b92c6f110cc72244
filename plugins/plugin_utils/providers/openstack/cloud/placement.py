"""Checks where Nova has put the guests, by their hostId.

That is the same for all servers of one project on one compute node, and any user may read it. A server group or a hint
only asks for a placement, and an operator may move a server at any time.
"""

from __future__ import annotations

from typing import Any

from ....common.errors import LabError
from .context import CloudContext

# The key, in a server's metadata, of the hostId that it had when it was made.
FIRST_NODE = "layercost_host_id"


def other_hosts_guests(context: CloudContext) -> list[Any]:
    """Return the project's servers that the lab made for other hosts in lab_openstack."""
    return [server for server in context.servers if context.host_of(server) not in (None, context.place.host)]


def was_moved(server: Any) -> bool:
    """Whether a server has left the compute node on which it was made."""
    return bool(server.metadata.get(FIRST_NODE, server.host_id) != server.host_id)


def misplacement(context: CloudContext, server: Any) -> str | None:
    """Return why one of the host's servers is not where the inventory says, with the remedy, or None if it is."""
    place = context.place
    if not server.host_id:
        return f"Nova reports no hostId for {server.name}, so nothing shows where it runs."
    if was_moved(server):
        return f"The cloud has moved {server.name} to another compute node. Run the playbook provision."
    if context.node_id and server.host_id != context.node_id:
        return f"{server.name} is not on the compute node {place.node}, by its hostId. Check host_openstack_node."
    for other in context.guests.values():
        if other.host_id and other.host_id != server.host_id and not was_moved(other):
            return (
                f"{server.name} and {other.name} are on different compute nodes, although both are guests of "
                f"{place.host}. Run the playbook teardown, and then provision."
            )
    for other in other_hosts_guests(context):
        if other.host_id == server.host_id:
            return (
                f"{server.name} shares a compute node with {other.name}, a guest of {context.host_of(other)}, and "
                "each would disturb the other. Run the playbook teardown and try again, or give the hosts different "
                "values of host_openstack_zone or host_openstack_node."
            )
    return None


def check_in_place(context: CloudContext, server: Any) -> None:
    """Raise LabError unless one of the host's servers is where the inventory says."""
    if cause := misplacement(context, server):
        raise LabError(cause)
