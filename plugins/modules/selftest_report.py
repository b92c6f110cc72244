# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: selftest_report
short_description: (Internal) Write the report of a selftest
description:
  - Shows and writes what the role C(selftest) has noted for each host, without passwords and keys.
  - Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  path:
    description: The Markdown file.
    type: str
    required: true
  hosts:
    description: The hosts of hypervisors.
    type: list
    elements: str
    required: true
  steps:
    description: The steps that a host must pass, in order.
    type: list
    elements: str
    required: true
  versions:
    description: The controller's programs and collections, each with its version.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Write the report
  layercost.lab.selftest_report:
    path: selftest.md
    hosts: [lab1]
    steps: [choose_guest, provision_host]
"""

RETURN = r"""
path:
  description: The file's absolute path.
  type: str
  returned: success
hosts:
  description: The lists C(passed) and C(failed). A host that was skipped is in neither.
  type: dict
  returned: success
"""
