# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_cleanup
short_description: (Internal) Remove what trials left on a host
description:
  - Ends leftover processes and containers, and deletes the work directory and the lease.
  - Refuses while a run uses the host, also between its trials. The host needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  only_ask:
    description: Change nothing, and only say in RV(refusal) whether it would refuse.
    type: bool
    default: false
  may_be_silent:
    description: With O(only_ask), a host that does not answer has no run.
    type: bool
    default: false
  ended_run:
    description: The id of a run of another controller's that is known to be over.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Remove what trials left
  layercost.lab.host_cleanup:
  become: true
"""

RETURN = r"""
runtimes:
  description: By runtime, what its role's C(lab_absent.yml) needs to know.
  returned: unless O(only_ask)
  type: dict
runtime_roles:
  description: The runtimes' roles that have a C(lab_absent.yml).
  returned: unless O(only_ask)
  type: list
host:
  description: The host's settings, with the defaults filled in.
  returned: unless O(only_ask)
  type: dict
refusal:
  description: Which run is measuring on the host, as a sentence. It is empty if none is.
  returned: with O(only_ask)
  type: str
"""
