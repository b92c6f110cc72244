# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_control
short_description: (Internal) Start, pause, shut down or reset a guest, or take its checkpoint
description:
  - It works on both the guest and its host, so it runs in a loop, as in the example. Neither needs Python.
  - It reads the guest's settings from the variables of the role C(layercost.lab.guest).
  - A guest that does not come up fails the task with the end of its serial console.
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
    description: V(start) and V(reset) wait until the guest has booted. V(checkpoint) keeps the state for V(reset).
    type: str
    choices: [start, pause, shut_down, reset, checkpoint]
    required: true
  beside:
    description: Guests that keep running. Others of the lab are saved to disk if this one needs their memory.
    type: list
    elements: str
    default: []
  contents:
    description: Text that is kept with a checkpoint, to say what it holds.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Start the guest
  layercost.lab.guest_control:
    operation: start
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
