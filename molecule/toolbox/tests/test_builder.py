"""A controller that has neither apt nor mmdebstrap, and a builder that it reaches over ssh as a user with sudo."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.bench.ssh_lab import run, with_user

HIDE = 'for name in apt-get mmdebstrap; do mount --bind /dev/null "$(command -v $name)"; done; exec "$@"'
NOT_DEBIAN = ["unshare", "--mount", "sh", "-ec", HIDE, "sh"]


@pytest.fixture
def directory():
    """Not pytest's, which only its owner may enter."""
    path = Path(tempfile.mkdtemp(prefix="layercost-builder-", dir="/var/tmp"))
    path.chmod(0o755)
    yield path
    shutil.rmtree(path)


def builder(directory):
    """Its sshd speaks on a pipe, outside the controller's mount namespace."""
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory / "key")
    settings = f"-o HostKey={directory}/key -o AuthorizedKeysFile={directory}/key.pub -o StrictModes=no"
    sshd = f"mkdir -p /run/sshd; exec /usr/sbin/sshd -i -f /dev/null {settings} -o 'Subsystem=sftp internal-sftp'"
    (directory / "sshd.sh").write_text(with_user(directory / "home") + sshd)
    proxy = f"nsenter --target={os.getpid()} --mount unshare --mount --uts sh -e {directory}/sshd.sh"
    return {
        "ansible_user": "lctest",
        "ansible_python_interpreter": "/usr/bin/python3",
        "ansible_ssh_private_key_file": str(directory / "key"),
        "ansible_ssh_args": f"-F /dev/null -o 'ProxyCommand={proxy}' -o UserKnownHostsFile={directory}/known_hosts",
        "ansible_ssh_host_key_checking": False,
    }


def test_the_builder_makes_one_toolbox_for_all_hosts(play, directory):
    part = directory / "it's a part"
    part.mkdir()
    (part / "build.sh").write_text("date +%N >/built")
    local = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    targets = {name: local | {"toolbox_state_dir": str(directory / name)} for name in ("one", "two")}
    hosts, playbook = directory / "hosts.json", directory / "play.json"
    hosts.write_text(json.dumps({"all": {"hosts": targets | {"forge": builder(directory)}}}))
    playbook.write_text(json.dumps([{"hosts": "one,two", "gather_facts": False, "roles": ["layercost.lab.toolbox"]}]))
    variables = {
        "toolbox_families": ["own"],
        "toolbox_recipes": {"own": {"parts": [str(part)]}},
        "toolbox_cache_dir": str(directory / "cache"),
    }

    def provide(**more):
        return play(playbook, inventory=hosts, prefix=NOT_DEBIAN, **variables, **more)

    provide().fails_with("localhost is neither Debian nor Ubuntu. Set toolbox_builder")
    provide(toolbox_builder="forg").fails_with("the inventory has no host 'forg'")
    provide(toolbox_builder="forge").succeeds()

    assert len({(directory / name / "layercost-toolboxes/own/built").read_text() for name in targets}) == 1
    assert sorted(path.suffix for path in (directory / "cache").iterdir()) == [".recipe", ".tar"]
    assert not list(Path("/var/cache").glob("layercost-build-*"))
    assert "changed:" not in provide().succeeds().output
