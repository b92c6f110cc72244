from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._local_lab.libvirtd_settings import (
    LibvirtdSettings,
    with_accounts,
)


@pytest.mark.parametrize(
    ("mount", "is_ours"),
    [
        ("/layercost-libvirt/lab.1 /run/libvirt", True),
        ("/run/layercost-libvirt/lab.1//deleted /run/libvirt", True),
        ("/layercost-libvirt/lab.10 /run/libvirt", False),
        ("/layercost-libvirt/labx1 /run/libvirt", False),
        ("/layercost-libvirt/lab.1 /mnt", False),
        ("/ /run/libvirt", False),
    ],
)
def test_processes_are_known_by_their_run_directory(mount, is_ours):
    table = f"21 1 0:2 / /run rw - tmpfs tmpfs rw\n22 21 0:2 {mount} rw - tmpfs tmpfs rw\n"
    assert LibvirtdSettings("lab.1", Path("/data")).is_mounted_in(table) == is_ours


def test_accounts_of_the_machine_are_kept():
    assert with_accounts("root:x:0:\nkvm:x:104:", ["kvm:x:9:", "qemu:x:8:"]) == "root:x:0:\nkvm:x:104:\nqemu:x:8:\n"
