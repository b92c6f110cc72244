# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: boot_info
short_description: (Internal) Find out what a host's machine has booted
description:
  - A host that does not answer is no failure, since its machine may have booted another system. It needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: See whether Xen runs
  layercost.lab.boot_info:
  register: booted
"""

RETURN = r"""
boot:
  description: V(linux), V(xen), V(windows) or V(esxi). Null if the host does not answer.
  returned: success
  type: str
cause:
  description: Why it did not answer, or null.
  returned: success
  type: str
"""
