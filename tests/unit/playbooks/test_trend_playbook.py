"""The playbook `trend`, without an inventory."""

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.trend.nights import night


@pytest.fixture
def results(tmp_path):
    (tmp_path / "results").mkdir()
    night(tmp_path / "results", 1)
    return tmp_path / "results"


def test_check_mode_prints_and_writes_nothing(ansible, results):
    status, output = ansible("layercost.lab.trend", "--check")
    assert (status, "Trend of 1 run on 2026-01-01" in output, "changed=1" in output) == (0, True, True), output
    assert not list(results.glob("trend.*"))


def test_a_damaged_run_fails_the_playbook_after_the_files_are_written(ansible, results):
    (night(results, 2).path / "run.json").write_text("{")
    status, output = ansible("layercost.lab.trend", "-e", "layercost_runs=results/2026*")
    assert (status != 0, "20260102-020000-test is damaged" in " ".join(output.split())) == (True, True), output
    assert sorted(path.suffix for path in results.glob("trend.*")) == [".csv", ".html", ".json"]


def test_the_variable_of_a_report_is_not_silently_ignored(ansible, results):
    status, output = ansible("layercost.lab.trend", "-e", "layercost_run=results/2026*")
    assert (status != 0, "with layercost_runs" in output) == (True, True), output
