# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: guest_blueprint
short_description: (Internal) Give a guest's blueprint, which is all that a hypervisor needs to make it
description:
  - Combines the files that a guest boots from with its first-boot config.
  - The result holds the guest's private ssh host key.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
positional: catalogue, images
options:
  _input:
    description: The guest, as the guest system roles take it.
    type: dict
    required: true
  catalogue:
    description: The content of a guest system role's C(meta/systems.yml).
    type: dict
    required: true
  images:
    description: The C(images) that M(layercost.lab.guest_image) returns, perhaps with C(kernel_args).
    type: dict
    required: true
"""

EXAMPLES = r"""
blueprint: "{{ guest_alpine_guest | layercost.lab.guest_blueprint(catalogue, provided.images) }}"
"""

RETURN = r"""
_value:
  description:
    - The blueprint. C(release) names the system, and C(disk), C(kernel), C(initrd) and C(kernel_args) say what boots.
    - C(firmware), which is V(bios) or V(uefi), and C(secure_boot), which is null or a template of Hyper-V.
    - The config, in one of C(seed) (C(label) and C(files)), C(fw_cfg), C(kvp) and C(guestinfo) (each by its keys).
  type: dict
"""

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.actions.base import plain
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.guest_os.blueprint import blueprint, describe


def guest_blueprint(
    guest: Mapping[str, Any], catalogue: Mapping[str, Any], images: Mapping[str, Any]
) -> dict[str, Any]:
    try:
        return blueprint(*describe(plain(guest), plain(catalogue)), plain(images))
    except LabError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., dict[str, Any]]]:
        return {"guest_blueprint": guest_blueprint}
