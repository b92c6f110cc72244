"""The clean-up of a host that has no toolbox, in this machine's own shell."""

import os
import subprocess
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import controller
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts import run_marks
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.cleanup import clean_up, runs_on
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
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


class TestLeaseOfAKilledPlaybook:
    """`reset` and `selftest` take the lease of a host that may have no toolbox."""

    def claim(self, lease_dir, process, expiry=10**10):
        (lease_dir / "lease").symlink_to(f"killed/machine/{process}/attempt {controller.boot_id()} {expiry}")

    def test_it_is_removed_once_it_has_expired(self, host, lease_dir):
        self.claim(lease_dir, "elsewhere.1.1", expiry=0)
        clean_up(host, execute, check_mode=False)
        assert not lease_dir.exists()

    def test_it_is_removed_if_its_process_is_gone(self, host, lease_dir):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as playbook:
            self.claim(lease_dir, controller.identity(playbook.pid))
        clean_up(host, execute, check_mode=False)
        assert not lease_dir.exists()

    def test_that_of_another_controller_is_removed_only_on_the_users_word(self, host, lease_dir):
        self.claim(lease_dir, "elsewhere.1.1")
        with pytest.raises(LabError, match="The run killed is measuring on lab1"):
            clean_up(host, execute, check_mode=False)
        assert (lease_dir / "lease").is_symlink()
        clean_up(host, execute, check_mode=False, ended={"killed"})
        assert not lease_dir.exists()


class TestRunsBetweenTrials:
    """No lease is held, and only its mark shows that a run uses the host."""

    @pytest.fixture
    def manifest(self, make_lab, tmp_path):
        (tmp_path / "layercost-toolboxes").mkdir()
        return make_lab().run.manifest()

    @pytest.fixture
    def runs(self, host):
        def ask(playbook="teardown", ended_run=""):
            return run_on_one_host(runs_on(host, playbook, ended_run, check_mode=False), execute)

        return ask

    def mark(self, host, manifest, process):
        run_on_one_host(run_marks.mark(host, run_marks.key_of(manifest), run_marks.mark_of(manifest, process)), execute)

    def test_a_living_playbook_is_named_until_its_run_is_over(self, host, manifest, runs):
        self.mark(host, manifest, controller.identity(os.getpid()))
        assert f"{manifest['id']} is measuring on lab1, in this computer's process {os.getpid()}." in runs().refusal
        assert runs(ended_run=manifest["id"]).refusal
        run_on_one_host(run_marks.unmark(host, run_marks.key_of(manifest)), execute)
        assert runs() == ("", set())

    def test_the_same_playbook_may_tear_its_own_run_down(self, host, manifest, runs):
        self.mark(host, manifest, controller.identity(os.getpid()))
        assert not runs(playbook=controller.identity(os.getpid())).refusal

    def test_a_dead_playbook_has_ended_even_if_its_worker_holds_the_lease(self, host, manifest, runs, lease_dir):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as playbook:
            self.mark(host, manifest, controller.identity(playbook.pid))
        worker = f"{manifest['id']}/machine/{controller.identity(os.getppid())}/attempt"
        (lease_dir / "lease").symlink_to(f"{worker} {controller.boot_id()} {10**10}")
        assert runs() == ("", {manifest["id"]})

    def test_another_controller_counts_until_its_expiry_or_the_users_word(self, host, manifest, runs, monkeypatch):
        self.mark(host, manifest, "elsewhere.1.1")
        assert f"add -e layercost_ended_run={manifest['id']}" in runs().refusal
        assert not runs(ended_run=manifest["id"]).refusal
        monkeypatch.setattr(run_marks.time, "time", lambda: 10**11)
        assert not runs().refusal

    def test_a_run_that_outlasts_its_mark_is_still_known_by_its_lease(self, host, manifest, runs, lease_dir):
        run_on_one_host(run_marks.mark(host, "key", run_marks.RunMark("slow", "elsewhere.1.1", 1)), execute)
        (lease_dir / "lease").symlink_to(f"slow/machine/elsewhere.2.2/attempt {controller.boot_id()} {10**10}")
        assert "The run slow is measuring" in runs().refusal

    def test_a_run_of_this_computers_earlier_boot_is_over(self, host, manifest, runs):
        mark = run_marks.mark_of(manifest, "before-the-reboot.1.1")._replace(boot="another")
        run_on_one_host(run_marks.mark(host, "key", mark), execute)
        assert not runs().refusal
