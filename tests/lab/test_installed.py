"""The installed collection, run by an ordinary user with sudo. It replaces your local lab."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.bench.ssh_lab import USER_ID, with_user

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "layercost"
EXPERIMENT = {
    "stacks": [{"target": "local", "runtime": ["native", "docker"], "storage": "volume", "client": "client"}],
    "workloads": [{"benchmark": "iozone", "size": "1m"}, {"benchmark": "netperf", "duration": 1}],
    "rounds": 2,
}
VARIABLES = {"layercost_experiment": EXPERIMENT, "monitor_quiet_wait": 0, "monitor_repeats": 0}
LAB = ("/run/netns/layercost-local", "/run/layercost", "/run/layercost-docker/layercost-local", "/var/lib/layercost")


def snapshot(tree):
    """Without the bytecode that Ansible's own loader leaves beside any collection's plugins, where it may."""
    paths = (path for path in tree.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.is_dir() or path.lstat().st_mtime_ns for path in paths}


def lab_parts():
    return [path for path in LAB if Path(path).exists()]


class User:
    """Exists only in a mount namespace, which lasts as long as its first process."""

    def __init__(self, installation, pid):
        self.installation, self.home, self._pid = installation, installation.directory / "home/user", pid

    def run(self, *argv, cwd=None):
        enter = ["nsenter", f"--target={self._pid}", "--mount", "--uts", f"--setuid={USER_ID}", "--setgid=65534"]
        login = ["env", "--unset=XDG_CACHE_HOME", f"--chdir={cwd or self.home}", f"HOME={self.home}", "USER=lctest"]
        return self.installation.run(*enter, *login, "LOGNAME=lctest", *argv)

    def play(self, name, *more, cwd=None):
        inventory = self.installation.tree / "inventories/local"
        command = ["ansible-playbook", "-i", inventory, "-e", json.dumps(VARIABLES), *more, f"layercost.lab.{name}"]
        return self.run(*command, cwd=cwd)

    def install(self, source):
        shutil.rmtree(self.installation.tree.parent, ignore_errors=True)
        self.run("ansible-galaxy", "collection", "install", "--offline", source)


@pytest.fixture(scope="module")
def user(installation):
    script = with_user(installation.directory / "home") + "echo ready; exec cat"
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--mount", "--uts", "sh", "-ec", script], **streams) as holder:
        assert holder.stdout.readline() == b"ready\n"
        found = User(installation, holder.pid)
        archive = installation.build()
        (found.home / ".cache/layercost").mkdir(parents=True)
        for path in CACHE.glob("core-*"):
            shutil.copy(path, found.home / ".cache/layercost")
        # So that it could write into the collection, if it tried.
        installation.run("chown", "-R", str(USER_ID), found.home, installation.collections, "source")
        found.install(archive)
        yield found
        found.play("teardown")


def test_check_mode_changes_nothing(user):
    user.play("teardown")
    assert "changed: [local]" in user.play("provision", "--check")
    assert lab_parts() == []


@pytest.mark.parametrize("source", ["archive", "git"])
def test_site_runs_from_any_directory_and_writes_nothing_into_the_collection(user, source):
    installation, directory = user.installation, user.home / f"it's a {source}"
    user.install(installation.build() if source == "archive" else f"git+file://{installation.directory}/source")
    user.run("mkdir", directory)
    before = snapshot(installation.tree)

    printed = user.play("site", cwd=directory)

    assert "8 of 8 trials succeeded" in printed
    assert "DEPRECATION" not in printed, printed
    assert {path.lstat().st_uid for path in user.home.rglob("*")} == {USER_ID}
    assert (directory / "results/latest/report.html").is_file()
    assert snapshot(installation.tree) == before


def test_a_run_goes_through_ansible_runner_as_awx_starts_it(user):
    user.installation.install("ansible-runner")
    job, results = user.home / "job", user.home / "kept"
    for name, content in {
        "project/lab.yml": json.dumps([{"import_playbook": "layercost.lab.site"}]),
        "env/extravars": json.dumps(VARIABLES | {"layercost_results_dir": str(results)}),
        "inventory/hosts.yml": (user.installation.tree / "inventories/local/hosts.yml").read_text(),
    }.items():
        (job / name).parent.mkdir(parents=True)
        (job / name).write_text(content)
    user.installation.run("chown", "-R", str(USER_ID), job)

    user.run("ansible-runner", "run", job, "--playbook=lab.yml", "--ident=1")

    assert (job / "artifacts/1/status").read_text() == "successful"
    events = [json.loads(path.read_text()) for path in (job / "artifacts/1/job_events").iterdir()]
    assert any("8 of 8 trials succeeded" in event.get("stdout", "") for event in events)
    assert len((results / "latest/trials.jsonl").read_text().splitlines()) == 8


def test_teardown_leaves_nothing(user):
    user.play("provision")
    assert lab_parts()
    user.play("teardown")
    assert lab_parts() == []
