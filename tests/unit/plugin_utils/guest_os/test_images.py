import bz2
import errno
import gzip
import hashlib
import io
import json
import lzma
import os
import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os import cache as cache_module
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.cache import ImageCache
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.images import provide_images
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import (
    CATALOGUE,
    HOSTILE,
    PLATFORMS,
    guest,
    qcow2,
)

DISK = qcow2()
RAW = b"boot" + bytes(3 << 20)
VHDX = b"vhdxfile" + bytes(512)
VMDK = b"KDMV" + bytes(8) + b"\1" + bytes(512)
PAGE = "\n<!DOCTYPE html><title>Sign in</title>"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def sha512(data):
    return hashlib.sha512(data).hexdigest()


def zipped(*contents):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"../disk{number}", content)
    return stream.getvalue()


def ova(*disks):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in [("a.ovf", b"<?xml"), *((f"../{at}.vmdk", disk) for at, disk in enumerate(disks))]:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.fixture
def provide(server, tmp_path):
    def call(os="cloud_init", check_mode=False, cache_dir="cache", **settings):
        cache = ImageCache(tmp_path / cache_dir, check_mode=check_mode, say=lambda __: None)
        files = provide_images(*describe(guest(os, **settings), CATALOGUE), f"{server.url}/", cache)
        return files | {"changed": cache.changed}

    return call


@pytest.fixture
def refusal(provide, tmp_path):
    def call(*arguments, **settings):
        with pytest.raises(LabError) as error:
            provide(*arguments, **settings)
        assert list(tmp_path.glob("cache/*/*")) == []
        return str(error.value)

    return call


@pytest.fixture
def served(server):
    """The settings of a guest with this image."""

    def serve(content):
        server.files["/disk"] = content
        return {"image": f"{server.url}/disk", "checksum": f"sha256:{sha256(content)}"}

    return serve


def flatcars_digests(name):
    md5, sha1 = hashlib.md5(DISK).hexdigest(), hashlib.sha1(DISK).hexdigest()
    return f"# MD5 HASH\n{md5}  {name}\n# SHA1 HASH\n{sha1}  {name}\n# SHA512 HASH\n{sha512(DISK)}  {name}\n"


@pytest.mark.parametrize(
    ("os", "settings", "path", "checksums", "listing", "release"),
    [
        (
            "alpine",
            {},
            "/v3.24/releases/cloud/generic_alpine-3.24.1-x86_64-bios-cloudinit-r0.qcow2",
            "{}.sha512",
            lambda __: f"{sha512(DISK)}\n",
            "Alpine 3.24.1",
        ),
        (
            "alpine",
            {"version": "3.21.2", "architecture": "aarch64"},
            "/v3.21/releases/cloud/generic_alpine-3.21.2-aarch64-uefi-cloudinit-r0.qcow2",
            "{}.sha512",
            lambda __: sha512(DISK).upper(),
            "Alpine 3.21.2",
        ),
        (
            "debian",
            {},
            "/trixie/20260712-2537/debian-13-generic-amd64-20260712-2537.qcow2",
            "SHA512SUMS",
            lambda name: f"{sha512(b'')}  x{name}\n{sha512(DISK)}  {name}\n{sha512(b'')}  {name}.json\n",
            "Debian 13-20260712-2537",
        ),
        (
            "ubuntu",
            {"architecture": "aarch64"},
            "/releases/noble/release-20260705/ubuntu-24.04-server-cloudimg-arm64.img",
            "SHA256SUMS",
            lambda name: f"{sha256(DISK)} *{name}\r\n",
            "Ubuntu 24.04-20260705",
        ),
        (
            "flatcar",
            {},
            "/amd64-usr/4593.2.5/flatcar_production_qemu_image.img",
            "{}.DIGESTS",
            flatcars_digests,
            "Flatcar 4593.2.5",
        ),
        (
            "fedora_coreos",
            {"version": "43.20260101.2.0"},
            "/prod/streams/testing/builds/43.20260101.2.0/x86_64/fedora-coreos-43.20260101.2.0-qemu.x86_64.qcow2.xz",
            "meta.json",
            lambda name: json.dumps({"images": {"qemu": {"path": name, "sha256": sha256(DISK)}}}),
            "Fedora CoreOS 43.20260101.2.0",
        ),
    ],
)
def test_each_vendors_image_is_verified(server, provide, refusal, os, settings, path, checksums, listing, release):
    directory, __, name = path.rpartition("/")
    server.files = {path: DISK + b"x", f"{directory}/{checksums.format(name)}": listing(name)}
    assert "wrong checksum" in refusal(os, **settings)
    server.files[path] = DISK
    found = provide(os, **settings)
    assert (found["release"], found["disk"]["sha256"], found["disk"]["format"]) == (release, sha256(DISK), "qcow2")
    assert Path(found["disk"]["path"]).read_bytes() == DISK


