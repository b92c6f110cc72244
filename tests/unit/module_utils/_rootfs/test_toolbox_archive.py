import io
import tarfile

from ansible_collections.layercost.lab.plugins.module_utils._rootfs.toolbox_archive import (
    package_versions,
    read_member,
    write_toolbox,
)

STATUS = b"Package: libc6\nVersion: 2.41\n\nPackage: other\nDescription: x\n Version: 9\nVersion: 1\n"


def root_with(path, files):
    with tarfile.open(path, "w") as tar:
        device = tarfile.TarInfo("./srv/null")
        device.type = tarfile.CHRTYPE
        tar.addfile(device)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def test_name_follows_the_content_and_not_the_builder(tmp_path):
    def name_of(files):
        return write_toolbox(root_with(tmp_path / "in.tar", files), tmp_path / "out.tar", {})

    plain = name_of({"./bin/a": b"1"})
    assert name_of({"./bin/a": b"1", "./etc/hostname": b"mine", "etc/resolv.conf": b"dns"}) == plain
    assert name_of({"./bin/a": b"2"}) != plain


def test_toolbox_has_our_files_an_empty_work_directory_and_no_devices(tmp_path):
    source = root_with(tmp_path / "in.tar", {"work/.layercost-storage": b"volume", "var/lib/dpkg/status": STATUS})
    write_toolbox(source, tmp_path / "out.tar", {".layercost/busybox": b"\x7fELF"})
    with tarfile.open(tmp_path / "out.tar") as tar:
        assert tar.getmember("./.layercost/busybox").mode == 0o755
        assert tar.getmember("./work").isdir()
        assert not [member for member in tar if member.isdev()]
    assert read_member(tmp_path / "out.tar", "work/.layercost-storage") is None
    assert package_versions(tmp_path / "out.tar", ["libc6", "absent"]) == {"libc6": "2.41"}
