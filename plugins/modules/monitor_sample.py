# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: monitor_sample
short_description: (Internal) Sample a machine once, as a trial would
description:
  - Reads the variables of the role P(layercost.lab.monitor#role), and prints the power by each source.
  - A source that gives nothing is no failure. It needs a toolbox on a Linux host, and no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  look_only:
    description: Only say what the host lacks.
    type: bool
    default: false
attributes:
  check_mode:
    description: Only says what the host lacks.
    support: partial
    details: It starts no sampler.
"""

EXAMPLES = r"""
- name: See what the machine draws
  layercost.lab.monitor_sample:
  register: drawn
"""

RETURN = r"""
lacks_toolbox:
  description: Whether the host needs a toolbox, and has none.
  returned: success
  type: bool
lacks_ipmitool:
  description: Whether the host is to ask its own BMC, and has no ipmitool.
  returned: success
  type: bool
metrics:
  description: Each metric's value, by its name.
  returned: if it sampled
  type: dict
not_measured:
  description: Each reason, by its source.
  returned: if it sampled
  type: dict
"""
