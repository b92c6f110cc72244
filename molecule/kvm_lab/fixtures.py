"""The fixture `kvm`, for the scenarios with guests."""

import os
import subprocess
from pathlib import Path

import pytest

URI = "qemu+unix:///system?socket=/run/layercost-libvirt/lctest-vmhost/libvirt-sock"
DOCKER_HOST = "unix:///run/layercost-docker/lctest-vmhost/default/docker.sock"
FOREIGN_DOMAIN = (
    "<domain type='qemu'><name>layercost-theirs</name><memory>65536</memory><os><type>hvm</type></os></domain>"
)


class Command:
    """Calling it gives the output, and fails the test if the command fails."""

    def __init__(self, *words):
        self._words = words

    def attempt(self, *words):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run([*self._words, *words], check=False, **options)

    def __call__(self, *words):
        result = self.attempt(*words)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip()


class KvmLab:
    directory = Path("/var/lib/layercost-test-guests")
    virsh = Command("virsh", "--quiet", "--connect", URI)

    def __init__(self, play, docker):
        self._play = play
        self.docker = docker
        self.inventory = [
            Path(__file__).with_name("hosts.yml"),
            Path(os.environ["MOLECULE_SCENARIO_DIRECTORY"], "inventory"),
        ]

    def play(self, name, experiment=None, **variables):
        return self._play(name, experiment, self.inventory, **variables)

    def keys_of(self, guest):
        (directory,) = self.directory.glob(f"ssh/*/{guest}")
        return directory

    def login(self, guest):
        return Command("ssh", "-F", self.keys_of(guest) / "config", "guest")

    def check_system(self, guest, user, become):
        """What every guest system ends with."""
        script = (
            "id -un; stat -c %d /var/lib/layercost; "
            f"{become} sh -ec 'id -u; stat -c %d \"$(docker info --format {{{{.DockerRootDir}}}})\" /'"
        )
        name, data_disk, root, dockers_disk, system_disk = self.ssh(guest, script).split()
        assert (name, root) == (user, "0")
        assert data_disk == dockers_disk != system_disk
        assert not {"chronyd", "ntpd", "systemd-timesyn", "cron", "crond"} & set(
            self.ssh(guest, "cat /proc/[0-9]*/comm; true").split()
        )

    def ssh(self, guest, script):
        return self.login(guest)(script)

    def states(self):
        rows = (line.split() for line in self.virsh("list", "--all", "--managed-save").splitlines())
        return {row[1]: row[2] for row in rows}

    @property
    def is_emulated(self):
        words = set(Path("/proc/cpuinfo").read_text().split())
        return not Path("/dev/kvm").exists() or ("flags" in words and words.isdisjoint({"vmx", "svm"}))


@pytest.fixture(scope="module")
def kvm(play, docker_client):
    return KvmLab(play, docker_client(DOCKER_HOST, "lctest-busybox"))
