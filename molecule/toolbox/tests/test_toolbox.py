import hashlib
import json
import os
import shutil
from functools import partial
from pathlib import Path

import pytest

TOOLBOXES = Path("/var/lib/layercost-test/layercost-toolboxes")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "layercost"
PROGRAMS = [
    "/usr/local/bin/layercost-linpack",
    "/usr/local/bin/layercost-stream",
    "/usr/bin/iozone",
    "/usr/bin/netperf",
]


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def image_of(family):
    return f"localhost/layercost-{family}:{(TOOLBOXES / family).readlink().name.rpartition('-')[2]}"


@pytest.fixture
def role(run_role, docker):
    return partial(run_role, "toolbox", toolbox_docker_hosts=[docker.docker_host])


def test_it_is_named_by_its_content():
    name = (TOOLBOXES / "core").readlink().name
    assert name == f"core-{digest(CACHE / f'{name}.tar')[:16]}"


def test_image_and_chroot_have_the_same_programs(docker):
    in_image = docker("run", "--rm", "--network=none", image_of("core"), "sha256sum", *PROGRAMS).split()[::2]
    assert in_image == [digest(TOOLBOXES / "core" / program[1:]) for program in PROGRAMS]


def test_it_holds_no_compiler_and_nothing_of_the_builder():
    assert not [
        path for path in ("usr/bin/gcc", "etc/resolv.conf", "etc/hostname") if (TOOLBOXES / "core" / path).exists()
    ]


def test_manifest_names_the_versions():
    assert json.loads((TOOLBOXES / "core/.layercost/manifest.json").read_text())["packages"].keys() >= {
        "libc6",
        "netperf",
    }


def test_other_users_cannot_reach_its_set_uid_programs(host):
    assert host.file(str(TOOLBOXES)).mode == 0o700


def test_missing_image_is_imported_without_shipping_again(role, docker):
    inode = (TOOLBOXES / "core").stat().st_ino
    docker("rmi", image_of("core"))
    assert role(check=True).changed
    assert docker.attempt("image", "inspect", image_of("core")).failed
    assert role().changed
    assert docker.inspect("image", image_of("core"))["Config"]["Labels"] == {"layercost.lab": "toolbox"}
    assert (TOOLBOXES / "core").stat().st_ino == inode


def test_damaged_archive_is_refused_and_leaves_nothing(role, tmp_path):
    name = (TOOLBOXES / "core").readlink().name
    for recipe in CACHE.glob("*.recipe"):
        shutil.copy(recipe, tmp_path)
    (tmp_path / f"{name}.tar").write_bytes((CACHE / f"{name}.tar").read_bytes() + bytes(512))
    state = tmp_path / "a b'$(c)"
    role(toolbox_cache_dir=str(tmp_path), toolbox_state_dir=str(state), fails_with="arrived damaged")
    assert list((state / "layercost-toolboxes").iterdir()) == []


def test_a_relative_cache_is_where_the_user_is(role, tmp_path, monkeypatch):
    name = (TOOLBOXES / "core").readlink().name
    (tmp_path / "cache").mkdir(0o700)
    for path in (*CACHE.glob("core-*.recipe"), CACHE / f"{name}.tar"):
        (tmp_path / "cache" / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    assert not role(check=True, toolbox_cache_dir="cache").changed
    assert role(check=True, toolbox_cache_dir="elsewhere").changed


def test_users_image_becomes_a_toolbox(role, docker, lab, tmp_path):
    docker("import", "--change=ENV GREETING it is $5", lab["local"]["lab_image_archive"], "lctest-own")
    images = {"toolbox_images": {"own": "lctest-own"}, "toolbox_images_docker_host": docker.docker_host}
    own = partial(role, toolbox_families=["own"], toolbox_cache_dir=str(tmp_path), **images)
    try:
        assert own().changed
        assert not own().changed
        script = '. /.layercost/environment; /busybox echo "$GREETING"'
        printed = docker("run", "--rm", "--network=none", image_of("own"), "/.layercost/busybox", "sh", "-c", script)
        assert printed == docker(
            "run", "--rm", "--network=none", "lctest-own", "/busybox", "sh", "-c", 'echo "$GREETING"'
        )
        assert printed.startswith("it is")
    finally:
        docker("rmi", "lctest-own")


def test_build_works_with_an_old_keyring_and_leaves_mounts_shared(host, tmp_path):
    """Ubuntu 22.04's newest keys are Debian 11's, and systemd shares every mount."""
    old = "/usr/share/keyrings/debian-archive-bullseye-automatic.gpg"
    if not Path(old).exists():
        pytest.skip("This system no longer has Debian 11's key.")
    arguments = f"family=bare architecture=amd64 cache_dir={tmp_path} suite=trixie keyring={old}"
    build = 'ansible localhost -m layercost.lab.toolbox_build -a "$1 mirror=http://deb.debian.org/debian"'
    prepare = "mount -t tmpfs none /etc/apt/trusted.gpg.d && mount --make-rshared /"
    script = f"{prepare} && {build} >&2 && findmnt --noheadings --output PROPAGATION /"
    assert host.check_output("unshare --mount sh -c %s sh %s", script, arguments) == "shared"
    assert len(list(tmp_path.glob("bare-*.tar"))) == 1


def test_unknown_family_is_refused(role):
    role(toolbox_families=["cor"], fails_with="There is no toolbox 'cor'")


def test_removal_stops_at_a_live_mount(role, host, tmp_path):
    (tmp_path / "precious").write_text("kept")
    point = (TOOLBOXES / "core/work").resolve()
    host.check_output("mount --bind %s %s", str(tmp_path), str(point))
    try:
        role(toolbox_state="absent", fails_with="something is mounted at")
    finally:
        host.check_output("umount %s", str(point))
    assert (tmp_path / "precious").read_text() == "kept"


def test_absent_removes_ours_alone(role, docker):
    assert role(toolbox_state="absent").changed
    assert not TOOLBOXES.exists()
    assert docker("images", "--format={{.Repository}}").split() == [docker.image]
    assert not role(toolbox_state="absent").changed
