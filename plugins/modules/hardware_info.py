# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hardware_info
short_description: (Internal) Ask a host for its CPUs and caches
description:
  - The plan sizes benchmarks by the answer. It needs no Python, and changes nothing.
  - A host that does not answer is no failure, since its machine may have booted another system.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  host:
    description: The host's entry in the C(hardware_hosts) that M(layercost.lab.plan) returns.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Ask the host
  layercost.lab.hardware_info:
    host: "{{ hostvars['localhost'].experiment_plan.hardware_hosts[inventory_hostname] }}"
  register: experiment_hardware
"""

RETURN = r"""
host:
  description: The host's name.
  returned: success
  type: str
hardware:
  description: Its C(cpus), and in bytes its C(cache), C(cache_of_one_cpu) and C(memory). Null if it does not answer.
  returned: success
  type: dict
cause:
  description: Why it did not answer, or null.
  returned: success
  type: str
"""