@pytest.mark.parametrize(
    ("version", "architecture", "name"),
    [
        ("3.22.5", "x86_64", "generic_alpine-3.22.5-x86_64-bios-cloudinit-r0"),
        ("3.22.6", "x86_64", "alpine-3.22.6-x86_64-bios-cloudinit-r0"),
        ("3.22.10", "aarch64", "alpine-3.22.10-aarch64-uefi-cloudinit-r0"),
        ("3.23.5", "x86_64", "generic_alpine-3.23.5-x86_64-bios-cloudinit-r0"),
        ("3.23.6-r1", "x86_64", "alpine-3.23.6-x86_64-bios-cloudinit-r1"),
        ("3.24.1-r3", "x86_64", "generic_alpine-3.24.1-x86_64-bios-cloudinit-r3"),
        ("3.24.2-r2", "x86_64", "alpine-3.24.2-x86_64-cloudinit-r2"),
        ("3.24.3", "aarch64", "alpine-3.24.3-aarch64-cloudinit-r0"),
        ("3.25.0", "x86_64", "alpine-3.25.0-x86_64-cloudinit-r0"),
    ],
)
def test_alpines_image_has_the_name_of_its_time(server, provide, version, architecture, name):
    path = f"/v{version[:4]}/releases/cloud/{name}.qcow2"
    server.files = {path: DISK, f"{path}.sha512": sha512(DISK)}
    found = provide("alpine", version=version, architecture=architecture)
    assert (found["release"], found["disk"]["sha256"]) == (f"Alpine {version}", sha256(DISK))


def test_rancheros_boots_a_kernel_whose_initrd_stays_packed(server, provide):
    files = {"vmlinuz": b"kernel", "initrd": gzip.compress(b"initrd")}
    lines = [f"sha256: {sha256(data)}  {name}\nmd5: {'0' * 32}  {name}\n" for name, data in files.items()]
    server.files = {f"/v1.5.8/{name}": data for name, data in (files | {"checksums.txt": "".join(lines)}).items()}
    found = provide("rancheros")
    assert found["disk"] is None
    assert [Path(found[part]["path"]).read_bytes() for part in ("kernel", "initrd")] == list(files.values())


def test_burmillaos_needs_the_users_word(server, provide, refusal, tmp_path):
    server.files = {"/v2.0.5/vmlinuz": b"k", "/v2.0.5/initrd": b"i"}
    assert "check it yourself, and set guest_kernel to its path" in refusal("burmillaos")
    assert "One digest cannot cover" in refusal("burmillaos", checksum=f"sha256:{sha256(b'k')}")
    assert server.requests == []
    sums = tmp_path / "sums"
    sums.write_text(f"SHA256 (vmlinuz) = {sha256(b'k')}\nSHA256 (initrd) = {sha256(b'i')}\n")
    assert provide("burmillaos", checksum=str(sums))["initrd"]["sha256"] == sha256(b"i")
    sums.write_text(f"{sha256(b'other')}  vmlinuz\n")
    with pytest.raises(LabError, match="wrong checksum"):
        provide("burmillaos", checksum=str(sums))


def publish(server, release):
    packed = lzma.compress(DISK + release.encode())
    disk = {"location": f"{CATALOGUE['fedora_coreos']['mirror']}/{release}.xz", "sha256": sha256(packed)}
    artifacts = {"qemu": {"release": release, "formats": {"qcow2.xz": {"disk": disk}}}}
    server.files[f"/{release}.xz"] = packed
    server.files["/streams/stable.json"] = json.dumps({"architectures": {"x86_64": {"artifacts": artifacts}}})


def test_a_stream_is_asked_once(server, provide, refusal):
    publish(server, "1")
    assert "with an image for aarch64 on qemu" in refusal("fedora_coreos", architecture="aarch64")
    first = provide("fedora_coreos")
    assert (first["release"], first["disk"]["sha256"]) == ("Fedora CoreOS 1", sha256(DISK + b"1"))
    publish(server, "2")
    server.requests.clear()
    assert (provide("fedora_coreos"), server.requests) == (first | {"changed": False}, [])
    Path(first["disk"]["path"]).unlink()
    assert provide("fedora_coreos") == first


