# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: lease
short_description: (Internal) Take or release a machine's lease for the whole playbook
description:
  - While the playbook holds it, no run measures on the machine. It ends by itself after an hour.
  - The host needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Does nothing in check mode.
    support: full
options:
  state:
    description: Whether to take the lease or to release it.
    type: str
    choices: [taken, released]
    required: true
  wait:
    description: How many seconds to wait for a run that holds it.
    type: int
    default: 3600
"""

EXAMPLES = r"""
- name: Keep runs from measuring
  layercost.lab.lease:
    state: taken
  become: true
"""
