# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: unmark_run
short_description: (Internal) Tell a host that a run is over
description:
  - Removes the mark that M(layercost.lab.observe) has made, and that keeps a teardown away.
  - A host that does not answer is no failure. It needs no Python.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  run:
    description: The run's directory.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Remove the mark
  layercost.lab.unmark_run:
    run: results/latest
  become: true
"""

RETURN = r"""#"""
