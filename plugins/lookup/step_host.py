# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: step_host
short_description: (Internal) The host that the next step of a trial runs on
description:
  - Trials run in a loop over M(layercost.lab.step), and each step of that loop may need another host. Use this lookup
    as the task's C(delegate_to), so that Ansible sets up that host's connection and privileges.
  - Before the loop's first step, and after its last, it returns the play's own host.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: Run trials
  layercost.lab.step:
    settings_from: settings
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(4000) | list }}"
  loop_control:
    break_when: not step.more
  register: step
"""

RETURN = r"""
_raw:
  description: One inventory host's name.
  type: list
  elements: str
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.remote.driver import running


class LookupModule(LookupBase):
    """Returns the host that this worker's driver needs next. See plugin_utils/remote/driver.py."""

    def run(self, terms: list[str], variables: dict[str, Any], **kwargs: Any) -> list[str]:
        if running and running[0].next_host:
            return [running[0].next_host]
        return [variables["inventory_hostname"]]
