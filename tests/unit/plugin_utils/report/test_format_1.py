"""The run directories in format_1/ can still be read, and give the same figures as their stored reports."""

import json
import shutil
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of

STORED = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("name", ["measured", "imported"])
def test_a_released_run_gives_the_same_overheads_and_intervals(tmp_path, name):
    run = RunDirectory(shutil.copytree(STORED / name, tmp_path / name))
    # The release ends these files' lines with CR LF, which ansible-test allows in no file of a collection.
    for series in run.raw.rglob("series.csv"):
        series.write_bytes(series.read_bytes().replace(b"\n", b"\r\n"))
    write_outputs(report_of(run), run.path, has_pages=True)
    then, now = (json.loads((path / "report.json").read_text()) for path in (STORED / name, run.path))

    assert then["overheads"]
    for old, new in zip(then["overheads"], now["overheads"], strict=True):
        del old["verdict"]
        for field, value in old.items():
            assert new[field] == (pytest.approx(value, rel=1e-9) if isinstance(value, float) else value)
    assert all(flag in now["flags"] for flag in then["flags"])
    for field in ("id", "trials", "failures", "not_run", "not_measured", "differences"):
        assert now[field] == then[field]
    # The run's id and time follow the columns that the release wrote.
    lines = [line.rsplit(",", 2)[0] for line in (run.path / "samples.csv").read_text().splitlines()]
    assert lines == (STORED / name / "samples.csv").read_text().splitlines()
    assert then["id"] in (run.path / "report.html").read_text()
