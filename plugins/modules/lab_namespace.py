# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: lab_namespace
short_description: (Internal) Make a network namespace that stands for a lab host
description:
  - Makes a network namespace whose interface C(lab0) is plugged into a bridge in a second namespace, the switch.
  - The switch is made with its first host and removed with its last. There is no route out of either.
  - O(state=present) refuses a namespace that this module did not make. O(state=absent) leaves it, with a warning.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
requirements:
  - Linux 5.3, iproute2 5.1 and util-linux, or later
options:
  name:
    description: The host's namespace, which appears in C(/run/netns). At most 32 characters.
    type: str
    required: true
  switch:
    description: The switch's namespace.
    type: str
    required: true
  address:
    description: The IPv4 address of C(lab0) in a /24, without the prefix length. Needed for O(state=present).
    type: str
  routes:
    description:
      - Routes to subnets that lie behind other lab hosts. One through the host's own address is skipped.
      - Those that an earlier call made and that are not listed are removed. Without this option, all stay.
    type: list
    elements: dict
    suboptions:
      subnet:
        description: An IPv4 subnet in CIDR form.
        type: str
        required: true
      via:
        description: The address of the lab host that leads there.
        type: str
        required: true
  ssh_doors:
    description:
      - Each of these IPv4 addresses gets the socket C(/run/layercost-doors/NAME/ADDRESS), which leads to port 22
        of that address inside the namespace. This needs socat.
      - Such a socket is an ssh proxy, also called a door. Those that are not listed are closed. Without this option,
        all stay.
    type: list
    elements: str
  ssh_door_owner:
    description: The numeric id of the user who may connect to the ssh proxies. Nobody else but root can.
    type: int
    default: 0
  state:
    description: Whether the host's namespace should exist.
    type: str
    choices: [present, absent]
    default: present
seealso:
  - module: layercost.lab.lab_docker
"""

EXAMPLES = r"""
- name: Make a host that stands for a remote client
  layercost.lab.lab_namespace:
    name: layercost-client
    switch: layercost-switch
    address: 10.213.0.20
"""

RETURN = r"""#"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import namespaces
from ..module_utils._common.host import ManagedHost, machine_lock, run_module
from ..module_utils._local_lab.routes import ensure_routes, parse_routes
from ..module_utils._local_lab.ssh_proxy import SshProxies, proxy_addresses


def connect(member: namespaces.Namespace, switch: namespaces.Namespace, params: dict[str, Any]) -> None:
    """Make the lab host with its routes and ssh proxies. All options are checked before anything changes."""
    address = namespaces.lab_address(params["address"])
    routes = parse_routes(params["routes"] or [], address)
    proxied = proxy_addresses(params["ssh_doors"] or [])
    namespaces.connect(member, switch, address)
    if params["routes"] is not None:
        ensure_routes(member, routes)
    if params["ssh_doors"] is not None:
        SshProxies(member, params["ssh_door_owner"]).ensure(proxied)


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    member = namespaces.Namespace(host, params["name"])
    switch = namespaces.Namespace(host, params["switch"])
    with machine_lock():
        if params["state"] == "present":
            connect(member, switch, params)
        else:
            SshProxies(member).ensure([])
            namespaces.disconnect(member, switch)
    return {}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "name": {"type": "str", "required": True},
            "switch": {"type": "str", "required": True},
            "address": {"type": "str"},
            "routes": {
                "type": "list",
                "elements": "dict",
                "options": {"subnet": {"type": "str", "required": True}, "via": {"type": "str", "required": True}},
            },
            "ssh_doors": {"type": "list", "elements": "str"},
            "ssh_door_owner": {"type": "int", "default": 0},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        },
        required_if=[("state", "present", ["address"])],
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
