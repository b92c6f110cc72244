# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: lab_groups
short_description: (Internal) Name the lab's groups that an inventory has
description:
  - Gives a play its C(hosts) without naming a provider. Naming a group that the inventory lacks would give a warning.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
positional: which
options:
  _input:
    description: Ansible's variable C(groups).
    type: dict
    required: true
  which:
    description: All of the lab's groups, those of the providers, or those of the providers whose hosts have no shell.
    type: str
    choices: [all, hypervisors, without_shell]
    default: all
"""

EXAMPLES = r"""
hosts: "{{ groups | layercost.lab.lab_groups('hypervisors') }}"
"""

RETURN = r"""
_value:
  description: The groups' names, in the order of the inventory.
  type: list
  elements: str
"""

from collections.abc import Callable, Iterable

from ..plugin_utils.plan.inventory.hosts import HYPERVISOR_GROUPS, LAB_GROUPS
from ..plugin_utils.providers import provider_specs


def lab_groups(groups: Iterable[str], which: str = "all") -> list[str]:
    choices = {
        "all": LAB_GROUPS,
        "hypervisors": HYPERVISOR_GROUPS,
        "without_shell": tuple(provider.group for provider in provider_specs().values() if not provider.has_shell),
    }
    return [group for group in groups if group in choices[which]]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., list[str]]]:
        return {"lab_groups": lab_groups}
