# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_leftovers_info
short_description: (Internal) Say whether a host may hold something of a Docker role's
description:
  - Lets a removal end early on a host that has nothing to remove, and may have no Python to remove it with.
  - It asks with the host's C(docker) client. An engine that is there and cannot be asked may hold anything.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  docker_host:
    description: Where the engine listens.
    type: str
    required: true
  label:
    description: The label of the role's containers, volumes and networks, as C(KEY=VALUE).
    type: str
    required: true
  directory:
    description: A directory of the role's.
    type: str
"""

EXAMPLES = r"""
- name: Look for the lab's networks
  layercost.lab.docker_leftovers_info:
    docker_host: unix:///var/run/docker.sock
    label: layercost.lab=network
  register: leftovers
"""

RETURN = r"""
possible:
  description: False only if it is certain that nothing is there.
  returned: success
  type: bool
"""
