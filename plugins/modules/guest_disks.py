# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_disks
short_description: (Internal) Make a guest's disks, and the files that configure it
description:
  - Makes C(system.qcow2), C(data.raw) with an ext4 filesystem labelled C(layercost-data), C(seed.iso) and C(fw_cfg.N).
  - It replaces what the directory holds, so the guest must be off. After a failure the directory is gone.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Checks that the disks would fit, and changes nothing.
    support: full
options:
  directory:
    description: The guest's own directory, whose name starts with C(layercost-).
    type: path
    required: true
  creation_hash:
    description: A hash of all the other options. If the directory was made with the same hash, nothing is done.
    type: str
    required: true
  base:
    description: The backing image of the system disk. Without it, that disk is blank.
    type: path
  base_format:
    description: The format of O(base).
    type: str
    choices: [qcow2, raw]
    default: qcow2
  system_size:
    description: The size of the system disk, in bytes. It is never smaller than O(base).
    type: int
    required: true
  data_size:
    description: The size of the data disk, in bytes.
    type: int
    required: true
  preallocation:
    description: V(falloc) reserves the data disk's space, and V(full) also writes all of it.
    type: str
    choices: [falloc, full]
    default: full
  seed_label:
    description: The volume label of the seed, the ISO image from which a guest reads its first-boot configuration.
    type: str
  seed_files:
    description: The text of each file on the seed, by its relative path.
    type: dict
    default: {}
  fw_cfg:
    description: The text of each file C(fw_cfg.N), which QEMU passes to the guest through its firmware interface.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Make the disks
  layercost.lab.guest_disks:
    directory: /var/lib/layercost/layercost-guests/layercost-vm1
    creation_hash: first
    base: /var/lib/layercost/layercost-guests/images/debian.qcow2
    system_size: 8589934592
    data_size: 17179869184
"""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common.directories import absolute, refuse_foreign, remove_tree
from ..module_utils._common.host import HostError, ManagedHost, run_module

# Space beyond the data disk, for what provisioning writes to the system disk, and for the checkpoint.
HEADROOM_BYTES = 2 << 30
# Every feature is listed, so that all hosts make the same filesystem, and one that a kernel of 2017 can mount.
EXT4_FEATURES = (
    "none,sparse_super,large_file,filetype,resize_inode,dir_index,ext_attr,"
    "has_journal,extent,huge_file,flex_bg,metadata_csum,64bit,dir_nlink,extra_isize"
)
# With lazy initialization, the guest would write the filesystem's tables in the background, during the first trials.
EXT4_OPTIONS = "nodiscard,lazy_itable_init=0,lazy_journal_init=0"

# Hosts keep the creation hash under this name, and providers/libvirt/lifecycle.sh reads it.
CREATION_HASH_FILE = "birth"


def check_space(directory: Path, data_size: int) -> None:
    """Raise HostError if the disks would not fit, even after the directory's present files are deleted."""
    nearest = next(path for path in directory.parents if path.exists())
    reclaimed = sum(path.stat().st_blocks * 512 for path in directory.rglob("*") if path.is_file())
    free = shutil.disk_usage(nearest).free + reclaimed
    needed = data_size + HEADROOM_BYTES
    if needed > free:
        raise HostError(
            f"Too little disk: the guest needs {needed / (1 << 30):.1f} GiB in {nearest}, which has "
            f"{free / (1 << 30):.1f} GiB free. Lower guest_disk_size, or move layercost_data_dir."
        )


def make_system_disk(host: ManagedHost, path: Path, params: dict[str, Any]) -> None:
    """Make the system disk: a qcow2 overlay on the base image, or a blank disk if there is no base."""
    size = params["system_size"]
    base = params["base"]
    base_format = params["base_format"]
    backing = []
    if base:
        info = json.loads(host.run("qemu-img", "info", "-U", "--output=json", "-f", base_format, base))
        size = max(size, info["virtual-size"])
        backing = ["-b", base, "-F", base_format]
    host.run("qemu-img", "create", "-q", "-f", "qcow2", *backing, str(path), str(size))


def make_data_disk(host: ManagedHost, path: Path, size: int, preallocation: str) -> None:
    """Make the data disk: a preallocated raw file with an empty ext4 filesystem."""
    # The filesystem is made in another file and copied in, because mke2fs would punch holes in the preallocated one.
    blank = path.with_name("blank.raw")
    with blank.open("wb") as stream:
        stream.truncate(size)
    geometry = ("-b", "4096", "-I", "256", "-i", "16384", "-m", "0")
    host.run(
        "mke2fs", "-q", "-F", "-L", "layercost-data", *geometry, "-O", EXT4_FEATURES, "-E", EXT4_OPTIONS, str(blank)
    )
    host.run("qemu-img", "create", "-q", "-f", "raw", "-o", f"preallocation={preallocation}", str(path), str(size))
    host.run("qemu-img", "convert", "-q", "-n", "--target-is-zero", "-f", "raw", "-O", "raw", str(blank), str(path))
    blank.unlink()


def make_seed(host: ManagedHost, path: Path, label: str, files: dict[str, str]) -> None:
    """Make the ISO image with the guest's first-boot configuration."""
    tree = path.with_name("seed")
    for name, text in files.items():
        file = absolute(f"{tree}/{name}")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    host.run(
        "xorriso", "-as", "mkisofs", "-quiet", "-volid", label, "-joliet", "-rock", "-output", str(path), str(tree)
    )
    remove_tree(tree)


def make_all(host: ManagedHost, directory: Path, params: dict[str, Any]) -> None:
    """Make the directory and all its files. The creation hash is written last, once the rest is on the disk."""
    # The seed holds the guest's host key. libvirt hands each file to QEMU's user as the guest starts.
    os.umask(0o077)
    directory.mkdir()
    directory.chmod(0o711)
    make_system_disk(host, directory / "system.qcow2", params)
    make_data_disk(host, directory / "data.raw", params["data_size"], params["preallocation"])
    if params["seed_files"]:
        make_seed(host, directory / "seed.iso", params["seed_label"], params["seed_files"])
    for number, text in enumerate(params["fw_cfg"]):
        (directory / f"fw_cfg.{number}").write_bytes(text.encode())
    os.sync()
    (directory / CREATION_HASH_FILE).write_text(params["creation_hash"])


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    directory = absolute(params["directory"])
    refuse_foreign(directory)
    hash_file = directory / CREATION_HASH_FILE
    if hash_file.is_file() and hash_file.read_text() == params["creation_hash"]:
        return {}
    check_space(directory, params["data_size"])
    if host.will(f"make the disks in {directory}"):
        remove_tree(directory)
        try:
            make_all(host, directory, params)
        except (HostError, OSError):
            remove_tree(directory)
            raise
    return {}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "directory": {"type": "path", "required": True},
            "creation_hash": {"type": "str", "required": True},
            "base": {"type": "path"},
            "base_format": {"type": "str", "choices": ["qcow2", "raw"], "default": "qcow2"},
            "system_size": {"type": "int", "required": True},
            "data_size": {"type": "int", "required": True},
            "preallocation": {"type": "str", "choices": ["falloc", "full"], "default": "full"},
            "seed_label": {"type": "str"},
            "seed_files": {"type": "dict", "default": {}, "no_log": True},
            "fw_cfg": {"type": "list", "elements": "str", "default": [], "no_log": True},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
