"""The first class sees what converge.yml made. The second starts from nothing."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import pytest

BIND_DIR = Path("/var/lib/layercost-test/layercost-work")
OURS = "label=layercost.lab=storage"
NO_DAEMON = "unix:///run/layercost-test/no-daemon.sock"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "docker_storage")


class TestConverged:
    def test_objects_carry_the_label(self, docker):
        assert docker.names("volume", OURS) == {"layercost-volume", "layercost-data"}
        assert docker.names("container", OURS) == {"layercost-data"}

    def test_data_container_never_ran(self, docker):
        assert docker.inspect("container", "layercost-data")["State"]["Status"] == "created"

    def test_data_container_lends_its_own_named_volume(self, docker):
        docker.shell("echo lent >/work/note", "--volumes-from=layercost-data")
        assert docker.shell("cat /work/note", "--volume=layercost-data:/work") == "lent"
        assert docker.shell("ls /work", "--volume=layercost-volume:/work") == ""

    def test_bind_directory_reaches_the_host(self, docker, host):
        docker.shell("echo bound >/work/note", f"--mount=type=bind,source={BIND_DIR},target=/work")
        assert host.file(f"{BIND_DIR}/note").content_string == "bound\n"

    def test_data_container_follows_the_image(self, docker, role, lab):
        image = docker("import", "--message=another", lab["local"]["lab_image_archive"])
        role(docker_storage_variants=["data_container"], docker_storage_image=image)
        assert docker.inspect("container", "layercost-data")["Image"] == image

    def test_absent_removes_all_whatever_the_variants(self, docker, role):
        role(docker_storage_state="absent", docker_storage_variants=[])
        assert docker.names("volume", "name=layercost-") == docker.names("container", OURS) == set()
        assert not BIND_DIR.exists()


class TestFromNothing:
    @pytest.fixture(scope="class", autouse=True)
    def _nothing(self, role):
        role(docker_storage_state="absent")

    def test_check_mode_makes_nothing(self, docker, role):
        variants = ["volume", "bind", "data_container"]
        assert role(check=True, docker_storage_variants=variants, docker_storage_image=docker.image).changed
        assert docker.names("volume", OURS) == docker.names("container", OURS) == set()
        assert not BIND_DIR.exists()

    def test_foreign_volume_is_refused_and_kept(self, docker, role, request):
        docker("volume", "create", "layercost-volume")
        request.addfinalizer(lambda: docker("volume", "rm", "layercost-volume"))
        assert not role(fails_with="The volume layercost-volume exists without the label").changed
        assert not role(docker_storage_state="absent").changed

    def test_foreign_container_is_refused_and_kept(self, docker, role, request):
        docker("create", "--name=layercost-data", docker.image, "/busybox")
        request.addfinalizer(lambda: docker("rm", "layercost-data"))
        refusal = "The container layercost-data exists without the label"
        role(fails_with=refusal, docker_storage_variants=["data_container"], docker_storage_image=docker.image)
        assert not role(docker_storage_state="absent").changed

    @pytest.mark.parametrize(
        ("variables", "cause"),
        [
            ({"docker_storage_variants": ["volumes"]}, "Got no match for: volumes"),
            ({"docker_storage_variants": ["data_container"]}, "needs docker_storage_image"),
            ({"docker_storage_variants": ["data_container"], "docker_storage_image": "lctest-none"}, "never pulls"),
            ({"docker_storage_bind_dir": "/var/lib/layercost-test/work"}, "does not start with layercost-"),
            ({"docker_storage_docker_host": NO_DAEMON}, "No Docker engine answers"),
        ],
    )
    def test_bad_input_changes_nothing(self, role, variables, cause):
        assert not role(fails_with=cause, **variables).changed

    def test_other_filesystem_is_flagged(self, role, request):
        in_memory = tempfile.mkdtemp(prefix="layercost-$HOME '", dir="/dev/shm")
        request.addfinalizer(lambda: shutil.rmtree(in_memory))
        outcome = role(docker_storage_variants=["bind"], docker_storage_bind_dir=in_memory)
        assert f"the bind directory {in_memory} is on another filesystem" in outcome.output

    def test_absent_stops_at_a_mount(self, role, host, tmp_path, request):
        disk, inside = tmp_path / "disk", tmp_path / "layercost-work/a disk"
        inside.mkdir(parents=True)
        disk.mkdir()
        (disk / "precious").touch()
        host.run_expect([0], "mount --bind %s %s", str(disk), str(inside))
        request.addfinalizer(lambda: host.run_expect([0], "umount %s", str(inside)))
        role(docker_storage_state="absent", docker_storage_bind_dir=str(inside.parent), fails_with="holds a mount")
        assert (disk / "precious").exists()

    def test_absent_needs_no_daemon(self, role):
        BIND_DIR.mkdir()
        role(docker_storage_state="absent", docker_storage_docker_host=NO_DAEMON)
        assert not BIND_DIR.exists()
