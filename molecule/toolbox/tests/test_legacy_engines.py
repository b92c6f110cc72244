"""The toolbox under the seccomp trap of old engines, and under the profile that they get instead."""

import json
import subprocess
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Stack
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes import ProcessSpec, runtime_for
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import LOCAL_LAB

THREADS = "/usr/local/bin/layercost-stream 8000000 2 2"
TRAP = {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{"names": ["clone3"], "action": "SCMP_ACT_ERRNO"}]}


@pytest.fixture
def launch(docker):
    """Runs a script by the trial's own command, as if the lab's daemon had said that it is 1.13."""

    def run(script, **fields):
        image = docker("images", "--quiet", "localhost/layercost-core").split()[0]
        security = json.loads(docker("info", "--format={{json .SecurityOptions}}"))
        daemon = {"version": "1.13.1", "security_options": security, "selinux": False, "images": {"core": image}}
        target = replace(LOCAL_LAB.hosts["local"], docker_host=docker.docker_host)
        stack = Stack("local", "docker", **fields)
        spec = ProcessSpec("lctest-old", target, {"docker": {docker.docker_host: daemon}}, stack, "core")
        command = ["/bin/busybox", "sh", "-c", runtime_for(spec).command()]
        return subprocess.run(command, input=script, text=True, capture_output=True, check=False)

    return run


def test_eperm_for_clone3_stops_the_threads(launch, tmp_path):
    (tmp_path / "trap.json").write_text(json.dumps(TRAP))
    result = launch(THREADS, engine_args=f"--security-opt seccomp={tmp_path}/trap.json")
    assert "Thread creation failed: Operation not permitted" in result.stderr


def test_our_profile_lets_them_start(launch):
    result = launch(THREADS)
    assert result.returncode == 0, result.stderr
    assert "triad" in result.stdout.lower()


def test_our_profile_is_a_filter_that_refuses(launch):
    result = launch("grep ^Seccomp: /proc/self/status; /usr/bin/unshare --user true")
    assert result.stdout.split() == ["Seccomp:", "2"]
    assert "Operation not permitted" in result.stderr


def test_volume_is_mounted_and_labelled_without_the_option_mount(launch, docker, request):
    request.addfinalizer(lambda: docker("volume", "rm", "layercost-volume"))
    assert launch("echo kept >/work/note", storage="volume").returncode == 0
    assert docker.shell("cat /work/note", "--volume=layercost-volume:/work") == "kept"
    assert docker.inspect("volume", "layercost-volume")["Labels"] == {"layercost.lab": "storage"}
