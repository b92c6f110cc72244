# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: selftest_plan
short_description: (Internal) Choose the guest that a host is tested with
description:
  - Asks the host what it has booted, and checks the guest as the planner would. It changes nothing.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  os:
    description: The guest's C(guest_os). The default is V(fedora_coreos) on Hyper-V and ESXi, and else V(alpine).
    type: str
    default: ""
  address:
    description: Its C(guest_address). The default is the last one of the host's subnet that no guest has.
    type: str
    default: ""
  guest:
    description: More of its variables.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Choose the guest
  layercost.lab.selftest_plan:
    os: debian
  register: selftest_plan
"""

RETURN = r"""
machine:
  description: The host's machine.
  type: str
  returned: success
reason:
  description: Why the host cannot be tested. C(is_unreachable) is then true if it does not answer.
  type: str
  returned: if there is no guest
guest:
  description: The guest's name. C(domain), C(variables) and C(about) describe it.
  type: str
  returned: if the host can be tested
"""
