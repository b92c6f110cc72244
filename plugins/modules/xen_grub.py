# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: xen_grub
short_description: (Internal) Add Xen to GRUB's menu without making it the default
description:
  - Records the boot configuration before its first change.
  - It never reboots.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
options:
  state:
    description:
      - V(guarded) keeps Xen's packages, which are about to be installed, from changing the default entry.
      - V(present) puts O(options) into Xen's entry, and installs the command C(layercost-boot).
      - V(xen) and V(linux) choose that for the next boot, and V(unselected) takes the choice back.
      - V(absent) undoes all but V(guarded), which is needed while the packages stay.
    type: str
    choices: [guarded, present, xen, linux, unselected, absent]
    required: true
  options:
    description: Words for Xen's command line.
    type: list
    elements: str
    default: []
  state_dir:
    description: The record is C(layercost-xen-boot) in this directory.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Boot Xen next time, and only then
  layercost.lab.xen_grub:
    state: xen
    state_dir: /var/lib/layercost
"""

RETURN = r"""
must_leave_xen:
  description: Whether Xen runs now, and did not when the record was made.
  returned: success
  type: bool
"""

import re
from collections.abc import Callable
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import HostError, ManagedHost, run_module
from ..module_utils._xen.grub import Grub


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    for option in params["options"]:
        # The options are written unquoted into a file that a shell reads, and then into GRUB's menu.
        if not re.fullmatch(r"[\w=,.:-]+", option):
            raise HostError(f"{option!r} is not an option of Xen's.")
    grub = Grub(host, params["state_dir"])
    steps: dict[str, Callable[[], None]] = {
        "guarded": grub.protect_default,
        "present": lambda: grub.configure(params["options"]),
        "xen": lambda: grub.select("xen"),
        "linux": lambda: grub.select("linux"),
        "unselected": grub.deselect,
        "absent": grub.restore,
    }
    steps[params["state"]]()
    return {"must_leave_xen": grub.must_leave_xen()}


def main() -> None:
    states = ["guarded", "present", "xen", "linux", "unselected", "absent"]
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "choices": states, "required": True},
            "options": {"type": "list", "elements": "str", "default": []},
            # Not the type `path`, which would expand a dollar sign in the name.
            "state_dir": {"type": "str", "required": True},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
