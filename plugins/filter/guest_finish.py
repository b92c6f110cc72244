# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: guest_finish
short_description: (Internal) Give the command that completes a guest's setup after its first boot
description:
  - The command does or checks what the guest's config could not. It needs root and a POSIX shell, and holds no secret.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
positional: catalogue
options:
  _input:
    description: The guest, as the guest system roles take it.
    type: dict
    required: true
  catalogue:
    description: The content of a guest system role's C(meta/systems.yml).
    type: dict
    required: true
"""

EXAMPLES = r"""
command: "{{ guest_alpine_guest | layercost.lab.guest_finish(catalogue) }}"
"""

RETURN = r"""
_value:
  description: A command for M(ansible.builtin.raw).
  type: str
"""

import shlex
from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.actions.base import plain
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.guest_os.blueprint import describe, finish_script


def guest_finish(guest: Mapping[str, Any], catalogue: Mapping[str, Any]) -> str:
    try:
        return shlex.join(["sh", "-c", finish_script(*describe(plain(guest), plain(catalogue)))])
    except LabError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., str]]:
        return {"guest_finish": guest_finish}
