# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubernetes_image
short_description: (Internal) Bring an image to a Kubernetes node
description:
  - Imports it into the node's containerd, which needs no Python there, or pushes it from the controller with skopeo.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) removes every toolbox's image from the node. A registry keeps its copies.
    type: str
    choices: [present, absent]
    default: present
  archive:
    description: An image on the controller, as C(docker save) writes it. It is always imported.
    type: str
  toolbox:
    description: In place of O(archive), a toolbox in the controller's cache.
    type: str
  sha256:
    description: That toolbox's digest.
    type: str
  registry:
    description: A registry with a path, to push the toolbox to.
    type: str
  auth_file:
    description: The credentials for it, as C(docker login) writes them.
    type: str
  verify:
    description: Whether it must have a trusted certificate.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Import the pause image
  layercost.lab.kubernetes_image:
    archive: /srv/kubernetes/pause.tar
  become: true
"""

RETURN = r"""
image:
  description: The name of the toolbox's image.
  returned: with O(toolbox)
  type: str
"""
