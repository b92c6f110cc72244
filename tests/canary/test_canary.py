"""What the engine assumes of ansible-core beyond its public API, tried on the locked release and on the newest.

If only the newest fails, Ansible has changed. plugins/plugin_utils/actions/base.py is then the file to adapt.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
# The newest ansible-core refuses to start on an older Python, and says which one it needs.
PYTHON = "3.13"
ROUTE = ["first", "second", "first", "third", "second"]
# It changes no user. It drops sudo's options, and tells the command which host's connection has brought it.
FAKE_SUDO = """#!/bin/sh
while [ "$1" != /bin/sh ]; do shift; done
CANARY_HOST={host} exec "$@"
"""


def run(*argv, **options):
    """Returns a command's output, and fails the test if the command fails."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(argv, text=True, check=False, **streams, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def install_newest_core(prefix):
    """Makes a Python environment with the newest ansible-core and the collection's own requirements."""
    assert shutil.which("micromamba"), f"Put micromamba on the PATH. It installs Python {PYTHON} from conda-forge."
    channel = ["--override-channels", "--channel=conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", f"--prefix={prefix}", *channel, f"python={PYTHON}", "pip")
    install = [prefix / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile"]
    run(*install, "ansible-core", "--requirement", CHECKOUT / "meta/ee-requirements.txt")
    # Or pip would quietly stay with an older release, once the newest needs a newer Python.
    run(*install, "--upgrade", "--no-deps", "--ignore-requires-python", "ansible-core")


def write_inventory(directory):
    """Returns an inventory of three hosts. All are this machine, each with a fake sudo of its own."""
    hosts = {}
    for name in set(ROUTE):
        sudo = directory / f"sudo-of-{name}"
        sudo.write_text(FAKE_SUDO.format(host=name))
        sudo.chmod(0o755)
        hosts[name] = {"ansible_become_exe": str(sudo)}
    variables = {
        "ansible_connection": "local",
        "ansible_python_interpreter": "{{ ansible_playbook_python }}",
        "canary_output": str(directory / "passes.json"),
        "guest_dns": {"name": "of {{ inventory_hostname }}", "values": [1, 0.5, True, None]},
    }
    (directory / "hosts.yml").write_text(json.dumps({"all": {"hosts": hosts, "vars": variables}}))
    return directory / "hosts.yml"


@pytest.fixture(scope="module", params=["locked", "newest"])
def playbook(request, tmp_path_factory):
    """Runs loop.yml. Gives its output, the passes of its two loops, and what the action saw in each loop."""
    directory = tmp_path_factory.mktemp(request.param)
    programs = Path(sys.executable).parent
    if request.param == "newest":
        install_newest_core(directory / "python")
        programs = directory / "python/bin"
    (directory / "ansible_collections/layercost").mkdir(parents=True)
    (directory / "ansible_collections/layercost/lab").symlink_to(CHECKOUT)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE")}
    environment["ANSIBLE_COLLECTIONS_PATH"] = str(directory)
    environment["ANSIBLE_BECOME_ALLOW_SAME_USER"] = "true"
    options = {"cwd": directory, "env": environment}

    print(run(programs / "ansible-playbook", "--version", **options))
    output = run(programs / "ansible-playbook", "-i", write_inventory(directory), HERE / "loop.yml", **options)
    loops = json.loads((directory / "passes.json").read_text())
    return {"output": output, "loops": loops, "seen": [passes[-1]["seen"] for passes in loops]}


def test_the_lookup_sends_each_step_to_the_host_that_the_action_wants(playbook):
    assert [seen["hosts"] for seen in playbook["seen"]] == [ROUTE, ROUTE]


def test_a_loop_stops_when_its_work_is_done(playbook):
    for passes in playbook["loops"]:
        assert len(passes) <= len(ROUTE)
        assert [one["more"] for one in passes] == [True] * (len(passes) - 1) + [False]


def test_each_loop_has_one_new_worker_whose_parent_is_the_playbook(playbook):
    first, second = playbook["seen"]
    assert len(set(first["workers"])) == len(set(second["workers"])) == 1
    assert first["workers"] != second["workers"]
    assert first["playbook"] == second["playbook"] != os.getpid()


def test_files_and_scripts_reach_a_host_and_are_removed_again(playbook):
    seen = playbook["seen"][0]
    assert (seen["copy_arrived"], seen["upload_printed"], seen["left"]) == (True, "uploaded", [])


def test_variables_become_pythons_own_types(playbook):
    seen = playbook["seen"][0]
    assert seen["variable"] == {"name": "of second", "values": [1, 0.5, True, None]}
    assert seen["types"] == ["NoneType", "bool", "dict", "float", "int", "list", "str"]


def test_workers_share_a_directory_that_ends_with_the_playbook(playbook):
    first, second = playbook["seen"]
    assert (first["scratch_existed"], second["scratch_existed"]) == (False, True)
    assert not Path(first["scratch"]).exists()


def test_an_action_can_ask_whether_a_plugin_is_installed(playbook):
    assert playbook["seen"][0]["has_plugin"] == [True, False]


def test_nothing_that_the_engine_uses_is_deprecated(playbook):
    assert "DEPRECATION" not in playbook["output"]
