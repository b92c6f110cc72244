import lzma
import shutil
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.bootstrap import BuildError
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.guest_initrd import INIT, KernelModules, initrd


def module(depends=""):
    return f"ELF\0softdepends=other\0depends={depends}\0".encode()


@pytest.fixture
def package(tmp_path):
    def unpack(files):
        for name, content in files.items():
            path = tmp_path / "kernel" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(lzma.compress(content) if name.endswith(".xz") else content)
        return KernelModules(tmp_path)

    return unpack


def test_selection_has_what_its_modules_need_uncompressed(package):
    modules = package(
        {
            "fs/ext4/ext4.ko.xz": module("jbd2,crc-16"),
            "fs/jbd2/jbd2.ko": module("deep"),
            "lib/crc_16.ko.xz": module(),
            "lib/deep.ko.xz": module("jbd2"),
            "sound/snd.ko.xz": module(),
        }
    )
    assert modules.select(["*/ext4", "*/built_in"]) == {
        "kernel/fs/ext4/ext4.ko": module("jbd2,crc-16"),
        "kernel/fs/jbd2/jbd2.ko": module("deep"),
        "kernel/lib/crc_16.ko": module(),
        "kernel/lib/deep.ko": module("jbd2"),
    }


@pytest.mark.parametrize(
    ("files", "cause"), [({"fs/a.ko": module("gone")}, "fs/a needs gone"), ({"fs/a.ko.zst": b""}, "a.ko.zst is compr")]
)
def test_module_that_would_not_load_is_an_error(package, files, cause):
    with pytest.raises(BuildError, match=cause):
        package(files).select(["fs/*"])


def test_cpio_unpacks_the_initrd(tmp_path):
    busybox = shutil.which("busybox") or pytest.skip("needs BusyBox")
    modules = {f"kernel/{'m' * size}.ko": b"x" * size for size in range(1, 5)}
    subprocess.run([busybox, "cpio", "-i"], input=initrd(b"program", "6.1", modules), cwd=tmp_path, check=True)
    assert {name: (tmp_path / "lib/modules/6.1" / name).read_bytes() for name in modules} == modules
    assert (tmp_path / "initrd/sh").read_bytes() == b"program"
    assert (tmp_path / "init").stat().st_mode & 0o777 == 0o755
    assert (tmp_path / "sysroot").is_dir()


def test_init_passes_shellcheck():
    shellcheck = shutil.which("shellcheck") or pytest.skip("needs shellcheck")
    checked = subprocess.run([shellcheck, "--shell=sh", "--exclude=SC1091", "-"], input=INIT, text=True, check=False)
    assert checked.returncode == 0
