# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: preflight_host
short_description: (Internal) Check one host before anything is changed
description:
  - Checks it against the plan that M(layercost.lab.plan) has made with C(for_preflight). It needs no Python.
  - It keeps its findings for M(layercost.lab.preflight), and does not fail for them.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  part:
    description: What to check. V(connections) comes once all hosts have had V(host).
    type: str
    choices: [host, connections]
    default: host
"""

EXAMPLES = r"""
- name: Check the host
  layercost.lab.preflight_host:
  become: true
"""

RETURN = r"""#"""
