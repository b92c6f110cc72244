# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hyperv_host_info
short_description: (Internal) Say whether Hyper-V runs on a host
description:
  - Fails on a Windows that is too old, or if the controller lacks the collection C(ansible.windows).
  - It reads the host's settings from the variables of the role C(layercost.lab.host_hyperv).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: See what the host has
  layercost.lab.hyperv_host_info:
  register: found
"""

RETURN = r"""
os:
  description: The edition of Windows.
  returned: success
  type: str
unreachable_reason:
  description: Why Hyper-V does not answer, or null if it does.
  returned: success
  type: str
needs_feature:
  description: Whether Hyper-V or its cmdlets are missing.
  returned: success
  type: bool
needs_reboot:
  description: Whether their installation waits for a reboot.
  returned: success
  type: bool
"""
