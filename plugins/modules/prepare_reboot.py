# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: prepare_reboot
short_description: (Internal) Get a host ready for a reboot
description:
  - Takes the machine's lease, which the reboot frees, and shuts down the lab's guests that are in memory.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  lease_wait:
    description: How many seconds to wait for a machine that another run holds.
    type: int
    default: 3600
"""

EXAMPLES = r"""
- name: Shut the lab's guests down
  layercost.lab.prepare_reboot:
  become: true
"""
