# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: program_info
short_description: (Internal) Say which programs a host lacks
description:
  - Looks on the C(PATH) and in the system's C(sbin) directories, so it finds programs that no package installed too.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  names:
    description: The programs, by name or by absolute path.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Look for the daemons
  layercost.lab.program_info:
    names: [dockerd, containerd]
  register: programs
"""

RETURN = r"""
missing:
  description: The names that were not found.
  returned: success
  type: list
  elements: str
  sample: [dockerd]
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.host import find_program


def main() -> None:
    module = AnsibleModule(
        argument_spec={"names": {"type": "list", "elements": "str", "required": True}}, supports_check_mode=True
    )
    module.exit_json(changed=False, missing=[name for name in module.params["names"] if find_program(name) is None])


if __name__ == "__main__":
    main()
