# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: stage
short_description: (Internal) Take a run from one stage of its machines to the next
description:
  - Runs on the controller. It reads what each host has booted from that host's C(experiment_boot).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  run:
    description: The run directory, as M(layercost.lab.plan) returned it.
    type: str
    required: true
  tried:
    description: The visits that this playbook has begun already, each as its machine, its stage and its boot's number.
    type: list
    elements: list
    default: []
  state:
    description:
      - V(planned) says whether any machine has more to run, and which hosts must reboot for that.
      - V(begun) begins the stages that the machines are booted for, and returns what M(layercost.lab.plan) does.
      - V(ended) notes in the run which stages wait for another boot.
    type: str
    choices: [planned, begun, ended]
    required: true
"""

EXAMPLES = r"""
- name: Find the hosts to reboot
  layercost.lab.stage:
    run: "{{ experiment_plan.run.path }}"
    tried: "{{ experiment_plan.tried }}"
    state: planned
"""

RETURN = r"""
reboots:
  description: By host, the boot that it needs.
  returned: when O(state=planned)
  type: dict
has_more:
  description: Whether any machine can go on, with or without a reboot.
  returned: when O(state=planned)
  type: bool
tried:
  description: O(tried), with the visits that have now begun.
  returned: when O(state=begun)
  type: list
advice:
  description: What the owner has to boot, and the command that resumes. Empty if nothing waits.
  returned: when O(state=ended)
  type: str
"""
