import json

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import BIND, failed, finish, new_run


@pytest.fixture
def results(lab):
    return f"{lab['local']['layercost_data_dir']}/reports"


def test_converging_twice_made_one_run(host, results):
    latest = host.file(f"{results}/latest")
    assert latest.is_symlink
    assert len(set(host.file(results).listdir()) - {"latest", "latest-report"}) == 1
    assert {"run.json", "samples.csv", "report.json", "report.csv"} <= set(host.file(latest.linked_to).listdir())


def test_the_overhead_is_found(host, results):
    __, row = json.loads(host.file(f"{results}/latest/report.json").content)["overheads"]
    assert (row["stack"], row["overhead_pct"], row["n_pairs"], row["verdict"]) == ("vm", pytest.approx(10), 3, "worse")


def test_rebuilding_changes_nothing(run_role, results):
    assert not run_role("report", report_results_dir=results).changed


def test_check_mode_only_prints(host, run_role, tmp_path):
    run = finish(new_run(tmp_path))
    outcome = run_role("report", check=True, report_run=str(run.path))
    assert outcome.changed
    assert "+25.0%" in outcome.output
    assert not host.file(f"{run.path}/report.json").exists


def test_an_incomplete_run_fails_after_its_report_is_written(host, run_role, tmp_path):
    run = finish(new_run(tmp_path), failed(BIND, 1))
    run_role("report", report_run=str(run.path), report_require_complete=True, fails_with="Of 30 trials, 1 failed")
    assert host.file(f"{run.path}/report.json").contains("No space left on device")
