# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: provider_call
short_description: (Internal) Send one call to the dispatcher of a hypervisor that has no POSIX shell
description:
  - For the roles of the providers that the controller reaches through an API.
  - In check mode, the dispatcher skips each call that cannot promise to change nothing.
  - The call's fact C(warning) is shown as a warning.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  provider:
    description: The provider's name. The task's host, or the one that it is delegated to, must be in its group.
    type: str
    required: true
  call:
    description: The name of one of the dispatcher's calls.
    type: str
    required: true
  desired:
    description: The call's argument, if it takes one. It gets this as JSON.
    type: dict
"""

EXAMPLES = r"""
- name: Make the host ready for guests
  layercost.lab.provider_call:
    provider: esxi
    call: prepare_host
"""

RETURN = r"""
facts:
  description: The facts of the call's reply, each a text.
  returned: success
  type: dict
"""
