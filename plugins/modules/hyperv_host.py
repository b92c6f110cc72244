# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hyperv_host
short_description: (Internal) Make or remove the lab's switch, NAT and directory on a Hyper-V host
description:
  - It changes no switch or NAT that the lab did not make.
  - It reads the host's settings from the variables of the role C(layercost.lab.host_hyperv).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) fails while a virtual machine uses the switch or the directory.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Set up the network and the directory
  layercost.lab.hyperv_host:
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be.
  returned: success
  type: list
pool_dir:
  description: The directory of the guests and their images.
  returned: success
  type: str
"""
