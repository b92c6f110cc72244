# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: toolbox_install
short_description: (Internal) Put a toolbox on a host that lacks it
description:
  - Ships the archive only when the host does not have that very toolbox, and checks its digest there.
  - The host needs C(sh) and C(tar), and no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) removes every toolbox.
    type: str
    choices: [present, absent]
    default: present
  state_dir:
    description: Toolboxes go into C(layercost-toolboxes) below this directory.
    type: str
    required: true
  archive:
    description: The file on the controller, as M(layercost.lab.toolbox_build) returned it.
    type: path
  sha256:
    description: The digest of O(archive).
    type: str
"""

EXAMPLES = r"""
- name: Install a toolbox
  layercost.lab.toolbox_install:
    state_dir: /var/lib/layercost
    archive: "{{ built.archive }}"
    sha256: "{{ built.sha256 }}"
  become: true
"""

RETURN = r"""
path:
  description: The toolbox's root directory on the host.
  returned: when O(state=present)
  type: str
image:
  description: The toolbox's name as an image.
  returned: when O(state=present)
  type: str
shipped:
  description: Whether the archive had to be sent.
  returned: when O(state=present)
  type: bool
"""
