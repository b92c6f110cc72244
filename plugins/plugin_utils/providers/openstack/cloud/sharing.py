"""Checks what the hosts in lab_openstack share: a project's quota, and a cloud's compute nodes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TypedDict

from ....model.problems import Problem
from . import sdk
from .context import CloudContext


class PlannedHost(TypedDict):
    """A host in lab_openstack, with the settings of each guest that the experiment needs on it."""

    host: str
    cloud: str
    node: str | None
    guests: list[dict[str, Any]]


def find_shared_problems(context: CloudContext, desired: str) -> None:
    """Put this host's problems with the others into the reply's file `problems`. `desired` lists all, as JSON."""
    planned: list[PlannedHost] = json.loads(desired)
    own_endpoint = context.connection.compute.get_endpoint()
    of_project: list[dict[str, Any]] = []
    problems: list[Problem] = []
    for other in planned:
        connection = sdk.connect(other["cloud"])
        # Nova's address may end with the project's id.
        endpoint = connection.compute.get_endpoint().replace(connection.current_project_id, context.project)
        if endpoint != own_endpoint:
            continue
        if connection.current_project_id == context.project:
            of_project += other["guests"]
        else:
            problems += _problems_across_projects(context, other)
    problems += _quota_problems(context, of_project)
    context.reply.files["problems"] = json.dumps(list(map(asdict, problems))).encode()


def _problems_across_projects(context: CloudContext, other: PlannedHost) -> Iterator[Problem]:
    """Yield a problem if this host might share a node with a host of another project. hostIds differ by project."""
    place = context.place
    if not (place.node and other["node"]) or place.node == other["node"]:
        cause = f"{other['host']} is in another project, so nothing shows that its guests are on another compute node."
        remedy = "Use one project, or give both different values of host_openstack_node."
        yield Problem(place.host, "virtualization", cause, remedy)


def _quota_problems(context: CloudContext, guests: list[dict[str, Any]]) -> Iterator[Problem]:
    """Yield a problem if the project's quota has no room for these guests. What the present ones use counts as free."""
    answer = context.connection.compute.get("/limits")
    sdk.errors.raise_from_response(answer)
    limits = answer.json()["limits"]["absolute"]
    domains = {guest["domain"] for guest in guests}
    present = [server.flavor for server in context.servers if context.host_of(server) and server.name in domains]
    mebibytes = sum(guest["memory"] >> 20 for guest in guests)
    more = (
        ("Instances", "Instances", "servers", len(guests) - len(present)),
        ("Cores", "Cores", "CPUs", sum(guest["cpus"] for guest in guests) - sum(one.vcpus for one in present)),
        ("RAMSize", "RAM", "MiB of memory", mebibytes - sum(one.ram for one in present)),
    )
    lacking = []
    for limit_key, used_key, unit, needed in more:
        limit, used = limits[f"maxTotal{limit_key}"], limits[f"total{used_key}Used"]
        if needed > 0 and 0 <= limit < used + needed:
            lacking.append(f"{needed} more {unit}, with {used} of {limit} in use")
    if lacking:
        cause = f"The guests would exceed the project's quota: they need {'; '.join(lacking)}."
        yield Problem(context.place.host, "limit", cause, "Make them fewer or smaller, or ask for a larger quota.")
