# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: esxi_host
short_description: (Internal) Check an ESXi host, and make or remove the lab's directory on its datastore
description:
  - Runs on the controller, which needs pyvmomi. It reads the host's C(host_esxi_*) variables from the inventory.
  - Fails on a host with the free licence, before it changes anything.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) fails while any virtual machine has files in the directory.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Make the host ready for guests
  layercost.lab.esxi_host:
"""

RETURN = r"""
version:
  description: ESXi's name for its version.
  returned: if O(state=present)
  type: str
pool_dir:
  description: The lab's directory, as a path of the datastore.
  returned: if O(state=present)
  type: str
port_group:
  description: The guests' port group.
  returned: if O(state=present)
  type: str
"""
