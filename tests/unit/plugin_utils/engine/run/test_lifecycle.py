import dataclasses
import os
import subprocess
import threading

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import controller
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle


def test_resume_trims_a_torn_line(make_lab):
    lab = make_lab()
    lab.drive()
    whole = lab.run.journal.path.read_bytes()
    lab.run.journal.path.write_bytes(whole + whole[:30])
    lab.resume()
    assert lab.run.journal.path.read_bytes() == whole


@pytest.mark.parametrize(
    ("change", "seed", "cause"),
    [
        ({"rounds": 2}, None, "The experiment had rounds 1, and now has 2"),
        ({"margin_pct": 10.0}, None, "had margin_pct 2.0, and now has 10.0"),
        ({"series": []}, None, "The stack 'lab1/native' is gone"),
        ({"scripts": {"script": {"measure": "true"}}}, None, "The scripts of the benchmark script are not the same"),
        ({}, 2, "seed was 1, and is now 2"),
    ],
)
def test_changed_plan_is_not_resumed(make_lab, change, seed, cause):
    lab = make_lab()
    lifecycle.check_resumable(lab.run, lab.plan, 1, os.getpid())
    with pytest.raises(LabError, match=cause):
        lifecycle.check_resumable(lab.run, dataclasses.replace(lab.plan, **change), seed, os.getpid())


def test_resume_takes_over_more_retries_and_more_time(make_lab):
    lab = make_lab()
    workloads = [dataclasses.replace(lab.plan.workloads[0], time_limit=9999)]
    lab.plan = dataclasses.replace(lab.plan, retries=5, workloads=workloads)
    lifecycle.check_resumable(lab.run, lab.plan, None, os.getpid())
    lab.resume()
    stored = lab.run.manifest()["plan"]
    assert (stored["retries"], stored["workloads"][0]["time_limit"]) == (5, 9999)


@pytest.mark.parametrize("change", [{"work": "none"}, {"operations": "other"}])
def test_what_the_monitors_figures_mean_may_not_change(make_lab, change):
    lab = make_lab()
    changed = dataclasses.replace(lab.plan, workloads=[dataclasses.replace(lab.plan.workloads[0], **change)])
    with pytest.raises(LabError, match="the plan has changed"):
        lifecycle.check_resumable(lab.run, changed, None, os.getpid())


def test_run_of_a_living_controller_is_not_resumed(make_lab):
    lab = make_lab()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        lab.run.lock_file("controller").write_text(controller.identity(other.pid))
        with pytest.raises(LabError, match=f"still running, in process {other.pid}"):
            lab.resume()
    lab.resume()
    assert lab.run.manifest()["resumes"] == 1


def test_controller_that_a_resume_could_not_see_runs_no_more_trials(make_lab):
    lab = make_lab()
    lab.run.lock_file("controller").write_text("elsewhere.1.1")
    lab.resume()
    lab.observe("lab1")
    with pytest.raises(LabError, match="Another controller has resumed"):
        lab.drive(playbook="elsewhere.1.1")
    assert lab.steps == []
    assert lab.drive() and lab.steps


def test_resume_waits_for_an_orphaned_worker(make_lab):
    lab = make_lab()
    worker = lifecycle.join_as_worker(lab.run)
    threading.Timer(0.3, worker.close).start()
    lab.resume()
    assert worker.closed
    assert lab.shown == ["Waiting for the interrupted run's last step to end."]


def test_results_below_a_file_are_refused(tmp_path):
    (tmp_path / "file").touch()
    lifecycle.check_can_start(tmp_path / "new/deeper")
    with pytest.raises(LabError, match="not a directory that you can write to"):
        lifecycle.check_can_start(tmp_path / "file/results")
