# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: lab_host_info
short_description: (Internal) Say what a host is to the lab
description:
  - Reads only the inventory. It tells a playbook that has no plan which roles the play's host needs.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: Find out what the host is
  layercost.lab.lab_host_info:
  register: experiment_lab_host
"""

RETURN = r"""
related:
  description: The hosts on its machine, and for a node on those of its cluster, without the lab's own guests.
  returned: success
  type: list
is_own_guest:
  description: Whether it is a guest that the lab makes.
  returned: success
  type: bool
has_shell:
  description: Whether it has a POSIX shell.
  returned: success
  type: bool
in_local_lab:
  description: Whether it is a namespace of the local lab.
  returned: success
  type: bool
providers:
  description: For each of its hypervisors, the C(name), the C(role), the C(boot) and C(can_switch).
  returned: success
  type: list
  elements: dict
boot_titles:
  description: For messages, the title of each boot in which it answers.
  returned: success
  type: dict
cluster_roles:
  description: The roles of the runtimes whose cluster it is a node of.
  returned: success
  type: list
  elements: str
nodes:
  description: All hosts that are nodes.
  returned: success
  type: list
  elements: str
"""
