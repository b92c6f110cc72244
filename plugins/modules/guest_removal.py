# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_removal
short_description: (Internal) Remove one of the lab's guests from a host, or all of them
description:
  - Removes the domain, its disks and its checkpoint. A domain that the lab did not make stays, whatever its name.
  - The host needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  all:
    description:
      - Remove every guest in this host's pool, whether or not the inventory still lists it.
      - Otherwise the play's host is the guest, and the task is delegated to the host beneath it.
    type: bool
    default: false
  unfinished:
    description:
      - Names of guests. Instead of the above, remove those on this host that have no checkpoint.
      - They stay if another run holds the host's lease, since it may be making them.
    type: list
    elements: str
  hypervisor:
    description: With O(all), the kind of hypervisor whose guests go, on a host that has several.
    type: str
  ssh_dir:
    description: The controller's directory for the lab's keys. If it is given, the guests' host keys go too.
    type: str
"""

EXAMPLES = r"""
- name: Remove the guest
  layercost.lab.guest_removal:
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
removed:
  description: The names of the domains.
  returned: success
  type: list
"""
