"""The rules of the guests' security group, which admits only the lab."""

from __future__ import annotations

import ipaddress
import socket

from ....common.errors import LabError
from ....common.prose import listed
from .context import CloudContext


def controller_addresses(context: CloudContext) -> list[str]:
    """Return the controller's own addresses from which it reaches the guests. Raises LabError if it has no route."""
    addresses = []
    for guest in context.place.guest_routes:
        # Connecting a UDP socket only asks the kernel for a route. No packet is sent.
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            try:
                probe.connect((guest, 22))
            except OSError:
                raise LabError(
                    f"The controller has no route to {guest}. Run it in the guests' network, or give each guest "
                    "one of your floating IPs in host_openstack_floating_ips."
                ) from None
            addresses.append(probe.getsockname()[0])
    return addresses


def rules(context: CloudContext) -> list[dict[str, str]]:
    """Return the rules, for openstack.cloud.security_group. The fact `warning` names the hosts that are left out."""
    place = context.place
    admitted = [*controller_addresses(context), *place.pod_subnets, *place.admit]
    unresolved = []
    for name in place.lab_addresses:
        try:
            admitted.append(socket.gethostbyname(name))
        except (OSError, ValueError):
            unresolved.append(name)
    if unresolved:
        context.reply.facts["warning"] = (
            f"The guests of {place.host} admit no traffic from {listed(unresolved)}, for which no IPv4 address is "
            "known. Set layercost_lab_address there."
        )
    networks = {ipaddress.IPv4Network(address) for address in admitted}
    inward = [{"remote_ip_prefix": str(network)} for network in sorted(networks) if not network.is_loopback]
    # Some guest systems download their container engine.
    outward = [
        {"direction": "egress", "ether_type": "IPv4", "remote_ip_prefix": "0.0.0.0/0"},
        {"direction": "egress", "ether_type": "IPv6", "remote_ip_prefix": "::/0"},
    ]
    return [*inward, *outward]
