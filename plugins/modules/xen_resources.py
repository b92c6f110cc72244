# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: xen_resources
short_description: (Internal) Make or remove the directory and the network of the lab's Xen guests
description:
  - The network is libvirt's C(layercost-xen), with firewall rules as M(layercost.lab.kvm_forwarding) makes them.
  - V(present) needs the host to be booted into Xen.
  - V(absent) works under Xen or plain Linux, and also removes the lab's Xen domains.
  - V(absent) fails, and removes nothing, while a domain that the lab did not make uses the directory or the network.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.guest_network
  - layercost.lab.internal
options:
  data_dir:
    description: The guests' files are in C(DATA_DIR/layercost-xen).
    type: str
    required: true
  state:
    description: Whether the directory and the network should exist.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Provide a NAT network
  layercost.lab.xen_resources:
    data_dir: /var/lib/layercost
    subnet: 10.215.0.0/24
"""

RETURN = r"""
pool_dir:
  description: The directory in which each guest has one of its own, C(DATA_DIR/layercost-xen/layercost-guests).
  returned: success
  type: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import ManagedHost, run_module
from ..module_utils._libvirt.network import XEN, Network
from ..module_utils._xen.resources import XenResources


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    resources = XenResources(host, params["data_dir"])
    if params["state"] == "present":
        resources.ensure_present(Network.of(params["network"], params["bridge"], params["subnet"], XEN))
    else:
        resources.remove()
    return {"pool_dir": str(resources.pool_dir)}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            # Not the type `path`, which would expand a dollar sign in the directory's path.
            "data_dir": {"type": "str", "required": True},
            "network": {"type": "str", "choices": ["nat", "routed", "bridge"], "default": "nat"},
            "bridge": {"type": "str", "default": ""},
            "subnet": {"type": "str", "default": ""},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
