"""Which interpreter the toolbox's entry point `python` picks. Each host has made-up ones, and one playbook asks all."""

import json
import os
import subprocess
import sys

import pytest

ANSWERS = {"full": "echo requests", "plain": "echo plain", "old": "exit 1", "silent": "exit 0"}
# Its interpreters, the one that is named, its request; then what later tasks use, and the fact toolbox_python.
CASES = {
    "own": (["old", "silent", "plain"], None, {}, "plain", "plain"),
    "only_old": (["old"], None, {}, "toolbox", "toolbox"),
    "named": (["full"], "plain", {}, "plain", "plain"),
    "named_is_broken": (["full"], "old", {}, "full", "full"),
    "has_requests": (["full"], None, {"requests": True}, "full", "full"),
    "lacks_requests": (["plain"], None, {"requests": True}, "toolbox", "toolbox"),
    "keeps_its_own": (["plain"], None, {"requests": True, "keep_own": True}, "plain", "toolbox"),
    "named_lacks_requests": (["full"], "plain", {"requests": True}, "plain", "toolbox"),
}
IN_USE = "ansible_python_interpreter | default(ansible_facts.discovered_interpreter_python)"


@pytest.fixture(scope="module")
def picked(tmp_path_factory):
    directory = tmp_path_factory.mktemp("python")
    paths = {name: directory / name for name in ANSWERS} | {
        "toolbox": directory / "layercost-toolboxes/python/bin/python3"
    }
    paths["toolbox"].parent.mkdir(parents=True)
    for name, path in paths.items():
        path.write_text(f"#!/bin/sh\n{ANSWERS.get(name, ANSWERS['full'])}\n")
        path.chmod(0o755)
    hosts = {
        host: {
            "ansible_interpreter_python_fallback": [str(paths[name]) for name in has],
            **({"ansible_python_interpreter": str(paths[named])} if named else {}),
            **{f"toolbox_python_{key}": value for key, value in request.items()},
        }
        for host, (has, named, request, *__) in CASES.items()
    }
    shared = {"ansible_connection": "local", "toolbox_state_dir": str(directory)}
    tasks = [
        {"include_role": {"name": "layercost.lab.toolbox", "tasks_from": "python"}},
        {"debug": {"msg": f"picked {{{{ inventory_hostname }}}} {{{{ {IN_USE} }}}} {{{{ toolbox_python }}}} end"}},
    ]
    (directory / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts, "vars": shared}}))
    (directory / "play.json").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
    command = [sys.executable, "-m", "ansible", "playbook", "-i", "hosts.json", "play.json"]
    environment = os.environ | {"ANSIBLE_STDOUT_CALLBACK": "default"}
    result = subprocess.run(
        command, cwd=directory, env=environment, input="", capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    names = {str(path): name for name, path in paths.items()}
    rows = (line.split('"picked ')[1].split() for line in result.stdout.splitlines() if '"picked ' in line)
    return {host: (names[in_use], names[fact]) for host, in_use, fact, __ in rows}


@pytest.mark.parametrize("host", CASES)
def test_choice(picked, host):
    assert picked[host] == CASES[host][3:]
