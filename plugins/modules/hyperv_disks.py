# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hyperv_disks
short_description: (Internal) Make a Hyper-V guest's disks
description:
  - Makes a differencing system disk and a fixed data disk. The guest must have none.
  - Delegate it to the guest's host. It reads the variables of the role C(layercost.lab.guest).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Only checks that the disks would fit in place of the guest's own.
    support: full
options:
  sha256:
    description: The digest of the base image.
    type: str
    required: true
  system_size:
    description: In bytes. The disk is never smaller than its image.
    type: int
    required: true
  data_size:
    description: In bytes.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Make the disks
  layercost.lab.hyperv_disks:
    sha256: "{{ media.disk.sha256 }}"
    system_size: 8589934592
    data_size: 17179869184
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be.
  returned: success
  type: list
"""
