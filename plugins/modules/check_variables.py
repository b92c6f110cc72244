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
  - Templates and decrypts nothing. Runs on the controller.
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
"""

EXAMPLES = r"""
- name: Refuse a misspelt variable
  layercost.lab.check_variables:
  run_once: true
"""

RETURN = r"""#"""
