# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: selftest_info
short_description: (Internal) Read a host's versions and a guest's console
description:
  - Gives as much as the host tells, and does not fail if that is little. It changes nothing.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  hypervisor:
    description: The kind of hypervisor that the host has booted.
    type: str
    required: true
  domain:
    description: The guest's domain, which need not exist.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Look at the host
  layercost.lab.selftest_info:
    hypervisor: kvm
    domain: layercost-selftest-lab1
  register: selftest_info
"""

RETURN = r"""
seen:
  description:
    - The host's C(os), C(kernel), C(architecture) and C(cpu), and its hypervisor's C(version).
    - The guest's C(accelerator), C(release) and C(console).
    - C(unreachable_reason) says why some are missing.
  type: dict
  returned: success
"""
