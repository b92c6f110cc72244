# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: ipv4_subnet
short_description: (Internal) Give the subnet of a host's IPv4 address
description:
  - Fails, naming the cause, unless a container can have the address on a Docker network with that subnet and gateway.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
positional: gateway
options:
  _input:
    description: An address with its prefix length.
    type: str
    required: true
  gateway:
    description: The subnet's gateway. If it is empty, Docker keeps the subnet's first address for one.
    type: str
    default: ""
"""

EXAMPLES = r"""
# 192.0.2.0/24
subnet: "{{ '192.0.2.110/24' | layercost.lab.ipv4_subnet('192.0.2.254') }}"
"""

RETURN = r"""
_value:
  description: The subnet in CIDR form.
  type: str
"""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Interface

from ansible.errors import AnsibleFilterError


def ipv4_subnet(address: str, gateway: str | None = "") -> str:
    try:
        interface = IPv4Interface(str(address))
    except ValueError as error:
        raise AnsibleFilterError(f"{address!r} is not an IPv4 address in CIDR form, such as 192.0.2.110/24.") from error
    subnet = interface.network
    if subnet.num_addresses < 4:
        raise AnsibleFilterError(f"{address} needs the prefix length of its subnet, as in {interface.ip}/24.")
    first, last = subnet[1], subnet[-2]
    if not first <= interface.ip <= last:
        raise AnsibleFilterError(f"{interface.ip} is not a host's address in {subnet}.")
    try:
        router = IPv4Address(str(gateway)) if gateway else first
    except ValueError as error:
        raise AnsibleFilterError(f"The gateway {gateway!r} is not an IPv4 address.") from error
    if not first <= router <= last:
        raise AnsibleFilterError(f"The gateway {router} is not a host's address in {subnet}.")
    if router == interface.ip:
        raise AnsibleFilterError(f"{router} is the gateway of {subnet}. Choose another address or another gateway.")
    return str(subnet)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., str]]:
        return {"ipv4_subnet": ipv4_subnet}
