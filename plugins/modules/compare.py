# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: compare
short_description: (Internal) Compare a run with an earlier one, and with budgets
description:
  - Prints the outcome, and writes compare.json and JUnit XML. A check that fails does not fail the task.
  - Runs on the controller and reaches no host. Relative paths start where Ansible was run.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
requirements:
  - SciPy on the controller
options:
  before:
    description: The earlier run. Without it, only the budgets are checked.
    type: str
  after:
    description: The later run, which the budgets are about.
    type: str
    required: true
  budgets:
    description: A list, each with C(stack) and C(max_pct), and optionally C(workload) and C(metric).
    type: raw
  threshold_pct:
    description: By how many percent a slowdown may grow.
    type: raw
    default: 2
  metrics:
    description: Or C(all), to compare every metric that has an overhead.
    type: str
    choices: [headline, all]
    default: headline
  gate_raw:
    description: Whether raw values that got worse fail too.
    type: bool
    default: false
  strict:
    description: Whether a check fails unless it is shown to be within its limit.
    type: bool
    default: false
  junit:
    description: Where to write JUnit XML.
    type: str
attributes:
  check_mode:
    description: Prints the outcome, and writes nothing.
    support: full
"""

EXAMPLES = r"""
- name: See whether containers in guests keep their budget
  layercost.lab.compare:
    after: results/latest
    budgets: [{stack: "vm*/docker*", max_pct: 10}]
  register: gate
"""

RETURN = r"""
passed:
  description: Whether no check failed.
  returned: success
  type: bool
summary:
  description: How many did, as a sentence.
  returned: success
  type: str
junit:
  description: The path of the JUnit XML.
  returned: success
  type: str
"""
