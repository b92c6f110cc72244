# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_kernel
short_description: (Internal) Describe the kernel that a host runs, and pack it for a reference guest
description:
  - The archive has the kernel and those of its modules that a guest with Docker needs.
    M(layercost.lab.guest_image_build) takes it as C(kernel_archive).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  dest:
    description: The archive to write. Without it, the kernel is only described.
    type: str
"""

EXAMPLES = r"""
- name: Pack the running kernel
  layercost.lab.host_kernel:
    dest: /var/tmp/kernel.tar
  become: true
"""

RETURN = r"""
release:
  description: The kernel's release, as C(uname -r) prints it.
  returned: success
  type: str
digest:
  description: The SHA-256 of the kernel's file.
  returned: success
  type: str
arguments:
  description: Those of the kernel's arguments that change its speed, such as C(mitigations=off).
  returned: success
  type: str
"""

import os
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import ManagedHost, run_module
from ..module_utils._rootfs.host_kernel import HostKernel, arguments_for_guest


def describe_and_pack(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    kernel = HostKernel(Path("/"), os.uname().release)
    if params["dest"] and host.will(f"write {params['dest']}"):
        kernel.pack(Path(params["dest"]))
    return {
        "release": kernel.release,
        "digest": kernel.digest(),
        "arguments": arguments_for_guest(Path("/proc/cmdline").read_text()),
    }


def main() -> None:
    run_module(AnsibleModule(argument_spec={"dest": {"type": "str"}}, supports_check_mode=True), describe_and_pack)


if __name__ == "__main__":
    main()