@pytest.mark.skipif(not PLATFORMS.exists(), reason="needs the vendors' files")
@pytest.mark.parametrize(
    ("architecture", "platform", "name"),
    [
        ("x86_64", "qemu", "qemu"),
        ("aarch64", "qemu", "qemu"),
        ("x86_64", "xen", "proxmoxve"),
        ("x86_64", "hyperv", "hyperv"),
        ("x86_64", "vmware", "vmware"),
    ],
)
def test_the_real_stream_gives_the_digest_and_the_catalogues_path(server, refusal, architecture, platform, name):
    text = server.files["/streams/stable.json"] = (PLATFORMS / "fcos-stream-stable.json").read_bytes()
    artifact = json.loads(text)["architectures"][architecture]["artifacts"][name]
    template = CATALOGUE["fedora_coreos"]["images"][platform][architecture]["disk"]
    server.files[
        "/" + template.format(series_name="stable", version=artifact["release"], architecture=architecture)
    ] = DISK
    [image] = artifact["formats"].values()
    message = refusal("fedora_coreos", architecture=architecture, platform=platform)
    assert f"should be {image['disk']['sha256']}" in message


@pytest.mark.parametrize(
    ("platform", "name", "content", "disk", "form"),
    [
        ("xen", "proxmoxve_image.img", DISK, DISK, "qcow2"),
        ("hyperv", "hyperv_vhdx_image.vhdx.zip", zipped(VHDX), VHDX, "vhdx"),
        ("vmware", "vmware_ova.ova", ova(VMDK), VMDK, "vmdk"),
    ],
    ids=["xen", "hyperv", "vmware"],
)
def test_flatcars_disk_comes_out_of_its_wrapping(server, provide, platform, name, content, disk, form):
    path = f"/amd64-usr/4593.2.5/flatcar_production_{name}"
    server.files = {path: content, f"{path}.DIGESTS": f"{sha512(content)}  flatcar_production_{name}\n"}
    found = provide("flatcar", platform=platform)["disk"]
    assert (Path(found["path"]).read_bytes(), found["sha256"], found["format"]) == (disk, sha256(disk), form)


def test_hypervisors_share_a_download_only_if_it_suits_them(provide, served):
    assert provide(**served(DISK))["disk"] == provide(platform="hyperv", **served(DISK))["disk"]
    assert provide(platform="hyperv", **served(VHDX))["disk"]["format"] == "vhdx"
    with pytest.raises(LabError, match="but a VHDX image"):
        provide(**served(VHDX))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ova(), "holds 0 VMDK disks"),
        (ova(VMDK, VMDK), "holds 2 VMDK disks"),
        (ova(VMDK)[:1600], "Cannot decompress"),
        (ova(b"# Disk DescriptorFile"), "a VMDK descriptor"),
        (VMDK + b'parentFileNameHint="base.vmdk"', "names other files"),
        (b"KDMV" + bytes(512), "names other files"),
    ],
    ids=range(6),
)
def test_a_bad_disk_for_esxi_is_refused(refusal, served, content, cause):
    assert cause in refusal(platform="vmware", **served(content))


