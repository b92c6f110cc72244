# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kvm_pool_directory
short_description: (Internal) Make a directory for guests' disks
description:
  - Makes the directory and its missing parents so that QEMU's user can pass through them, whatever the umask.
  - Under SELinux it gets the type of C(/var/lib/libvirt/images), which the files made in it inherit.
  - Like M(layercost.lab.owned_directory), which removes it, it refuses a link or a name without C(layercost-).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
options:
  path:
    description: The directory's absolute path.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Make the pool's directory
  layercost.lab.kvm_pool_directory:
    path: /srv/bench/layercost-guests
"""

RETURN = r"""#"""

import os
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import directories
from ..module_utils._common.enterable import make_enterable
from ..module_utils._common.host import ManagedHost, run_module

SELINUX = Path("/sys/fs/selinux/enforce")
IMAGE_TYPE = "virt_image_t"
# Filesystems with these types have one label for all their files, which cannot be changed.
FIXED_TYPES = {"cifs_t", "fusefs_t", "nfs_t"}


def selinux_type(path: Path) -> str:
    """The type in the path's SELinux label, such as virt_image_t."""
    return os.getxattr(path, "security.selinux").decode().rstrip("\0").split(":")[2]


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    path = directories.absolute(params["path"])
    directories.refuse_foreign(path)
    if not path.exists() and host.will(f"create {path}"):
        make_enterable(path, 0o711)
    mislabelled = SELINUX.exists() and path.exists() and selinux_type(path) not in {IMAGE_TYPE, *FIXED_TYPES}
    if mislabelled and host.will(f"label {path} as {IMAGE_TYPE}"):
        # Only the directory is labelled, because libvirt gives the files of a running guest labels of their own.
        host.run("chcon", "--type", IMAGE_TYPE, str(path))
    return {}


def main() -> None:
    # Not the type `path`, which would expand a dollar sign in the name.
    module = AnsibleModule(argument_spec={"path": {"type": "str", "required": True}}, supports_check_mode=True)
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
