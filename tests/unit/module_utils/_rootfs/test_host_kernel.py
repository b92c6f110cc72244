import shutil
import subprocess
import tarfile
from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.guest_initrd import KernelModules
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.host_kernel import HostKernel, arguments_for_guest
from ansible_collections.layercost.lab.plugins.modules.guest_image_build import GuestImageBuilder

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


@pytest.mark.parametrize(("program", "suffix"), [("gzip", "gz"), ("xz", "xz"), ("zstd", "zst")])
def test_the_builder_reads_modules_however_the_host_compresses_them(tmp_path, program, suffix):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed.")
    modules = tmp_path / "lib/modules/6.8"
    (modules / "kernel/fs/ext4").mkdir(parents=True)
    (modules / "vmlinuz").touch()
    name = f"kernel/fs/ext4/ext4.ko.{suffix}"
    (modules / name).write_bytes(subprocess.run([program], input=b"ext4", capture_output=True, check=True).stdout)
    (modules / "modules.dep").write_text(f"{name}:\n")
    HostKernel(tmp_path, "6.8").pack(tmp_path / "kernel.tar")

    bootstrap = SimpleNamespace(params={}, scratch=tmp_path, run=lambda *argv: subprocess.run(argv, check=True))
    (tmp_path / "unpacked").mkdir()
    GuestImageBuilder(bootstrap, [])._unpack_kernel(str(tmp_path / "kernel.tar"), tmp_path / "unpacked")
    selected = KernelModules(tmp_path / "unpacked/lib/modules/6.8").select(["fs/ext4/ext4"])
    assert selected == {"kernel/fs/ext4/ext4.ko": b"ext4"}


def test_a_kernel_whose_files_are_gone_is_named(tmp_path):
    with pytest.raises(HostError, match=r"running kernel, 6\.8, .* reboot"):
        HostKernel(tmp_path, "6.8")


def test_a_guest_gets_the_arguments_about_speed_and_none_about_the_hosts_devices():
    line = "BOOT_IMAGE=/vmlinuz root=UUID=1 ro mitigations=off isolcpus=2-5 nospectre_v2 transparent_hugepage=never\n"
    assert arguments_for_guest(line) == "mitigations=off nospectre_v2 transparent_hugepage=never"