@pytest.mark.parametrize("pack", [bytes, lzma.compress, gzip.compress, bz2.compress, zipped])
def test_a_disk_is_decompressed(provide, served, pack):
    disk = provide(**served(pack(RAW)))["disk"]
    path = Path(disk["path"])
    assert (path.read_bytes() == RAW, disk["sha256"], disk["format"]) == (True, sha256(RAW), "raw")
    assert sorted(file.name for file in path.parent.iterdir()) == ["content", "record.json"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (qcow2(backing=200), "names a backing file"),
        (gzip.compress(qcow2(backing=200)), "names a backing file"),
        (qcow2(features=4), "names an external data file"),
        (qcow2(encryption=2), "is encrypted"),
        (qcow2(version=1), "of version 1"),
        (qcow2(table=1 << 20), "cut off"),
        (DISK[:20], "cut off"),
        (b"", "is empty"),
        (PAGE.encode(), "is a web page"),
        (b"KDMV....", "a VMDK image. Convert it"),
        (bytes(32769) + b"CD001", "an ISO image"),
        (lzma.compress(DISK)[:-20], "Cannot decompress"),
        (gzip.compress(DISK)[:-10], "Cannot decompress"),
        (gzip.compress(gzip.compress(DISK)), "compressed twice"),
        (zipped(DISK, DISK), "holds 2 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_whole_disk_is_refused(refusal, served, content, cause):
    assert cause in refusal(**served(content))


def test_a_failed_download_gives_its_cause(server, refusal, served):
    settings = served(DISK)
    server.withheld["/disk"] = 76
    assert "cut off after 1024 of 1100 bytes" in refusal(**settings)
    server.files["/disk"] = PAGE
    assert "is a web page" in refusal(**settings)
    del server.files["/disk"]
    assert f"{server.url}/disk answers HTTP 404" in refusal(**settings)

    settings["checksum"] = f"{server.url}/sums"
    assert "sums answers HTTP 404" in refusal(**settings)
    server.files["/sums"] = PAGE
    assert "sums is a web page" in refusal(**settings)
    server.files["/sums"] = f"{sha256(DISK)}  other\n{hashlib.md5(DISK).hexdigest()}  disk\n"
    assert "has no SHA-256 or SHA-512 for disk" in refusal(**settings)
    server.shutdown()
    server.server_close()
    assert "Cannot reach" in refusal(**settings)


def test_a_full_disk_is_named(refusal, served, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert refusal(**served(DISK)).endswith("cache/guest-images: No space left on device.")


@pytest.mark.parametrize(
    ("os", "settings", "cause"),
    [
        ("cloud_init", {}, "Set guest_image to yours"),
        ("cloud_init", {"image": "http://127.0.0.1/disk"}, "There is no checksum for"),
        ("cloud_init", {"image": "disk.qcow2"}, "or an absolute path"),
        ("cloud_init", {"image": "/no/such/disk"}, "There is no file /no/such/disk"),
        ("cloud_init", {"image": "http://me:secret@127.0.0.1/disk"}, "must not hold a user or password"),
        ("alpine", {"checksum": f"md5:{'0' * 32}"}, "guest_checksum must be"),
        ("alpine", {"checksum": f"sha512:{'0' * 64}"}, "guest_checksum must be"),
        ("alpine", {"version": "3.24.1/../x"}, "Write it as in 3.24.1"),
        ("alpine", {"kernel_args": "quiet"}, "need guest_kernel"),
        ("burmillaos", {"platform": "hyperv"}, "no image of BurmillaOS for x86_64 on hyperv"),
        ("debian", {"version": "9-20200101-1"}, "only the series 11, 12, 13"),
        ("rancheros", {"architecture": "aarch64"}, "only for x86_64 on qemu"),
    ],
)
def test_bad_settings_are_refused_before_any_request(server, refusal, os, settings, cause):
    message = refusal(os, **settings)
    assert (cause in message, "secret" in message, server.requests) == (True, False, [])


def test_a_warm_cache_needs_no_network_and_no_hash(server, provide, served, tmp_path, monkeypatch):
    (tmp_path / "kernel").write_text("kernel")
    server.files["/sums"] = f"{sha256(DISK)}  disk"
    settings = served(DISK) | {"checksum": f"{server.url}/sums", "kernel": str(tmp_path / "kernel")}
    first = provide(**settings)
    server.requests.clear()
    monkeypatch.setattr(cache_module, "verified_sha256", None)
    assert provide(**settings) == provide(check_mode=True, **settings) == first | {"changed": False}
    assert (first["changed"], server.requests) == (True, [])


@pytest.mark.parametrize("os", ["alpine", "fedora_coreos"])
def test_check_mode_downloads_and_writes_nothing(server, provide, tmp_path, os):
    found = provide(os, check_mode=True)
    assert (found["disk"], found["changed"], server.requests, list(tmp_path.iterdir())) == (None, True, [], [])


def test_a_copied_cache_works_and_a_damaged_one_is_mended(server, provide, served, tmp_path):
    settings = served(DISK)
    provide(**settings)
    shutil.copytree(tmp_path / "cache", tmp_path / "copy", copy_function=shutil.copyfile)
    path = Path(provide(cache_dir="copy", **settings)["disk"]["path"])
    assert len(server.requests) == 1
    path.write_bytes(b"damaged")
    assert provide(cache_dir="copy", **settings)["changed"]
    assert path.read_bytes() == DISK


def test_guests_share_one_download_and_clear_what_a_crash_left(server, provide, served, tmp_path):
    (tmp_path / "cache/guest-images/partial").mkdir(parents=True)
    settings = served(RAW)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda __: provide(**settings), range(4)))
    assert (server.requests, sum(each["changed"] for each in found)) == (["/disk"], 1)
    assert len(list(tmp_path.glob("cache/*/*"))) == 1


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_local_file_is_followed_when_it_changes(provide, refusal, tmp_path, pack):
    path = tmp_path / HOSTILE
    path.write_bytes(pack(DISK))
    assert "wrong checksum" in refusal(image=str(path), checksum=f"sha512:{'0' * 128}")
    found = provide("alpine", image=str(path))
    assert (found["release"], found["disk"]["path"] == str(path)) == (f"Alpine ({HOSTILE})", pack is bytes)
    path.write_bytes(pack(RAW))
    assert provide("alpine", image=str(path))["disk"]["sha256"] == sha256(RAW)
    assert path.exists()
