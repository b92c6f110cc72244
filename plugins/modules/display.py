# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: display
short_description: (Internal) Show a message or a warning
description:
  - Prints the text as it is, also where the callback plugin hides tasks that changed nothing.
  - Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
options:
  msg:
    description: The text.
    type: str
    required: true
  warning:
    description: Show the text as a warning.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Say why the next task is slow
  layercost.lab.display:
    msg: Building the toolbox. This takes about a minute, once.
"""

RETURN = r"""#"""
