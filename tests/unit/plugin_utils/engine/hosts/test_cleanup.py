"""The clean-up of a host that has no toolbox, in this machine's own shell."""

import subprocess
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.cleanup import clean_up
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import read_reply
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import REMOTE_LAB


def execute(script):
    done = subprocess.run(script.shell, input=script.text, capture_output=True, text=True, check=True)
    return read_reply(done.stdout, done.stderr)


@pytest.fixture
def lease_dir(tmp_path):
    (tmp_path / "lease/layercost-processes").mkdir(parents=True)
    return tmp_path / "lease"


@pytest.fixture
def host(tmp_path, lease_dir):
    places = {"data_dir": str(tmp_path), "state_dir": str(tmp_path), "lease_dir": str(lease_dir)}
    return replace(REMOTE_LAB.hosts["lab1"], docker_host=f"unix://{tmp_path}/docker.sock", **places)


def test_an_empty_lease_directory_is_removed(host, lease_dir):
    clean_up(host, execute, check_mode=False)
    assert not lease_dir.exists()


def test_check_mode_leaves_it(host, lease_dir):
    clean_up(host, execute, check_mode=True)
    assert (lease_dir / "layercost-processes").is_dir()


def test_a_file_of_someone_else_keeps_it(host, lease_dir):
    (lease_dir / "notes").write_text("mine")
    clean_up(host, execute, check_mode=False)
    assert (lease_dir / "notes").read_text() == "mine"
