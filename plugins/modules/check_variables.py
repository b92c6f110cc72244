# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: check_variables
short_description: (Internal) Refuse a misspelt or oversized variable of the collection
description:
  - Fails if the name of a variable is nearly one of the collection's, and says which.
  - Looks at the task's variables, and at the inventory's variables of the controller and of the lab's hosts.
  - Also fails if one of the task's variables of the collection is too large with its YAML aliases expanded.
  - Also fails if the C(group_vars) or C(host_vars) beside the user's playbook have variables that do not arrive.
  - Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  benchmark_paths:
    description: Directories with benchmark roles of your own, whose variables are checked too.
    type: list
    elements: str
    default: []
  limit:
    description: What the playbook makes of C(--limit).
    type: str
    choices: [allowed, with_controller, refused]
    default: allowed
  steps:
    description: The tags of the playbook's steps.
    type: list
    elements: str
    default: []
  results_dir:
    description: Where a mistake is written as C(preflight.json), if the step V(preflight) runs.
    type: str
    default: results
"""

EXAMPLES = r"""
- name: Refuse a misspelt variable
  layercost.lab.check_variables:
  run_once: true
"""

RETURN = r"""
steps:
  description: Those of O(steps) that C(--tags) and C(--skip-tags) leave.
  returned: success
  type: list
needs_plan:
  description: Whether any of those is not V(report).
  returned: success
  type: bool
"""
