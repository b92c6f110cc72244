# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_media
short_description: (Internal) Make the disk and the seed that Hyper-V and ESXi take
description:
  - Converts a blueprint's disk with C(qemu-img), and writes its seed as an ISO image with C(xorriso).
  - Both are cached by their content, and only their owner can read them, because a seed holds the guest's host key.
  - A failure leaves nothing in the cache. With a warm cache it needs neither program.
  - The same seed always gives the same bytes. A conversion gets random identifiers, so only the blueprint's
    C(disk.sha256) tells whether two caches hold the same image.
  - Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Writes nothing. Files that the cache does not know are null.
    support: full
options:
  blueprint:
    description: What P(layercost.lab.guest_blueprint#filter) gives.
    type: dict
    required: true
  format:
    description: V(vhdx) is a dynamic VHDX, and V(vmdk) a stream-optimized VMDK. An image that is one already is copied.
    type: str
    choices: [vhdx, vmdk]
    required: true
  cache_dir:
    description: The controller's cache.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Make the media
  layercost.lab.guest_media:
    blueprint: "{{ guest_alpine_blueprint }}"
    format: vhdx
    cache_dir: ~/.cache/layercost
  register: media
"""

RETURN = r"""
disk:
  description: The disk's C(path) and C(sha256), and its C(virtual_size) in bytes.
  type: dict
  returned: success
seed:
  description: The ISO image's C(path) and C(sha256), or null if the blueprint has no seed.
  type: dict
  returned: success
"""
