"""Files of samples that name their runs, as samples.csv does."""

import csv
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.sample_files import read_samples
from ansible_collections.layercost.lab.plugins.plugin_utils.report.rebased import RebasedRun
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import BIND, finish, new_run, report_of

HEADER = "metric,unit,better,value,workload,stack,round,machine,run_id,run_created\n"
MONDAY, TUESDAY = "20260302-020000-a,2026-03-02T02:00:00Z", "20260303-020000-a,2026-03-03T02:00:00Z"


def read(*rows):
    text = HEADER + "".join(f"time,s,lower,1.5,{row}\n" for row in rows)
    return read_samples(Path("pasted.csv"), text.encode(), "metal")[0]


def runs_in(run, name):
    write_outputs(report_of(run), run.path)
    with (run.path / name).open(newline="") as stream:
        header, *rows = csv.reader(stream)
    assert header[-2:] == ["run_id", "run_created"]
    return {(row[header.index("workload")], *row[-2:]) for row in rows}


@pytest.mark.parametrize(
    "second",
    [
        pytest.param(f"build,metal,1,lab1,{TUESDAY}", id="the same round again"),
        pytest.param(f"build,metal,2,lab1,{TUESDAY}", id="further rounds of a stack"),
        pytest.param(f"build,metal,,lab2,{TUESDAY}", id="a stack without rounds"),
        pytest.param(f"build,vm,1,lab1,{TUESDAY}", id="another stack in the same round"),
        pytest.param("build,vm,1,lab1,20260303-020000-a,", id="a run without its time"),
        pytest.param("build,vm,1,lab1,,", id="a row without a run"),
    ],
)
def test_samples_of_two_runs_are_neither_paired_nor_merged(second):
    with pytest.raises(LabError, match=r"line 3: .* at line 2 is from the run '20260302-020000-a'.* playbook trend"):
        read(f"build,metal,1,lab1,{MONDAY}", second)


@pytest.mark.parametrize("second", [f"link,metal,1,lab1,{TUESDAY}", f"build,vm,1,lab2,{TUESDAY}"])
def test_runs_that_share_no_stack_and_no_round_may_be_in_one_file(second):
    assert len({sample.run_id for sample in read(f"build,metal,1,lab1,{MONDAY}", second)}) == 2


def test_a_users_own_column_run_id_still_only_numbers_the_rows():
    assert [sample.run_id for sample in read("build,metal,,,1,", "build,metal,,,2,")] == [None, None]
    with pytest.raises(LabError, match="the row 'mean' looks computed"):
        read("build,metal,,,1,", "build,metal,,,mean,")


def test_a_time_is_read_in_its_zone_or_refused():
    assert read("build,metal,1,,monday,2026-03-02 04:30+02:00")[0].run_created == "2026-03-02T02:30:00Z"
    with pytest.raises(LabError, match="line 2: run_created is '3/2/2026', which is not a time"):
        read("build,metal,1,,monday,3/2/2026")


@pytest.mark.parametrize("name", ["samples.csv", "report.csv"])
def test_a_copy_and_an_import_name_the_runs_that_measured(tmp_path, name):
    runs = [finish(new_run(tmp_path, workloads=[workload])) for workload in ("a", "b")]
    for run, stamp in zip(runs, (MONDAY, TUESDAY), strict=True):
        with run.editing() as manifest:
            manifest["id"], manifest["created"] = stamp.split(",")
    expected = [{("a", *MONDAY.split(","))}, {("b", *TUESDAY.split(","))}]
    assert [runs_in(run, name) for run in runs] == expected
    assert runs_in(RebasedRun(runs[0], BIND).store(tmp_path), name) == expected[0]
    (tmp_path / "pasted.csv").write_text("".join((run.path / "samples.csv").read_text() for run in runs))
    assert runs_in(SampleImport(tmp_path / "pasted.csv", None, 2).store(tmp_path), name) == expected[0] | expected[1]
