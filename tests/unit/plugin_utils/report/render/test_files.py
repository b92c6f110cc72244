import csv
import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import (
    BIND,
    NATIVE,
    VOLUME,
    failed,
    finish,
    new_run,
    report_of,
)


def written(run):
    write_outputs(report_of(run), run.path)
    with (run.path / "report.csv").open(newline="") as stream:
        return json.loads((run.path / "report.json").read_bytes()), list(csv.DictReader(stream))


def test_json_and_csv_hold_the_same_rows(tmp_path):
    run = finish(new_run(tmp_path), failed(BIND, 1, "bytes that are no text: \udcff"))
    document, table = written(run)
    assert (document["format"], document["id"], document["scale"]) == (1, run.path.name, "full")
    assert document["failures"][0]["errors"][0].endswith("\udcff")
    assert len(table) == 6
    of_run = {"run_id": run.path.name, "run_created": run.manifest()["created"][:19] + "Z"}
    assert [list(row.items()) for row in table] == [
        [(field, "" if value is None else str(value)) for field, value in (row | of_run).items()]
        for row in document["overheads"]
    ]


def test_files_change_only_with_their_content_and_never_in_check_mode(tmp_path):
    run = finish(new_run(tmp_path))
    assert write_outputs(report_of(run), run.path, check_mode=True)
    assert not list(run.path.glob("*.csv"))
    assert write_outputs(report_of(run), run.path)
    assert not write_outputs(report_of(run), run.path, check_mode=True)
    moved = type(run)(run.path.rename(tmp_path / "moved"))
    assert not write_outputs(report_of(moved), moved.path)


@pytest.mark.parametrize("name", ["=cmd()", "+1", "-1", "@a", "'=a"])
def test_a_formula_is_inert_and_a_negative_number_is_a_number(tmp_path, name):
    __, table = written(finish(new_run(tmp_path, {NATIVE: NATIVE, name: NATIVE})))
    assert table[1]["stack"] == f"'{name}"
    assert float(table[1]["change_pct"]) == pytest.approx(-100 / 3)


@pytest.mark.parametrize("name", ["=cmd()", "'=a", "'a", 'a,"b";c', "a\rb\nc", "{{ 7*7 }}", "żółć"])
def test_samples_csv_reads_back_to_the_same_overheads(tmp_path, name):
    run = finish(new_run(tmp_path, {NATIVE: NATIVE, name: NATIVE, VOLUME: name}), failed(VOLUME, 2))
    __, table = written(run)
    __, again = written(SampleImport(run.path / "samples.csv", None, 2).store(tmp_path))
    # In an import every metric is a headline, so the corrections differ.
    assert [row | {"headline": "", "p_adjusted": ""} for row in again] == [
        row | {"headline": "", "p_adjusted": ""} for row in table
    ]
