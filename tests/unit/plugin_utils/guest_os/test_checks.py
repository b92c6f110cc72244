"""The checks that `finish` makes in a guest, against a table of mounts and a docker that the test writes."""

import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import describe, finish_script
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.scripts import DATA_DIR, script
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import CATALOGUE, guest

ON_DISK = "/dev/vda / ext4 rw 0 0\n/dev/vdb HERE/data ext4 rw,relatime 0 0\n"
BOUND = f"{ON_DISK}/dev/vdb HERE/docker ext4 rw 0 0\n"


@pytest.mark.parametrize(
    ("mounts", "root", "driver", "cause"),
    [
        (ON_DISK, "data/docker", "overlay2", ""),
        (BOUND, "docker", "overlay2", ""),
        (BOUND, "docker", "devicemapper\n Data loop file: x", ""),
        (BOUND, "docker", "devicemapper\n Pool Name: x", "device-mapper pool"),
        (ON_DISK, "docker", "overlay2", "which is not on the data disk"),
        (ON_DISK, "data2", "overlay2", "which is not on the data disk"),
        (f"{BOUND}tmpfs HERE/docker tmpfs rw 0 0\n", "docker", "overlay2", "which is not on the data disk"),
        (ON_DISK.replace("relatime", "noexec"), "data/docker", "overlay2", "allow programs"),
        (ON_DISK.splitlines()[0], "data/docker", "overlay2", "is not mounted"),
        (ON_DISK.replace("/dev/vda / ext4", "rootfs / rootfs"), "data/docker", "overlay2", "runs from memory"),
    ],
)
def test_dockers_data_must_be_on_the_data_disk(tmp_path, mounts, root, driver, cause):
    (tmp_path / root).mkdir(parents=True)
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "mounts").write_text(mounts.replace("HERE", str(tmp_path)))
    text = script(
        ["check"],
        f"docker() {{ echo ' Storage Driver: {driver}\n Docker Root Dir: {tmp_path / root}'; }}",
        "date() { echo $((now)); }; sleep() { now=1000; }; now=0",
        *("check_not_in_memory /etc", "check_data_disk", "check_docker"),
    )
    text = text.replace("/proc/mounts", str(tmp_path / "mounts")).replace(DATA_DIR, str(tmp_path / "data"))
    done = subprocess.run(["sh", "-c", text], capture_output=True, text=True, check=False)
    assert (done.returncode, cause in done.stderr) == (1 if cause else 0, True), done.stderr


@pytest.mark.parametrize(
    ("os", "engine", "running", "is_accepted"),
    [
        ("rancheros", "docker-19.03.15", "19.03.15", True),
        ("rancheros", "docker-17.12.1-ce", "17.12.1-ce", True),
        ("rancheros", "docker-18.09.9", "19.03.15", False),
        ("burmillaos", "docker-25.0.18", "v25.0.18+own", True),
        ("burmillaos", "docker-25.0.1", "25.0.18", False),
        ("burmillaos", "docker-25.0.18", "29.8.2", False),
    ],
)
def test_the_engine_that_runs_must_be_the_pinned_one(os, engine, running, is_accepted):
    settings, system = describe(guest(os), CATALOGUE)
    docker = f"docker() {{ echo 'Client:\n Version: 1.2.3\nServer:\n Server Version: {running}'; }}"
    others = "".join(f"check_{name}() {{ :; }}\n" for name in ("data_disk", "quiet", "docker"))
    text = finish_script(settings, system | {"engine": engine})
    text = text.replace("check_not_in_memory /home", f"{docker}\n{others}sync() {{ :; }}")
    done = subprocess.run(["sh", "-c", text], capture_output=True, text=True, check=False)
    assert (done.returncode == 0, f"runs Docker {running}" in done.stderr) == (is_accepted, not is_accepted)
