# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: toolbox_file
short_description: (Internal) Put a file that a benchmark needs beside the toolboxes of a host
description:
  - Ships a file or a directory only when the host does not have that very content.
  - The host needs a toolbox, and no Python. The copy goes when the toolboxes are removed.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state_dir:
    description: As for M(layercost.lab.toolbox_install).
    type: str
    required: true
  path:
    description: On the controller, relative to the directory that Ansible was run from.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Ship a web application
  layercost.lab.toolbox_file:
    state_dir: /var/lib/layercost
    path: daytrader.war
  become: true
"""

RETURN = r"""
path:
  description: The directory on the host that holds the copy.
  returned: always
  type: str
"""
