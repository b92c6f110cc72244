"""A real Debian 13 whose only sudo is sudo-rs, with a password, and whose coreutils are uutils."""

import json
from pathlib import Path

import pytest

INVENTORY = Path(__file__).parents[1] / "inventory"
EXPERIMENT = {
    "stacks": [{"target": "rusty", "runtime": ["native", "docker"], "storage": ["volume", "bind"]}],
    "workloads": [{"benchmark": "iozone", "size": "1m"}],
    "rounds": 1,
}
# Runs a command on a terminal, types the password at each prompt, and prints what the terminal showed.
AT_A_TERMINAL = """
import os, pty, sys, time
def read(terminal):
    shown = os.read(terminal, 4096)
    if shown.endswith(b"Password: "):
        time.sleep(0.5)
        os.write(terminal, b"secret\\n")
    return shown
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], read)))
"""


@pytest.fixture(scope="module")
def inside(docker):
    return lambda script, user="root": docker("exec", f"--user={user}", "lctest-rusty", "sh", "-ec", script)


@pytest.fixture(scope="module")
def with_defaults(play, tmp_path_factory):
    """Runs a playbook without the checkout's ansible.cfg."""
    groups = tmp_path_factory.mktemp("groups") / "groups.json"
    groups.write_text(json.dumps({"lab_metal": {"hosts": {"rusty": None}}}))

    def start(name, **variables):
        return play(name, EXPERIMENT, [INVENTORY, groups], ["env", "--unset=ANSIBLE_CONFIG"], **variables)

    return start


def test_the_host_has_only_those_tools(inside):
    assert inside("command -v sudo || command -v sudo.ws || command -v sudo-rs") == "/usr/bin/sudo-rs"
    assert "GNU" not in inside("env --version; cat --version; chroot --version")


def test_the_private_daemon_leaves_the_hosts_firewall_alone(inside):
    assert "DOCKER" in inside("nsenter --net=/run/netns/lctest-inner iptables-save")
    assert "DOCKER" not in inside("iptables-save")


@pytest.mark.parametrize("pipelining", [False, True])
def test_an_experiment_runs(with_defaults, pipelining):
    """Without pipelining, sudo-rs has a terminal. With it, the password and the script share standard input."""
    run = with_defaults("site", ansible_pipelining=pipelining).succeeds().run
    assert [trial["status"] for trial in run.trials] == ["ok"] * 3
    assert run.trial("rusty/docker/volume")["observed"]["measure"]["storage"] == "volume"


@pytest.mark.parametrize(("password", "cause"), [("wrong", "Incorrect sudo password"), ("", "Missing sudo password")])
def test_a_bad_password_is_named(with_defaults, password, cause):
    with_defaults("provision", ansible_sudo_pass=password).fails_with(cause)


def test_reset_and_teardown_work(with_defaults, inside):
    with_defaults("reset").succeeds()
    with_defaults("teardown").succeeds()
    assert "layercost-toolboxes" not in inside("ls /var/lib/layercost")


def test_the_setup_installs_a_package(docker, inside):
    script = "/srv/checkout/scripts/install-packages.sh"
    shown = docker("exec", "--user=tester", "lctest-rusty", "python3", "-c", AT_A_TERMINAL, script, "hello")
    assert shown.count("Password:") == 1
    assert inside("hello; find /usr/sbin -name policy-rc.d") == "Hello, world!"


@pytest.mark.parametrize(("tag", "options"), [("NOPASSWD:", "site"), ("", "--ask-become-pass site")])
def test_make_asks_for_the_password_only_if_it_is_needed(inside, tag, options):
    inside(f"echo 'tester ALL=(ALL:ALL) {tag} ALL' >/etc/sudoers")
    inside("printf '#!/bin/sh\\necho \"$@\"\\n' >/usr/local/bin/ansible-playbook; chmod +x /usr/local/bin/*")
    assert inside("/srv/checkout/scripts/playbook.sh site", "tester") == options
