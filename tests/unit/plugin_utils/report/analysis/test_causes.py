"""An explanation recovers the costs of mechanisms that a simulation has planted, and invents none."""

import json
import re
import shutil

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.explanation import (
    explained_run,
    latest_explanation,
    read_explanation,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.as_json import report_json
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_markdown import markdown_text
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.sections import document
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.explained import ADDED, explain, measured
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of


def shares(report, stack):
    return {cause["mechanism"]: cause["share_pct"] for cause in report.causes if cause["stack"] == stack}


def printed(report):
    return " ".join(terminal_text(report, None).split())


def test_each_mechanism_gets_its_share_and_the_rest_stays_unexplained(tmp_path):
    report = explain(measured(tmp_path, workloads="{benchmark: probe, test: [syscall, file_create, tcp_rr]}"))
    assert shares(report, "lab1/docker") == pytest.approx({"seccomp": 60, "cgroup": 20, "unexplained": 20}, abs=3)
    assert list(shares(report, "lab1/docker")) == ["seccomp", "cgroup", "unexplained"]
    assert shares(report, "lab1/docker/layer")["union_filesystem"] == pytest.approx(100 * 50 / 70, abs=1)
    assert shares(report, "lab1/docker/nat")["nat"] == pytest.approx(60, abs=1)
    for stack in {cause["stack"] for cause in report.causes}:
        assert sum(shares(report, stack).values()) == pytest.approx(100)
    stored = json.loads(report_json(report))["causes"][0]
    assert stored["ci_low_pct"] < stored["share_pct"] < stored["ci_high_pct"]
    assert (stored["workload"], stored["weakens_isolation"]) == ("probe test=syscall", True)


def test_the_first_screen_names_the_cause_and_warns_of_weaker_isolation(tmp_path):
    run = measured(tmp_path)
    assert "run the playbook explain" in printed(report_of(run))
    report = explain(run)
    assert report.findings[0]["text"] == (
        "Docker adds 19 µs to a system call (+20%), most of it from the seccomp filter. "
        "Turning seccomp off avoids that part, but weakens isolation."
    )
    for text in (printed(report), markdown_text(document(report, {}))):
        assert "Little or none: the AppArmor profile." in text and ") is unexplained" in text
        assert "run the playbook explain" not in text


def test_a_remedy_for_a_small_part_is_not_on_the_first_screen(tmp_path):
    added = {"seccomp": 6, "other": 94}
    text = explain(measured(tmp_path, added=added), added=added).findings[0]["text"]
    assert re.fullmatch(r"Docker adds .*, [56] to [67]% of it from the seccomp filter\.", text)


def test_a_cost_that_does_not_show_again_gets_no_cause(tmp_path):
    report = explain(measured(tmp_path), added={})
    assert report.causes == []
    assert [one["outcome"] for one in report.explanation["headlines"]] == ["not_confirmed"]


def test_a_cost_of_no_mechanism_gets_no_cause(tmp_path):
    report = explain(measured(tmp_path, added={"other": 20}), added={"other": 20})
    assert report.causes == []
    assert "No cause is sure." in printed(report)


def test_a_cause_that_the_noise_hides_is_not_called_small(tmp_path):
    report = explain(measured(tmp_path), noise=0.1, seed=3)
    assert report.causes == []
    assert re.search(r"No cause is sure. Not sure: the seccomp filter \d+% \(", printed(report))


def test_a_mechanism_that_helps_is_no_cause(tmp_path):
    added = {"other": 30, "cgroup": -10}
    report = explain(measured(tmp_path, added=added), added=added)
    assert report.causes == []
    assert re.search(r"Without the container's cgroup, the overhead grows by (4[7-9]|5[0-3])% ", printed(report))


def test_a_removal_that_failed_is_not_measured_and_the_others_count(tmp_path):
    report = explain(measured(tmp_path), lost=[("lab1/docker/without=cgroup", number) for number in range(1, 11)])
    assert shares(report, "lab1/docker") == pytest.approx({"seccomp": 60, "unexplained": 40}, abs=3)
    assert "Not measured: the container's cgroup." in printed(report)
    assert "Only 40 of the explanation's 50 trials succeeded." in printed(report) and "It broke." in printed(report)


def test_a_kernel_that_has_changed_since_the_run_is_named(tmp_path):
    run = measured(tmp_path)
    with run.editing() as manifest:
        manifest["environments"]["lab1"]["kernel"] = "5.10.0"
    assert "so the causes are those of today's system: kernel." in (text := printed(explain(run, added=ADDED)))
    assert "Read with care: the causes were measured after a change of kernel." in text


def test_an_explanation_moves_with_its_run_and_a_damaged_one_is_named(tmp_path):
    run = measured(tmp_path / "here")
    explain(run)
    moved = type(run)(shutil.move(run.path, tmp_path / "there"))
    explanation = latest_explanation(moved)
    assert explained_run(explanation).path == moved.path and explained_run(moved) is None
    (explanation.path / "run.json").write_text("{")
    with pytest.raises(LabError, match=r"Cannot read the explanation .* is not JSON.* Remove it, or explain again\."):
        read_explanation(explanation)
