# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: size_in_bytes
short_description: (Internal) Convert a size such as 768m to bytes, as in an experiment
description:
  - V(1g) and V(1GiB) are 2^30 bytes, and V(1GB) is 10^9.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  _input:
    description: A size.
    type: raw
    required: true
"""

EXAMPLES = r"""
# 1610612736
memory: "{{ '1.5g' | layercost.lab.size_in_bytes }}"
"""

RETURN = r"""
_value:
  description: The number of bytes.
  type: int
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..plugin_utils.common.units import parse_size


def size_in_bytes(text: object) -> int:
    size = parse_size(text)
    if size is None:
        raise AnsibleFilterError(f"{text!r} is not a size such as 768m or 2g.")
    return size


class FilterModule:
    def filters(self) -> dict[str, Callable[..., int]]:
        return {"size_in_bytes": size_in_bytes}
