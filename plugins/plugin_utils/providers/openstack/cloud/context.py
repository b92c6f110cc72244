"""What the calls of one request share: the connection, and what the project holds of the lab."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....common.errors import LabError
from ...api.context import ApiContext
from . import marks
from .records import GlanceRecords


@dataclass(frozen=True)
class CloudPlace:
    """Where the guests of one host in lab_openstack go. ../spec.py reads these from the inventory."""

    # The host's name in the inventory.
    host: str
    cloud: str
    network: str
    flavors: list[str]
    zone: str | None
    node: str | None
    architecture: str
    floating_ips: dict[str, str]
    admit: list[str]
    # The policy of the guests' server group: affinity or anti-affinity.
    policy: str
    # The addresses at which the controller reaches the guests.
    guest_routes: list[str]
    # What the security group admits besides: the addresses or names of the inventory's hosts, and the pods' subnets.
    lab_addresses: list[str]
    pod_subnets: list[str]


class CloudContext(ApiContext):
    """One request's view of the project. openstacksdk follows each list's links to its last page."""

    records: GlanceRecords

    def __init__(self, connection: Any, place: CloudPlace, variables: Mapping[str, str]) -> None:
        super().__init__(GlanceRecords(connection, place.host), variables)
        self.connection = connection
        self.place = place
        self.project: str = connection.current_project_id

    def mark(self, name: str) -> str:
        """Return the mark for one of this host's resources."""
        return marks.mark(self.place.host, name)

    @cached_property
    def servers(self) -> list[Any]:
        """All servers of the project, as they were when the request first asked."""
        return list(self.connection.compute.servers())

    @cached_property
    def guests(self) -> dict[str, Any]:
        """This host's servers by their domains. A call that changes one puts its new state here."""
        self.check_owner()
        return {server.name: server for server in self.servers if self.host_of(server) == self.place.host}

    def check_owner(self) -> None:
        """Raise LabError if another user has guests for a host of the same name. Those have the same marks."""
        for server in self.servers:
            if self.host_of(server) == self.place.host and server.user_id != self.connection.current_user_id:
                raise LabError(
                    f"Another user of the project has made {server.name}, for a host that is also called "
                    f"{self.place.host}. Rename yours in lab_openstack, or run `teardown` with that user's login."
                )

    def guest(self, domain: str) -> Any:
        """Return one of this host's servers. Raises LabError if there is none of that name."""
        if domain not in self.guests:
            raise LabError(f"The guest {domain} does not exist. Run the playbook provision.")
        return self.guests[domain]

    def host_of(self, server: Any) -> str | None:
        """Return the inventory host for which the lab made a server, or None if it is not the lab's."""
        return marks.host_of(server.metadata.get(marks.KEY), server.name)

    def images(self) -> dict[str, list[Any]]:
        """Return the images of this host's guests by their domains, each list from the oldest to the newest."""
        found: dict[str, list[Any]] = {}
        for image in sorted(self.connection.image.images(owner=self.project), key=lambda image: image.created_at):
            domain, separator, __ = (image.name or "").partition(marks.IMAGE_SEPARATOR)
            if separator and (image.properties or {}).get(marks.KEY) == self.mark(image.name):
                found.setdefault(domain, []).append(image)
        return found

    def ports(self) -> list[Any]:
        """Return the ports of this host's guests. Each has its guest's domain as its name."""
        ports = self.connection.network.ports(project_id=self.project)
        return [port for port in ports if port.description == self.mark(port.name)]

    @property
    def node_id(self) -> str | None:
        """The hostId that Nova reports for this project's servers on the named compute node, if one is named."""
        if not self.place.node:
            return None
        return hashlib.sha224((self.project + self.place.node).encode()).hexdigest()
