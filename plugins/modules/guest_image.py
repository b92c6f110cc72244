# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_image
short_description: (Internal) Put a guest's image into the controller's cache
description:
  - Checks a guest's description, and provides its disk image, kernel and initrd from the catalogue or from the user.
  - A download is verified against a digest or a checksum file, and refused if there is neither.
  - A disk image is decompressed (xz, gzip, bzip2, zip), and must be raw or a qcow2 that names no other file.
  - For Hyper-V and ESXi it may also be a VHDX, a VMDK in one file, or an OVA with one disk.
  - A failure leaves nothing in the cache. With a warm cache it uses no network and hashes nothing.
  - Runs on the controller.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Downloads and writes nothing. Files that the cache does not know are null.
    support: full
options:
  guest:
    description:
      - The guest. An empty value means that it is not given.
      - C(name), C(os) (a key of the catalogue) and C(version).
      - C(image), C(kernel) and C(initrd), each a URL or an absolute path on the controller, and C(kernel_args).
      - C(checksum), which is C(sha256:HEX), C(sha512:HEX), or the URL or absolute path of a checksum file.
      - C(architecture) (V(x86_64) or V(aarch64)), C(system_device) and C(cache_dir).
      - C(platform) (V(qemu), V(xen), V(hyperv) or V(vmware)), and for Xen C(mode) (V(hvm), V(pvh) or V(pv)).
      - C(user), C(become) (V(sudo) or V(doas)), C(authorized_key), C(host_key_private) and C(host_key_public).
      - C(mac), and for a static network C(address) with its prefix length, C(gateway) and the list C(dns).
    type: dict
    required: true
  catalogue:
    description: The content of a guest system role's C(meta/systems.yml).
    type: dict
    required: true
  mirror:
    description: The URL that replaces the catalogue's mirror.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Provide the image
  layercost.lab.guest_image:
    guest: "{{ guest_alpine_guest }}"
    catalogue: "{{ lookup('ansible.builtin.file', role_path ~ '/meta/systems.yml') | from_yaml }}"
  register: provided
"""

RETURN = r"""
images:
  description:
    - The C(release), and C(disk), C(kernel) and C(initrd), each null or with C(path) and C(sha256).
    - C(disk) also has C(format).
  type: dict
  returned: success
build:
  description: Whether the role must build the files, because this system has none to download.
  type: bool
  returned: success
"""
