"""The become plugin and its choice, in real plays. The scenario rust_tools has the real sudo-rs."""

import json

import pytest
import yaml
from ansible.plugins.become import sudo as ansibles_sudo
from ansible_collections.layercost.lab.plugins.become import sudo

METHOD = "{{ lookup('layercost.lab.become_method') }}"
# It changes no user. It asks for the password `secret`, and tells the command which program has run it.
FAKE = """#!/bin/sh
while [ "$1" != /bin/sh ]; do
    [ "$1" != -p ] || prompt=$2
    shift
done
if [ "$prompt" ]; then
    until printf '{prompt}' "$prompt" >&2; read -r answer; [ "$answer" = secret ]; do echo >&2; done
fi
THROUGH=${{0##*/}} exec "$@"
"""
SUDO, SUDO_RS = "%s", "[sudo: %s] Password: "


@pytest.fixture
def become(ansible, tmp_path, monkeypatch):
    """Runs a task as the playbooks do, on a host that has these programs. Gives its stdout and stderr."""

    def run(programs, *options, **variables):
        for name, prompt in programs.items():
            (tmp_path / name).write_text(FAKE.format(prompt=prompt))
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("ANSIBLE_BECOME_ALLOW_SAME_USER", "true")
        tasks = [
            {"raw": "echo $THROUGH", "register": "ran"},
            {"debug": {"msg": "<{{ ran.stdout | trim }}|{{ ran.stderr | trim }}>"}},
        ]
        play = {"hosts": "all", "gather_facts": False, "become": True, "become_method": METHOD, "tasks": tasks}
        (tmp_path / "play.json").write_text(json.dumps([play]))
        host = {"ansible_connection": "local", **variables}
        (tmp_path / "hosts.json").write_text(json.dumps({"all": {"hosts": {"host": host}}}))
        status, output = ansible("--inventory=hosts.json", *options, "play.json")
        assert status == 0, output
        return output.partition("<")[2].partition(">")[0].split("|")

    return run


@pytest.mark.parametrize(
    ("programs", "used"),
    [
        ({"sudo": SUDO, "sudo-rs": SUDO_RS}, "sudo"),
        ({"sudo": SUDO_RS}, "sudo"),
        ({"sudo-rs": SUDO_RS.replace("Password", "Mot de passe ")}, "sudo-rs"),
    ],
)
def test_either_sudo_gets_the_password_and_its_prompt_is_no_output(become, programs, used):
    assert become(programs, ansible_sudo_pass="secret", ansible_pipelining=True) == [used, ""]


def test_the_users_own_program_is_used(become):
    assert become({"sudo": SUDO, "sudo.ws": SUDO}, ansible_become_exe="sudo.ws") == ["sudo.ws", ""]


@pytest.mark.parametrize("place", ["inventory", "command line", "ansible.cfg"])
def test_the_users_own_method_is_used(become, tmp_path, place):
    doas = "community.general.doas"
    if place == "ansible.cfg":
        (tmp_path / place).write_text(f"[privilege_escalation]\nbecome_method = {doas}\n")
    options = [f"--become-method={doas}"] if place == "command line" else []
    variables = {"ansible_become_method": doas} if place == "inventory" else {}
    assert become({"sudo": SUDO, "doas": SUDO}, *options, **variables) == ["doas", ""]


def test_it_takes_all_the_settings_of_ansibles_sudo():
    def settings(plugin):
        options = yaml.safe_load(plugin.DOCUMENTATION)["options"]
        keys = ("keyword", "vars", "env", "ini", "default")
        return {(name, key): option.get(key) for name, option in options.items() for key in keys}

    assert settings(sudo) == settings(ansibles_sudo) | {("become_exe", "default"): None}
