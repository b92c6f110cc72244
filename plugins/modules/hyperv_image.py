# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hyperv_image
short_description: (Internal) Find a base image on a Hyper-V host, or accept an uploaded one
description:
  - An upload becomes an image only if it has the right digest.
  - Delegate it to the guest's host. It reads the variables of the role C(layercost.lab.guest).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Leaves an upload where it is.
    support: full
options:
  sha256:
    description: The digest of the VHDX file.
    type: str
    required: true
  is_uploaded:
    description: Whether the file has been copied to RV(upload).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Look for the image
  layercost.lab.hyperv_image:
    sha256: "{{ media.disk.sha256 }}"
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
changes:
  description: What was done, or in check mode would be.
  returned: success
  type: list
exists:
  description: Whether the host has the image.
  returned: success
  type: bool
upload:
  description: Where to copy it to.
  returned: success
  type: str
"""
