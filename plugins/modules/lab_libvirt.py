# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: lab_libvirt
short_description: (Internal) Run a private libvirt in a lab host's network namespace
description:
  - Runs a libvirtd and a virtlogd with their own settings, state and mounts. They need no service manager.
  - It listens on C(/run/layercost-libvirt/NETNS/libvirt-sock), and logs beside that socket.
  - A daemon that died is started again, and takes over the guests that still run.
  - A changed O(data_dir) is refused while there are guests.
requirements:
  - libvirt with its drivers for QEMU, networks and storage, virsh, dnsmasq, iptables, iproute2 and util-linux
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
options:
  netns:
    description: A namespace that M(layercost.lab.lab_namespace) made.
    type: str
    required: true
  data_dir:
    description: Definitions, saved guests and logs lie in C(DATA_DIR/layercost-libvirt-NETNS).
    type: str
    required: true
  state:
    description: V(absent) ends the guests and the daemons, and removes that directory.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Let a lab host run guests
  layercost.lab.lab_libvirt:
    netns: layercost-local
    data_dir: /var/lib/layercost
"""

RETURN = r"""
uri:
  description: Where it answers.
  returned: when O(state=present)
  type: str
  sample: qemu+unix:///system?socket=/run/layercost-libvirt/layercost-local/libvirt-sock
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.directories import absolute
from ..module_utils._common.host import ManagedHost, machine_lock, run_module
from ..module_utils._common.namespaces import Namespace
from ..module_utils._local_lab.libvirtd import PrivateLibvirtd


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    libvirt = PrivateLibvirtd(Namespace(host, params["netns"]), absolute(params["data_dir"]))
    with machine_lock():
        if params["state"] == "present":
            libvirt.ensure()
            return {"uri": libvirt.settings.uri}
        libvirt.remove()
    return {}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "netns": {"type": "str", "required": True},
            # Not the type `path`, which would expand a dollar sign in the name.
            "data_dir": {"type": "str", "required": True},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
