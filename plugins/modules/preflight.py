# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: preflight
short_description: (Internal) List what a preflight has found
description:
  - Checks the controller and the guests' images, and prints that with the findings of the hosts.
  - Writes C(preflight.json), except in check mode, and fails if there is a problem.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  results_dir:
    description: Where the JSON goes.
    type: str
    default: results
  builders:
    description: The hosts that M(layercost.lab.preflight_builder) has checked.
    type: list
    elements: str
    default: []
  precedes_run:
    description: Whether the playbook would go on, so that a failure says how to get past the preflight.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: List the findings
  layercost.lab.preflight:
"""

RETURN = r"""#"""
