"""A run against another baseline, and the links that the report may move."""

import shutil

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.rebased import RebasedRun
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import (
    BIND,
    NATIVE,
    VOLUME,
    entry,
    failed,
    finish,
    new_run,
    report_of,
)
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run

NESTED = {"flag": "nested", "subject": "local", "detail": "It is a virtual machine."}
BUSY = {"flag": "not_quiet", "subject": "local", "detail": "It was busy."}


def files_of(run):
    return {path: path.read_bytes() for path in run.path.rglob("*") if path.is_file()}


def rebased(run, baseline):
    return report_of(RebasedRun(run, baseline).store(run.path.parent))


def subjects(report, name):
    return [flag["subject"] for flag in report.flags if flag["flag"] == name]


def test_a_copy_keeps_the_flags_headlines_and_failures_and_needs_no_original(tmp_path):
    run = finish(new_run(tmp_path, flags=[NESTED]), entry(NATIVE, 2, flags=[BUSY]), failed(VOLUME, 3))
    (run.raw / "3").mkdir()
    (run.raw / "3/measure.err").write_text("No space left")
    write_outputs(report_of(run), run.path)
    before = files_of(run)
    copy = RebasedRun(run, BIND).store(tmp_path)
    write_outputs(report_of(copy), copy.path)
    assert files_of(run) == before
    assert ((tmp_path / "latest").resolve(), (tmp_path / "latest-report").resolve()) == (run.path, copy.path)

    shutil.rmtree(run.path)
    report = report_of(copy)
    assert {row["baseline"] for row in report.overheads} == {BIND}
    assert [row["slowdown"] for row in report.headline_rows] == pytest.approx([1 / 1.001, 1, 1.25 / 1.001])
    assert NESTED in report.flags and BUSY in report.flags
    assert (copy.path / report.results.failures[0]["raw"] / "measure.err").read_text() == "No space left"
    assert report.results.copy_of == run.path.name


def test_a_copy_is_found_again_until_the_run_goes_on(tmp_path):
    run = finish(new_run(tmp_path), skip=[(BIND, 10)])
    copy = RebasedRun(run, BIND).store(tmp_path)
    assert RebasedRun(run, BIND).find(tmp_path).path == copy.path
    assert RebasedRun(copy, BIND).find(tmp_path).path == copy.path
    assert RebasedRun(run, VOLUME).find(tmp_path) is None
    run.journal.append(entry(BIND, 10))
    assert RebasedRun(run, BIND).find(tmp_path) is None


def test_an_unknown_baseline_names_the_nearest(tmp_path):
    with pytest.raises(LabError, match=f"no stack of the run. Did you mean '{BIND}'"):
        RebasedRun(finish(new_run(tmp_path)), "local/docker/bnid")


def test_a_warning_that_needs_the_planned_baseline_stays_and_so_do_the_environments(tmp_path):
    run = simulated_run(tmp_path, "{target: all, runtime: native}", "{benchmark: iozone}")
    report = rebased(run, "alpine1/native")
    assert subjects(report, "faster_than_host") == ["iozone on debian1/native"]
    assert report.differences == report_of(run).differences != []


def test_a_workload_without_that_name_takes_the_same_stack_without_the_axis(tmp_path):
    stacks = "{target: lab1, runtime: [native, docker], storage: [bind, layer]}"
    report = rebased(simulated_run(tmp_path, stacks, "{benchmark: [iozone, linpack]}"), "lab1/docker/layer")
    assert {(row["workload"], row["baseline"]) for row in report.headline_rows} == {
        ("iozone", "lab1/docker/layer"),
        ("linpack", "lab1/docker"),
    }


def test_a_workload_that_did_not_run_on_it_keeps_its_baseline_and_says_so(tmp_path):
    stacks = "{target: lab1, runtime: [native, docker]}, {target: alpine1, runtime: native, suites: [disk]}"
    report = rebased(simulated_run(tmp_path, stacks, "{benchmark: [iozone, linpack]}"), "alpine1/native")
    assert report.results.baselines["linpack", "lab1/docker"] == "lab1/native"
    assert subjects(report, "baseline_kept") == ["linpack"]


def test_other_work_than_the_baselines_is_flagged(tmp_path):
    run = simulated_run(tmp_path, "{target: lab1, runtime: native, instances: [1, 2]}", "{benchmark: iozone}")
    assert subjects(rebased(run, "lab1/native"), "unlike_baseline") == ["iozone on lab1/native/instances=2"]


def test_an_import_says_that_its_conditions_are_unknown_and_leaves_a_measured_run_the_latest(tmp_path):
    run = finish(new_run(tmp_path))
    write_outputs(report_of(run), run.path)
    imported = SampleImport(run.path / "samples.csv", BIND, 2).store(tmp_path)
    assert ((tmp_path / "latest").resolve(), (tmp_path / "latest-report").resolve()) == (run.path, imported.path)
    assert subjects(report_of(run), "unknown_conditions") == []
    assert subjects(report_of(imported), "unknown_conditions") == ["run"]
    assert subjects(rebased(imported, VOLUME), "unknown_conditions") == ["run"]


def test_among_imports_alone_the_newest_is_the_latest(tmp_path):
    run = finish(new_run(tmp_path / "elsewhere"))
    write_outputs(report_of(run), run.path)
    for baseline in (BIND, VOLUME):
        imported = SampleImport(run.path / "samples.csv", baseline, 2).store(tmp_path)
        assert (tmp_path / "latest").resolve() == imported.path
