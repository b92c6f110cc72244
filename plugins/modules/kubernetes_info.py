# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubernetes_info
short_description: (Internal) Say what a host is to its Kubernetes cluster
description:
  - Reads the C(kubernetes_*) variables of the group C(lab_kubernetes), and looks at the host, which needs no Python.
  - Fails if the controller lacks C(kubernetes.core), or if a host is not free to be made a node.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  for_removal:
    description: Leave out what only an installation needs, and its checks.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Look at a node
  layercost.lab.kubernetes_info:
  become: true
"""

RETURN = r"""
cluster:
  description: The cluster's settings, as a plan holds them.
  returned: success
  type: dict
node:
  description: The host's name in the cluster.
  returned: success
  type: str
is_our_node:
  description: Whether the lab has installed Kubernetes on it.
  returned: success
  type: bool
peers:
  description: The other nodes, each with its address and its pods' subnet.
  returned: if the lab makes the cluster
  type: list
  elements: dict
"""
