"""The disks and seeds of Hyper-V and ESXi, made by the real qemu-img and xorriso and read back with them."""

import hashlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.cache import ImageCache
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.media import provide_media
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import PRIVATE_KEY, VARIANTS, drawn

SIZE = 8 << 20
STREAM = ("-o", "subformat=streamOptimized")


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture
def raw(tmp_path):
    path = tmp_path / "it's $(a) disk, raw"
    path.write_bytes(b"boot".ljust(SIZE - 4096, b"\0") + os.urandom(4096))
    return path


def disk(raw, form="qcow2", *options):
    path = raw.with_name(f"nbd:source {form}")
    run("qemu-img", "convert", "-f", "raw", "-O", form, *options, raw, path)
    return {"path": str(path), "format": form, "sha256": sha256(path)}


def provide(directory, blueprint, form="vhdx", check_mode=False):
    cache = ImageCache(directory, check_mode=check_mode, say=print)
    return provide_media(blueprint, form, cache), cache.changed


@pytest.mark.parametrize("source", ["raw", "qcow2", "vhdx", "vmdk"])
@pytest.mark.parametrize("form", ["vhdx", "vmdk"])
def test_a_disk_keeps_its_content_and_is_made_once(tmp_path, raw, source, form):
    blueprint = {"disk": disk(raw, source)}
    media, changed = provide(tmp_path / "a cache", blueprint, form)
    path = media["disk"]["path"]
    assert (media, changed) == (
        {"disk": {"path": path, "sha256": sha256(path), "virtual_size": SIZE}, "seed": None},
        True,
    )
    run("qemu-img", "compare", "-f", "raw", "-F", form, raw, path)
    about = json.loads(run("qemu-img", "info", "--output=json", path))
    assert (about["format"], about["virtual-size"]) == (form, SIZE)
    assert form == "vhdx" or about["format-specific"]["data"]["create-type"] == "streamOptimized"

    moved = {"disk": blueprint["disk"] | {"path": "/gone"}}
    assert provide(tmp_path / "a cache", moved, form) == (media, False)


@pytest.mark.parametrize(("form", "options"), [("vhdx", ()), ("vmdk", STREAM)])
def test_a_vendors_own_disk_stays_as_it_is(tmp_path, raw, form, options):
    source = disk(raw, form, *options)
    assert provide(tmp_path, {"disk": source}, form)[0]["disk"]["sha256"] == source["sha256"]


def test_a_copied_cache_is_kept_and_a_damaged_file_is_made_again(tmp_path, raw):
    blueprint = {"disk": disk(raw)}
    first = provide(tmp_path / "one", blueprint)[0]["disk"]
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    media, changed = provide(tmp_path / "two", blueprint)
    assert (media["disk"]["sha256"], changed) == (first["sha256"], False)
    Path(first["path"]).write_bytes(b"damaged")
    assert provide(tmp_path / "one", blueprint)[1]
    run("qemu-img", "compare", "-f", "raw", raw, first["path"])


@pytest.mark.parametrize("system", ["alpine", "rancheros"])
def test_a_seed_holds_its_files_is_private_and_is_the_same_everywhere(tmp_path, raw, system):
    blueprint = drawn(system, platform="hyperv", **VARIANTS["hostile"]) | {"disk": disk(raw)}
    seed = provide(tmp_path / "one", blueprint)[0]["seed"]
    path, out = Path(seed["path"]), tmp_path / "out"
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert sorted(file.name for file in path.parent.iterdir()) == ["record.json", "seed.iso"]
    run("xorriso", "-osirrox", "on", "-indev", path, "-extract", "/", out)
    files = {str(file.relative_to(out)): file.read_text() for file in out.rglob("*") if file.is_file()}
    assert {"label": path.read_bytes()[32808:32840].decode().strip(), "files": files} == blueprint["seed"]

    time.sleep(1.1)
    assert provide(tmp_path / "two", blueprint)[0]["seed"]["sha256"] == seed["sha256"] == sha256(path)
    other = drawn(system, platform="hyperv") | {"disk": blueprint["disk"]}
    assert provide(tmp_path / "one", other)[0]["seed"]["sha256"] != seed["sha256"]


def test_check_mode_writes_nothing_and_knows_a_warm_cache(tmp_path, raw):
    blueprint, cache = drawn("alpine", platform="hyperv"), tmp_path / "cache"
    assert provide(cache, blueprint, check_mode=True) == ({"disk": None, "seed": None}, True)
    blueprint["disk"] = disk(raw)
    assert provide(cache, blueprint, check_mode=True) == ({"disk": None, "seed": None}, True)
    assert not cache.exists()
    media, __ = provide(cache, blueprint)
    assert provide(cache, blueprint, check_mode=True) == (media, False)


@pytest.mark.parametrize("check_mode", [False, True])
@pytest.mark.parametrize(("kept", "cause"), [("xorriso", "no qemu-img.*qemu-utils"), ("qemu-img", "no xorriso")])
def test_a_missing_tool_is_named(tmp_path, raw, monkeypatch, kept, cause, check_mode):
    blueprint = drawn("alpine", platform="vmware") | {"disk": disk(raw)}
    (tmp_path / kept).symlink_to(shutil.which(kept))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LabError, match=cause):
        provide(tmp_path / "cache", blueprint, check_mode=check_mode)


def test_what_cannot_be_made_leaves_nothing(tmp_path, raw):
    good, cache = disk(raw), tmp_path / "cache"
    run("qemu-img", "create", "-f", "qcow2", "-b", raw, "-F", "raw", tmp_path / "overlay")
    for blueprint, cause in [
        ({"disk": None}, "only a disk image with a boot loader"),
        ({"disk": good, "kernel": good}, "only a disk image with a boot loader"),
        ({"disk": good | {"format": "vhdx"}}, "qemu-img failed on the controller: .*Could not open"),
        ({"disk": good | {"path": str(tmp_path / "overlay")}}, "names a backing file"),
    ]:
        with pytest.raises(LabError, match=cause):
            provide(cache, blueprint)
    assert list(cache.rglob("*")) == [cache / "guest-images"]
    with pytest.raises(LabError, match="must have a relative path"):
        provide(cache, {"disk": good, "seed": {"label": "cidata", "files": {"../user-data": ""}}})


PLAY = """\
- hosts: all
  gather_facts: false
  tasks:
    - layercost.lab.guest_media:
        blueprint: "{{ lookup('file', 'blueprint.json') | from_json }}"
        format: vmdk
        cache_dir: "{{ playbook_dir }}/cache"
"""


def test_guests_share_the_work_and_no_key_is_shown(ansible, tmp_path, raw):
    blueprint = drawn("alpine", platform="vmware", **VARIANTS["hostile"]) | {"disk": disk(raw)}
    (tmp_path / "blueprint.json").write_text(json.dumps(blueprint))
    (tmp_path / "play.yml").write_text(PLAY)
    status, output = ansible("-vvv", "-i", "a,b,c", "play.yml")
    assert (status, "changed=1" in output, PRIVATE_KEY.splitlines()[1] in output) == (0, True, False), output
    assert sorted(path.name for path in tmp_path.glob("cache/*/*/[ds]*")) == ["disk.vmdk", "seed.iso"]
    assert provide(tmp_path / "cache", blueprint, "vmdk")[1] is False
