# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: observe
short_description: (Internal) Record a host's environment in a run
description:
  - Reads the hardware, kernel, hypervisor, filesystems, toolboxes and Docker daemons, and writes them to C(run.json).
  - A host that cannot take part gives a warning with the cause, and its trials are reported as not run.
  - The host needs its toolbox, and no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  run:
    description: The run directory, as M(layercost.lab.plan) returned it.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Record the environment
  layercost.lab.observe:
    run: "{{ planned.run.path }}"
  become: true
"""

RETURN = r"""
ready:
  description: Whether the host takes part.
  returned: success
  type: bool
"""
