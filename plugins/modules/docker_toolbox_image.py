# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_toolbox_image
short_description: (Internal) Make Docker images of a host's toolboxes
description:
  - Imports the unpacked files, so that containers and native runs use the same bytes. The host needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) removes the images of all toolboxes.
    type: str
    choices: [present, absent]
    default: present
  docker_hosts:
    description: The daemons' URLs.
    type: list
    elements: str
    required: true
  paths:
    description: The toolboxes' directories on the host, as M(layercost.lab.toolbox_install) returned them.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Import a toolbox
  layercost.lab.docker_toolbox_image:
    docker_hosts: [unix:///var/run/docker.sock]
    paths: ["{{ installed.path }}"]
  become: true
"""

RETURN = r"""
"""
