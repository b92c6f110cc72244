# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: become_method
short_description: (Internal) The way in which the collection's plays become root
description:
  - Returns the method that the command line, the environment or C(ansible.cfg) has chosen, with
    P(layercost.lab.sudo#become) in place of Ansible's own C(sudo).
  - A play that named that plugin itself would overrule those three. A host's C(ansible_become_method) overrules the
    play in either case.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: Provision the hosts
  hosts: lab_metal
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  roles:
    - layercost.lab.docker_engine
"""

RETURN = r"""
_raw:
  description: The name of one become plugin.
  type: list
  elements: str
"""

from typing import Any

from ansible import context
from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    """Returns the become plugin for a play."""

    def run(self, terms: list[str], variables: dict[str, Any], **kwargs: Any) -> list[str]:
        # The default of --become-method is the setting of the environment or of ansible.cfg.
        chosen = context.CLIARGS.get("become_method") or "sudo"
        return ["layercost.lab.sudo" if chosen in ("sudo", "ansible.builtin.sudo") else chosen]
