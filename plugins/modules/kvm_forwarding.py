# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kvm_forwarding
short_description: (Internal) Keep Docker's firewall policy from cutting the lab's guests off
description:
  - Keeps marked rules at the end of the chain C(FORWARD) that accept what the guests' network is meant to carry.
  - Removes the marked rules of former settings, which M(ansible.builtin.iptables) would have to be told.
  - Under systemd, and outside the local lab, the unit C(layercost-forwarding.service) adds them again at boot.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.guest_network
  - layercost.lab.internal
options:
  netns:
    description: The local lab's namespace in which the host lives, if any.
    type: str
    default: ""
  state:
    description: Whether the rules should exist.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Let frames cross br0 whatever Docker's policy is
  layercost.lab.kvm_forwarding:
    network: bridge
    bridge: br0
"""

RETURN = r"""#"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import ManagedHost, find_program, run_module
from ..module_utils._common.namespaces import Namespace
from ..module_utils._libvirt.forwarding import ensure_rules, ensure_unit, rules_for
from ..module_utils._libvirt.network import Network


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    netns = params["netns"]
    rules = []
    if params["state"] == "present":
        rules = rules_for(Network.of(params["network"], params["bridge"], params["subnet"]))
        ensure_rules(host, netns, rules)
    elif find_program("iptables") and (not netns or Namespace(host, netns).exists()):
        ensure_rules(host, netns, [])
    if not netns:
        ensure_unit(host, rules)
    return {}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "netns": {"type": "str", "default": ""},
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
