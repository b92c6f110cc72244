"""The gate must never pass for having checked another run, or nothing."""

import json
import shutil
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.compare.later_run import check_latest_is_meant
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.rebased import RebasedRun

STORED = Path(__file__).parents[1] / "plugin_utils/report/format_1/measured"
BUDGETS = json.dumps({"layercost_budgets": [{"stack": "local/docker/bind", "max_pct": 1000}]})


@pytest.fixture
def latest(tmp_path):
    shutil.copytree(STORED, tmp_path / "results/measured")
    (tmp_path / "results/latest").symlink_to("measured")
    return tmp_path / "results/latest"


def check(latest, **variables):
    check_latest_is_meant(latest, read_results(RunDirectory(latest))[1], variables)


@pytest.mark.parametrize(
    "variables", [{"layercost_run": "/other"}, {"layercost_samples": "mine.csv"}, {"layercost_baseline": "other"}]
)
def test_a_variable_of_report_that_names_something_else_is_refused(latest, variables):
    check(latest, layercost_run=str(latest), layercost_baseline="local/native")
    with pytest.raises(LabError, match="Name the run to check with layercost_after"):
        check(latest, **variables)


def test_a_newer_report_leaves_it_unclear_which_run_is_meant(latest):
    RebasedRun(RunDirectory(latest), "local/docker/bind").store(latest.parent)
    with pytest.raises(LabError, match="which the playbook `report` made"):
        check(latest)


def test_the_stacks_without_a_budget_are_listed(ansible, latest):
    status, output = ansible("layercost.lab.compare", "-e", BUDGETS)
    assert (status, "No budget is about" in output) == (0, True), output


def test_a_limit_that_leaves_out_the_controller_is_refused(ansible, latest):
    status, output = ansible("-i", "lab1,", "--limit", "lab1", "layercost.lab.compare", "-e", BUDGETS)
    assert (status != 0, "Leave out --limit" in output) == (True, True), output
