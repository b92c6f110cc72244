# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hyperv_vm
short_description: (Internal) Make a Hyper-V guest's virtual machine, or give it new settings
description:
  - The guest must be off. It always reports a change, so call it only when one is due.
  - Delegate it to the guest's host. It reads the variables of the role C(layercost.lab.guest).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  settings:
    description: The guest's, from M(layercost.lab.guest_info).
    type: dict
    required: true
  blueprint:
    description: From the role of the guest's system.
    type: dict
    required: true
  creation_hash:
    description: A text to keep with a new guest, which M(layercost.lab.guest_info) gives back.
    type: str
    required: true
  definition:
    description: Likewise, but replaced each time.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Define the virtual machine
  layercost.lab.hyperv_vm:
    settings: "{{ guest_info.settings }}"
    blueprint: "{{ guest_alpine_blueprint }}"
    creation_hash: first
    definition: first
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be.
  returned: success
  type: list
"""
