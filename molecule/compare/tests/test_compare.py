"""Real runs, in which containers sleep for as long as a file says."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

# Only a container has this file, so only its trials can be made slower.
COMMAND = "if [ -e /.dockerenv ]; then sleep $(cat /work/pause); else sleep 0.3; fi"
EXPERIMENT = {
    "stacks": [{"target": "local", "runtime": ["native", "docker"], "storage": "bind"}],
    "workloads": [{"benchmark": "command", "name": "nap", "command": COMMAND, "uses_storage": True}],
    "rounds": {"min": 5, "max": 8, "precision_pct": 25},
    "monitor": False,
}


@pytest.fixture(scope="module")
def runs(play, lab, host):
    play("provision", EXPERIMENT).succeeds()
    pause, found = f"{lab['local']['layercost_data_dir']}/layercost-work/trials/pause", []
    Path(pause).parent.mkdir(exist_ok=True)
    for seconds in (0.3, 0.3, 0.9):
        host.check_output("echo %s >%s", str(seconds), pause)
        found.append(play("benchmark", EXPERIMENT, report_pages=seconds > 0.3).succeeds().run)
    return found


def test_an_identical_run_passes(play, runs):
    playbook = play("compare", layercost_before=str(runs[0].path), layercost_after=str(runs[1].path)).succeeds()
    assert "nothing differs" in playbook.output and "None of 1 checks failed." in playbook.output


def test_a_planted_regression_fails_and_is_in_the_junit_file(play, runs):
    variables = {
        "layercost_before": str(runs[0].path),
        "layercost_after": str(runs[2].path),
        "compare_junit": "ci/gate.xml",
    }
    playbook = play("compare", **variables).fails_with("1 of 1 checks failed")
    (failure,) = ElementTree.parse(playbook.directory / "ci/gate.xml").iter("failure")
    assert "is beyond the limit of 2%" in failure.get("message")


def test_a_budget_needs_one_run(play, runs):
    budgets = [{"stack": "*/docker*", "workload": "nap", "max_pct": 100}]
    play("compare", layercost_after=str(runs[0].path), layercost_budgets=budgets).succeeds()
    play("compare", layercost_after=str(runs[2].path), layercost_budgets=budgets).fails_with("beyond the limit of 100%")


def test_a_run_is_not_compared_with_itself(play, runs):
    play("compare", layercost_before=str(runs[0].path), layercost_after=str(runs[0].path)).fails_with("Both runs are")


def test_the_run_chose_its_rounds_and_has_its_page(runs):
    (choice,) = runs[2].manifest["rounds"]
    assert len(runs[2].trials) == 2 * choice["rounds"]
    assert re.search(r"Docker</b> adds \d+ ms to nap \(\+", (runs[2].path / "report.html").read_text())
