# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: lab_docker
short_description: (Internal) Run private Docker daemons in a lab host's network namespace
description:
  - Runs a dockerd with its own containerd, settings, data root and mount namespace. It needs no service manager.
  - The daemon C(default) listens on C(/run/layercost-docker/NETNS/default/docker.sock), and logs beside that socket.
  - A daemon that died, or whose settings changed, is started again; its running containers end.
  - A daemon that is no longer asked for, or whose O(data_dir) changed, is removed with its images and volumes.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
requirements:
  - Docker 20.10 or later, containerd, iptables, iproute2 and util-linux
options:
  netns:
    description: A namespace that M(layercost.lab.lab_namespace) made.
    type: str
    required: true
  data_dir:
    description: The data root of the daemon C(default) is C(DATA_DIR/layercost-docker-NETNS/default).
    type: str
    required: true
  storage_drivers:
    description:
      - Each gets one more daemon, which has the driver's name in place of C(default), no bridge and no iptables rules.
      - V(overlayfs) stands for containerd's image store, which needs Docker 24 or later.
    type: list
    elements: str
    default: []
  state:
    description: V(absent) ends the containers and the daemons, and removes their data.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Run one daemon with Docker's default storage driver and one with vfs
  layercost.lab.lab_docker:
    netns: layercost-local
    data_dir: /var/lib/layercost
    storage_drivers: [vfs]
"""

RETURN = r"""
docker_hosts:
  description: Where each daemon listens, by its name.
  returned: success
  type: dict
  sample:
    default: unix:///run/layercost-docker/layercost-local/default/docker.sock
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.directories import absolute
from ..module_utils._common.host import ManagedHost, machine_lock, run_module
from ..module_utils._common.namespaces import Namespace
from ..module_utils._local_lab.dockerd_set import PrivateDockerdSet
from ..module_utils._local_lab.dockerd_settings import daemon_names


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    daemons = PrivateDockerdSet(Namespace(host, params["netns"]), absolute(params["data_dir"]))
    with machine_lock():
        if params["state"] == "present":
            return {"docker_hosts": daemons.ensure(daemon_names(params["storage_drivers"]))}
        daemons.remove()
    return {"docker_hosts": {}}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "netns": {"type": "str", "required": True},
            # Not the type `path`, which would expand a dollar sign in the name.
            "data_dir": {"type": "str", "required": True},
            "storage_drivers": {"type": "list", "elements": "str", "default": []},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
