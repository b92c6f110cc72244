# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: step
short_description: (Internal) Run the next steps of a machine's trials
description:
  - Belongs in a loop whose C(delegate_to) is P(layercost.lab.step_host#lookup).
    Each pass gets a connection to one host, and runs steps until one needs a host that it has none to.
  - The play's hosts are the run's targets. One of each machine runs all of that machine's trials.
  - A trial that fails is a line in the journal, and no failure of the task.
  - The hosts need their toolbox, and no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  settings_from:
    description:
      - The name of a variable that holds C(run), the run directory, and
        C(lease_wait), the seconds to wait for a machine that another run holds.
      - They are not options, because Ansible compiles each option's template again on every pass of a loop,
        which would double the cost of a pass.
    type: str
    required: true
  work:
    description: V(observe_guests) instead wakes the guests of the play's host, and records their environments.
    type: str
    choices: [trials, observe_guests]
    default: trials
"""

EXAMPLES = r"""
- name: Run trials
  layercost.lab.step:
    settings_from: settings
  vars:
    settings: {run: "{{ planned.run.path }}", lease_wait: 3600}
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(4000) | list }}"
  loop_control:
    break_when: not step.more
  register: step
  become: true
"""

RETURN = r"""
more:
  description: Whether this loop should go on.
  returned: success
  type: bool
finished:
  description: Whether no trial is left. Otherwise another loop takes up from the journal.
  returned: success
  type: bool
"""
