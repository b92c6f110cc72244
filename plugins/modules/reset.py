# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: reset
short_description: (Internal) Bring a host and its guests back to the state just after provisioning
description:
  - Restores and boots the lab's guests, ends leftover trials, and empties the volumes and the work directory.
  - It drops the page cache where that disturbs nobody, or with consent.
  - It works under the machine's lease, and with no Python on any host. On a guest it does nothing.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Is skipped in check mode.
    support: none
options:
  lease_wait:
    description: How many seconds to wait for a run that holds the machine.
    type: int
    default: 3600
"""

EXAMPLES = r"""
- name: Reset the host and its guests
  layercost.lab.reset:
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(100) | list }}"
  loop_control:
    break_when: not step.more | default(false)
  register: step
"""

RETURN = r"""
more:
  description: Whether another pass of the loop is needed.
  returned: success
  type: bool
"""
