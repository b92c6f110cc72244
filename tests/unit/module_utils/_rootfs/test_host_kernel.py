import tarfile

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.host_kernel import HostKernel, arguments_for_guest

DEPENDENCIES = {
    "kernel/fs/ext4/ext4.ko.zst": "kernel/fs/jbd2/jbd2.ko.zst",
    "kernel/fs/jbd2/jbd2.ko.zst": "",
    "kernel/drivers/gpu/drm/amd/amdgpu.ko.zst": "",
    "updates/dkms/zfs.ko.zst": "",
}


@pytest.mark.parametrize("place", ["boot/vmlinuz-6.8", "lib/modules/6.8/vmlinuz"])
def test_the_archive_has_the_kernel_and_only_what_a_guest_needs(tmp_path, place):
    for name in (place, *(f"lib/modules/6.8/{module}" for module in DEPENDENCIES)):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    lines = (f"{module}: {needed}\n" for module, needed in DEPENDENCIES.items())
    (tmp_path / "lib/modules/6.8/modules.dep").write_text("".join(lines))
    HostKernel(tmp_path, "6.8").pack(tmp_path / "kernel.tar")
    with tarfile.open(tmp_path / "kernel.tar") as archive:
        assert archive.extractfile("boot/vmlinuz-6.8").read() == place.encode()
        names = [name.removeprefix("lib/modules/6.8/") for name in archive.getnames()[1:]]
    assert names == [*list(DEPENDENCIES)[:2], "modules.dep"]


def test_a_kernel_whose_files_are_gone_is_named(tmp_path):
    with pytest.raises(HostError, match=r"running kernel, 6\.8, .* reboot"):
        HostKernel(tmp_path, "6.8")


def test_a_guest_gets_the_arguments_about_speed_and_none_about_the_hosts_devices():
    line = "BOOT_IMAGE=/vmlinuz root=UUID=1 ro mitigations=off isolcpus=2-5 nospectre_v2 transparent_hugepage=never\n"
    assert arguments_for_guest(line) == "mitigations=off nospectre_v2 transparent_hugepage=never"
