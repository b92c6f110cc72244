# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: explain
short_description: (Internal) Find out what it takes to explain a run
description:
  - Begins the playbook C(explain). It reads the run on the controller, and changes nothing.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  run:
    description: The directory of the run to explain. By default it is the latest in O(results_dir).
    type: str
  resume:
    description: The directory of an interrupted explanation, whose run then takes the place of O(run).
    type: str
  results_dir:
    description: The directory that holds the runs.
    type: str
    default: results
"""

EXAMPLES = r"""
- name: Find the run's costs
  layercost.lab.explain:
    run: results/latest
"""

RETURN = r"""
run:
  description: The directory of the run to explain.
  returned: always
  type: str
has_work:
  description: Whether any headline is C(worse) on a stack that has a mechanism to remove.
  returned: always
  type: bool
copies:
  description: The arguments of M(ansible.builtin.add_host) for each copy of a guest that the explanation needs.
  returned: always
  type: list
  elements: dict
copies_and_hosts:
  description: The names of those copies, and of the hosts that they are made on.
  returned: always
  type: list
  elements: str
"""
