"""The entry point `python`. The tests of the class are one story, and run in order."""

import io
import json
import re
import tarfile
from pathlib import Path

import pytest

SCENARIO = Path(__file__).parents[1]
LAUNCHER = "/data/a b:c/layercost-toolboxes/python/bin/python3"
REMOVAL = dict.fromkeys(("docker_storage_state", "docker_network_state", "toolbox_state"), "absent")


def write_busybox_root(path, applets):
    with tarfile.open(path, "w") as tar:
        tar.add(Path("/bin/busybox").resolve(), "bin/busybox")
        for name in applets - {"busybox"}:
            link = tarfile.TarInfo(f"bin/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, "busybox"
            tar.addfile(link)
        users, text = tarfile.TarInfo("etc/passwd"), b"root:x:0:0::/data:/bin/sh\n"
        users.size = len(text)
        tar.addfile(users, io.BytesIO(text))


@pytest.fixture(scope="module")
def inside(docker, host, tmp_path_factory):
    """Starts the host `bare`, whose engine is the lab's, and runs scripts there."""
    archive = tmp_path_factory.mktemp("bare") / "root.tar"
    write_busybox_root(archive, set(host.check_output("/bin/busybox --list").split()))
    image = docker("import", archive)
    socket = f"--volume={docker.docker_host.removeprefix('unix://')}:/var/run/docker.sock"
    options = ("--name=lctest-bare", "--network=none", "--read-only", "--volume=/data", "--tmpfs=/tmp", socket)
    try:
        docker("run", "--detach", *options, image, "sleep", "3600")
        yield lambda script, *words: docker("exec", "lctest-bare", "sh", "-ec", script, "sh", *words)
    finally:
        docker.attempt("rm", "--force", "--volumes", "lctest-bare")
        docker("rmi", image)


@pytest.fixture(scope="module")
def play(host, inside):
    def run(**variables):
        inventories = (str(SCENARIO.parent / "inventory"), str(SCENARIO / "inventory"))
        command = "ANSIBLE_FORCE_COLOR=0 ansible-playbook -i %s -i %s -e %s %s"
        return host.check_output(command, *inventories, json.dumps(variables), str(SCENARIO / "python.yml"))

    return run


class TestHostWithOnlyBusyBox:
    def test_removal_brings_no_python_to_a_host_without_an_engine(self, run_role, inside):
        no_engine = {"docker_storage_state": "absent", "docker_storage_docker_host": "unix:///data/none.sock"}
        assert not run_role("docker_storage", hosts="bare", **no_engine).changed
        assert inside("find /data -name 'layercost-*'") == ""

    def test_check_mode_ships_nothing(self, run_role, inside):
        run_role("docker_network", hosts="bare", check=True)
        assert inside("find /data -name 'layercost-*'") == ""

    def test_docker_roles_work_after_one_look(self, play, docker, inside):
        assert inside("find / -xdev -name 'lib*'") == ""
        assert play().count("Look for Python]") == 1
        assert docker.names("volume", "name=layercost-") == {"layercost-volume", "layercost-data"}
        assert docker.names("container", "name=layercost-") == {"layercost-data"}
        assert docker.names("network", "name=layercost-") == {"layercost-nat"}

    @pytest.mark.parametrize("pipelining", [True, False])
    def test_children_inherit_no_setting(self, inside, pipelining):
        environment = inside(f"cat /data/environment.{pipelining}")
        assert re.search(r"^PATH=", environment, re.MULTILINE)
        assert not re.findall(r"^(?:LD_|PYTHON).*", environment, re.MULTILINE)

    def test_python_starts_itself_and_ignores_the_hosts_settings(self, inside):
        program = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import requests; print(6 * 7)'])"
        assert inside('PYTHONHOME=/none "$1" -c "$2" 2>&1', LAUNCHER, program) == "42"

    def test_interpreter_that_cannot_be_replaced_is_refused(self, run_role):
        run_role(
            "docker_network", hosts="bare", ansible_python_interpreter="/none", fails_with="Set it in the inventory"
        )

    def test_removal_ends_with_python(self, play, docker, inside):
        play(**REMOVAL)
        assert not [
            name for kind in ("volume", "container", "network") for name in docker.names(kind, "name=layercost-")
        ]
        assert inside("find /data -name 'layercost-*'") == ""
