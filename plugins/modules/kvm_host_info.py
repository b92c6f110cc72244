# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kvm_host_info
short_description: (Internal) Say what a KVM host lacks for the lab's guests
description:
  - Compares the host's programs, and libvirt's pool and network C(layercost), with what is asked for.
  - Fails, naming the cause, if the change cannot work, or would remove something that is not the lab's or is in use.
  - Needs no Python bindings for libvirt.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.guest_network
  - layercost.lab.internal
options:
  uri:
    description: Where libvirt answers.
    type: str
    required: true
  data_dir:
    description: The pool's directory is C(DATA_DIR/layercost-guests).
    type: str
    required: true
  netns:
    description: The local lab's namespace in which the host lives, if any.
    type: str
    default: ""
  state:
    description: Whether the pool and the network should exist.
    type: str
    choices: [present, absent]
    default: present
  wait:
    description: How many seconds to wait for libvirt to answer.
    type: int
    default: 0
"""

EXAMPLES = r"""
- name: See what the host has
  layercost.lab.kvm_host_info:
    uri: qemu:///system
    data_dir: /var/lib/layercost
    subnet: 10.214.0.0/24
  register: found
"""

RETURN = r"""
answers:
  description: Whether libvirt answers.
  returned: success
  type: bool
pool_steps:
  description: The arguments of each call of C(community.libvirt.virt_pool) that is due.
  returned: success
  type: list
network_steps:
  description: The same for C(community.libvirt.virt_net), after a C(power_off) for each guest that it would cut off.
  returned: success
  type: list
old_dirs:
  description: The pool's directories that have to go.
  returned: success
  type: list
python:
  description: An interpreter that has the libvirt bindings and lxml. Empty if there is none.
  returned: success
  type: str
architecture:
  description: V(x86_64) or V(aarch64).
  returned: when O(state=present)
  type: str
obstacle:
  description: Why KVM cannot be used, with the remedy. Empty if it can.
  returned: when O(state=present)
  type: str
missing:
  description: The programs that are missing, and V(daemon), V(qemu), V(uefi) or V(bindings).
  returned: when O(state=present)
  type: list
pool_dir:
  description: The pool's directory.
  returned: when O(state=present)
  type: str
stopped:
  description: Whether libvirt has to be started. Without virsh it may run and yet not answer.
  returned: success
  type: bool
unreachable_reason:
  description: The error with which virsh failed.
  returned: when O(state=present) and libvirt does not answer
  type: str
services:
  description: The services to start for the system's libvirt, in order.
  returned: when O(state=present) and libvirt does not answer
  type: list
other_workloads:
  description: Other people's containers and virtual machines.
  returned: when O(state=present) and libvirt does not answer
  type: list
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import ManagedHost, run_module
from ..module_utils._common.processes import wait_until
from ..module_utils._kvm.host_state import KvmHostState
from ..module_utils._libvirt.network import Network


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    state = KvmHostState(host, params["uri"], params["netns"], params["data_dir"])
    wait_until(state.answers, params["wait"])
    defaults = {"pool_steps": [], "network_steps": [], "old_dirs": [], "python": "", "stopped": False}
    if params["state"] == "absent":
        return {**defaults, **state.for_absent()}
    return {**defaults, **state.for_present(Network.of(params["network"], params["bridge"], params["subnet"]))}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "uri": {"type": "str", "required": True},
            # Not the type `path`, which would expand a dollar sign in the name.
            "data_dir": {"type": "str", "required": True},
            "netns": {"type": "str", "default": ""},
            "network": {"type": "str", "choices": ["nat", "routed", "bridge"], "default": "nat"},
            "bridge": {"type": "str", "default": ""},
            "subnet": {"type": "str", "default": ""},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
            "wait": {"type": "int", "default": 0},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
