# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: record_failures
short_description: (Internal) Record in a run why hosts have failed
description:
  - Each of the hosts that has left the play gets the flag C(host_not_ready), with the cause. Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  run:
    description: The run's directory.
    type: str
    required: true
  hosts:
    description: The hosts of the present stage.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Record the failures
  layercost.lab.record_failures:
    run: results/latest
    hosts: [lab1, vm1]
"""

RETURN = r"""#"""
