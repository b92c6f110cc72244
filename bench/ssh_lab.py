"""Hosts that are reached over ssh, as an ordinary user with sudo.

Each is a network namespace with an sshd, and with directories and a lease of its own. The controller is
one more namespace. The user exists only in the mount namespaces of those sshds.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path("/var/lib/layercost-test/ssh")
PASSWORD = "it's a $test"
USER_ID = 59999
AS_CONTROLLER = ("nsenter", "--net=/run/netns/lctest-controller")


def run(*argv: str | Path, given: str = "") -> str:
    result = subprocess.run(argv, input=given, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


def with_user(home: Path, asks_password: bool = False) -> str:
    """Commands that add the user lctest, whose home is home/user, to a new mount namespace."""
    (home / "etc").mkdir(parents=True)
    (home / "user").mkdir()
    run("chown", str(USER_ID), home / "user")
    hashed = run("openssl", "passwd", "-6", "-stdin", given=PASSWORD)
    rule = f"lctest ALL=(ALL) {'' if asks_password else 'NOPASSWD:'} ALL"
    files = {
        "passwd": Path("/etc/passwd").read_text() + f"lctest:x:{USER_ID}:65534::{home}/user:/bin/sh\n",
        "shadow": f"root:*:20000::::::\nlctest:{hashed}:20000::::::\n",
        "sudoers": f"Defaults !fqdn, logfile={home}/sudo.log, loglinelen=0\n{rule}\n",
    }
    for file, text in files.items():
        (home / "etc" / file).write_text(text)
        (home / "etc" / file).chmod(0o644 if file == "passwd" else 0o440)
    return "".join(f"mount --bind {home}/etc/{file} /etc/{file}; " for file in files) + "hostname localhost; "


def socket_of(name: str) -> str:
    return f"unix:///run/layercost-docker/lctest-{name}/default/docker.sock"


class SshLab:
    def __init__(self, names: Sequence[str], with_docker: Collection[str] = (), asking: Collection[str] = ()) -> None:
        """On the hosts in `asking`, sudo wants a password."""
        self._names, self._with_docker, self._asking = names, with_docker, asking
        self.addresses = {name: f"10.214.0.{11 + index}" for index, name in enumerate([*names, "controller"])}

    def variables(self, name: str) -> dict[str, Any]:
        """A host's, for an inventory."""
        directories = {f"layercost_{kind}_dir": f"{ROOT}/{name}/it's $({kind})" for kind in ("data", "state", "lease")}
        return directories | {
            "ansible_host": self.addresses[name],
            "ansible_user": "lctest",
            "ansible_python_interpreter": sys.executable,
            "ansible_ssh_private_key_file": str(ROOT / "key"),
            "ansible_ssh_common_args": f"-F /dev/null -o UserKnownHostsFile={ROOT}/known_hosts",
            "ansible_control_path_dir": str(ROOT / "control"),
            "layercost_docker_host": socket_of(name),
        }

    @contextmanager
    def running(self) -> Iterator[SshLab]:
        ROOT.mkdir(parents=True)
        servers: list[subprocess.Popen[bytes]] = []
        try:
            self._set_namespaces("present")
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", ROOT / "key")
            key = (ROOT / "key.pub").read_text()
            (ROOT / "known_hosts").write_text("".join(f"{address} {key}" for address in self.addresses.values()))
            servers.extend(map(self._start_sshd, self._names))
            yield self
        finally:
            for master in (ROOT / "control").glob("*"):
                subprocess.run(["ssh", "-O", "exit", "-S", master, "none"], capture_output=True, check=False)
            for server in servers:
                server.terminate()
                server.wait()
            self._set_namespaces("absent")
            run("rm", "-r", "--one-file-system", ROOT)

    def _set_namespaces(self, state: str) -> None:
        hosts = {
            name: {
                "layercost_netns": f"lctest-{name}",
                "layercost_lab_address": address,
                "local_lab_docker": name in self._with_docker,
            }
            for name, address in self.addresses.items()
        }
        variables = {
            "ansible_connection": "local",
            "ansible_python_interpreter": sys.executable,
            "layercost_switch": "lctest-ssh",
            "layercost_data_dir": str(ROOT),
            "local_lab_state": state,
        }
        inventory = ROOT / "namespaces.json"
        inventory.write_text(json.dumps({"all": {"hosts": hosts, "vars": variables}}))
        run("ansible", "all", "-i", inventory, "-m", "include_role", "-a", "name=layercost.lab.local_lab")

    def _start_sshd(self, name: str) -> subprocess.Popen[bytes]:
        home = ROOT / name
        prepare = with_user(home, name in self._asking)
        settings = {
            "ListenAddress": self.addresses[name],
            "HostKey": ROOT / "key",
            "AuthorizedKeysFile": ROOT / "key.pub",
            "StrictModes": "no",
            "PidFile": "none",
            "Subsystem": "sftp internal-sftp",
        }
        (home / "sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
        script = f"{prepare}mkdir -p /run/sshd; exec /usr/sbin/sshd -D -e -f {home}/sshd_config"
        enter = ["nsenter", f"--net=/run/netns/lctest-{name}", "unshare", "--mount", "--uts", "--propagation=slave"]
        return subprocess.Popen([*enter, "sh", "-ec", script], stderr=subprocess.DEVNULL)
