# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: toolbox_python_info
short_description: (Internal) Say which Python on a host can run Ansible's modules
description:
  - Tries the interpreter that the user named, then those that Ansible would look for, and the toolbox's.
  - Where none is named, the one that it finds becomes Ansible's discovered interpreter.
  - The host needs C(sh), and no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  state_dir:
    description: Toolboxes are in C(layercost-toolboxes) below this directory.
    type: str
    required: true
  require_launcher:
    description: Fail, with the cause, unless the toolbox's Python starts.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Look for Python
  layercost.lab.toolbox_python_info:
    state_dir: /var/lib/layercost
  become: true
  register: found
"""

RETURN = r"""
python:
  description: What the host has.
  returned: success
  type: dict
  contains:
    own:
      description: The host's own interpreter, or an empty text if none is fit.
      type: str
    has_requests:
      description: Whether that one has the library C(requests).
      type: bool
    is_named:
      description: Whether it is the one that the user named.
      type: bool
    launcher:
      description: The toolbox's interpreter, or an empty text if it is not there or does not start.
      type: str
    setting:
      description: The value of C(ansible_python_interpreter), which can be a mode of discovery.
      type: str
    in_use:
      description: The interpreter that this setting leads to.
      type: str
    machine:
      description: What C(uname -m) prints.
      type: str
"""
