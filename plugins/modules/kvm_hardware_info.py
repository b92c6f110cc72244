# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kvm_hardware_info
short_description: (Internal) Say whether a host has hardware virtualization
description:
  - KVM counts as usable if there is a C(/dev/kvm) and, on x86, the CPU has the flag C(vmx) or C(svm).
  - Needs nothing but Python. Fails on an architecture other than x86_64 and aarch64.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
"""

EXAMPLES = r"""
- name: See whether KVM works
  layercost.lab.kvm_hardware_info:
  register: hardware
"""

RETURN = r"""
obstacle:
  description: Why KVM cannot be used, with the remedy. Empty if it can.
  returned: success
  type: str
"""

import platform

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import run_module
from ..module_utils._kvm.hardware import find_obstacle


def main() -> None:
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    run_module(module, lambda _host, _params: {"obstacle": find_obstacle(platform.machine())})


if __name__ == "__main__":
    main()
