# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: esxi_guest
short_description: (Internal) Make a guest on an ESXi host, or change its settings
description:
  - For the role C(guest), which decides what is due.
  - The play's host is the guest, and the task is delegated to the host beneath it.
  - Runs on the controller, which needs pyvmomi.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Is skipped in check mode.
    support: none
options:
  operation:
    description:
      - V(check_room) fails unless the datastore can hold the guest in place of the one that is there.
      - V(create) makes a guest that does not exist, with its disks and its system's config.
      - V(define) sets the CPUs, the memory and the NIC of a guest that is off.
    type: str
    choices: [check_room, create, define]
    required: true
  settings:
    description: From M(layercost.lab.guest_info).
    type: dict
    required: true
  blueprint:
    description: For V(create). From the role of the guest's system.
    type: dict
  media:
    description: For V(check_room) and V(create). From M(layercost.lab.guest_media).
    type: dict
  creation_hash:
    description: For V(create). M(layercost.lab.guest_info) gives it back.
    type: str
  definition:
    description: For V(define). Likewise.
    type: str
"""

EXAMPLES = r"""
- name: Set the CPUs, the memory and the NIC
  layercost.lab.esxi_guest:
    operation: define
    settings: "{{ guest_info.settings }}"
    definition: first
  delegate_to: "{{ guest_host }}"
"""
