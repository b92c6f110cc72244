# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Routes from a lab host to the subnets behind another."""

from __future__ import annotations

import json
from ipaddress import IPv4Address, IPv4Interface, IPv4Network

from .._common.host import HostError
from .._common.namespaces import Namespace

# The routing protocol number that marks a route as the lab's. No routing daemon uses this number.
PROTOCOL = "214"


def parse_routes(routes: list[dict[str, str]], address: IPv4Interface) -> dict[IPv4Network, IPv4Address]:
    """Check the routes of the host at `address`, and return the gateway of each subnet.

    A route through the host itself is dropped, so all hosts can be given the same list.
    """
    gateways: dict[IPv4Network, IPv4Address] = {}
    for route in routes:
        try:
            subnet = IPv4Network(route["subnet"])
            via = IPv4Address(route["via"])
        except ValueError as error:
            raise HostError(f"A route needs an IPv4 subnet and the address of a lab host: {error}.") from error
        if via not in address.network:
            raise HostError(f"The route to {subnet} leads through {via}, which is not in the lab's {address.network}.")
        if subnet.overlaps(address.network):
            raise HostError(f"The route to {subnet} overlaps the lab's own {address.network}.")
        if gateways.setdefault(subnet, via) != via:
            raise HostError(f"{subnet} has two routes, through {gateways[subnet]} and {via}.")
    return {subnet: via for subnet, via in gateways.items() if via != address.ip}


def ensure_routes(member: Namespace, wanted: dict[IPv4Network, IPv4Address]) -> None:
    """Add the wanted routes in a lab host's namespace, and delete the lab's other routes there."""
    listing = json.loads(member.ip("-json", "-4", "route", "show", "proto", PROTOCOL)) if member.exists() else []
    present = {IPv4Network(route["dst"]): IPv4Address(route["gateway"]) for route in listing}
    for subnet, via in present.items():
        if wanted.get(subnet) != via and member.host.will(f"remove the route to {subnet} in {member.name}"):
            member.ip("route", "delete", str(subnet), "proto", PROTOCOL)
    for subnet, via in wanted.items():
        if present.get(subnet) != via and member.host.will(f"route {subnet} through {via} in {member.name}"):
            member.ip("route", "add", str(subnet), "via", str(via), "proto", PROTOCOL)
